package e2e_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/store/storetest"
	"reckon/internal/test/e2e"
	"reckon/internal/test/testenv"
)

// requireCut publishes a huge message and a good one, and requires a dead letter and a fact.
func requireCut(t *testing.T, site *e2e.Site, broker *testenv.Mosquitto, length int) (digest string) {
	huge := bytes.Repeat([]byte("7"), length)
	digest = fmt.Sprintf("%x", sha256.Sum256(huge))
	broker.Publish(testenv.Message{Topic: "plant/camera", Payload: huge},
		testenv.Message{Topic: "plant/kiln", Payload: []byte("21.5")})
	site.AwaitDrained(plant, 2)
	letter := storetest.Value[string](site.DB, `SELECT code || ' ' || reason FROM reckon.open_dead_letters`)
	require.Regexp(t, fmt.Sprintf(`^too_large .* %d bytes.*%s`, length, digest), letter)
	require.EqualValues(t, 1, site.Int(`SELECT count(*) FROM reckon.readings WHERE value = 21.5`))
	site.Run(0, "reconcile")
	return digest
}

func TestEveryViewOfACutMessageSaysSo(t *testing.T) {
	t.Parallel()
	broker := testenv.NewMosquitto(t, testenv.MosquittoOptions{Config: []string{"message_size_limit 0"}})
	site := e2e.NewSite(t, e2e.Options{Broker: broker.URL})
	site.StartWorker()
	digest := requireCut(t, site, broker, 17_000_000)

	keys := `"cut_from":17000000,"cut_sha256":"` + digest + `"`
	lines := site.Run(0, "read", "--from-seq", "0").Stdout
	assert.Contains(t, lines, keys)
	_, records := get(t, recordsURL(site.HTTP)+"?seq_num=0")
	assert.Contains(t, records, keys)
	assert.Regexp(t, `Cut from +17,?000,?000 bytes`, site.Run(0, "trace", "0").Stdout)
	_, page := get(t, "http://"+site.HTTP+"/messages/0")
	assert.Contains(t, page, "The payload was cut")

	try := site.Command("try")
	try.Stdin = lines
	assert.Contains(t, try.Run(t).Stdout, "too_large")
}
