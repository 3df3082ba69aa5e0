package e2e_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/internal/test/e2e"
	"reckon/internal/test/testenv"
)

// logLine is a message as a reader gets it.
type logLine struct {
	Seq      int    `json:"seq"`
	StreamTS int64  `json:"stream_ts"`
	Topic    string `json:"topic"`
	Payload  string `json:"payload"`
}

// followOverHTTP reads count messages with long polls, from each address in turn.
func followOverHTTP(t *testing.T, addresses []string, count int) (lines []logLine) {
	for turn, deadline := 0, time.Now().Add(testenv.Patience); len(lines) < count && time.Now().Before(deadline); turn++ {
		var page struct{ Records []logLine }
		body, err := bodyOf(http.Get(fmt.Sprintf("%s?seq_num=%d&wait=5",
			recordsURL(addresses[turn%len(addresses)]), len(lines))))
		if err != nil || json.Unmarshal(body, &page) != nil {
			t.Errorf("read from %d: %v", len(lines), err)
			break
		}
		lines = append(lines, page.Records...)
	}
	return lines
}

func TestManyWritersMakeOneLog(t *testing.T) {
	t.Parallel()
	const writers, appends, perAppend = 6, 20, 5
	const perWriter = appends * perAppend
	const total = (writers + 2) * perWriter
	broker := testenv.NewMosquitto(t, testenv.MosquittoOptions{})
	site := e2e.NewSite(t, e2e.Options{Broker: broker.URL})
	addresses := []string{site.HTTP, testenv.FreeAddress(t)}
	for _, site.HTTP = range addresses {
		site.WriteConfig()
		site.StartWorker()
	}
	testenv.Eventually(t, "intake has subscribed", func() bool {
		return site.Int(`SELECT count(*) FROM reckon.intake_leases WHERE connected`) == 1
	})
	follower := testenv.Start(t, site.Dir, "read", "--follow", "--count", fmt.Sprint(total))

	record := func(writer string, n int) string {
		return fmt.Sprintf(`{"topic":"plant/%s","payload":"%d","timestamp":%d}`,
			writer, n, time.Now().UnixMilli()+int64(n%7-3)*1000)
	}
	var running sync.WaitGroup
	var overHTTP []logLine
	running.Go(func() { overHTTP = followOverHTTP(t, addresses, total) })
	for writer := range writers {
		running.Go(func() {
			for i := range appends {
				records := make([]string, perAppend)
				for j := range records {
					records[j] = record(fmt.Sprint(writer), i*perAppend+j)
				}
				body := strings.NewReader(`{"records":[` + strings.Join(records, ",") + `]}`)
				if _, err := bodyOf(http.Post(recordsURL(addresses[(writer+i)%2]), "application/json", body)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	var file string
	var published []testenv.Message
	for n := range perWriter {
		file += record("file", n) + "\n"
		published = append(published, testenv.Message{Topic: "plant/mqtt", Payload: []byte(fmt.Sprint(n))})
	}
	importing := testenv.Command{Args: []string{"import", "-"}, Dir: site.Dir, Stdin: file}.Start(t)
	for some := range slices.Chunk(published, 10) {
		broker.Publish(some...)
	}
	running.Wait()
	if result := importing.Wait(); result.ExitCode != 0 {
		t.Fatal(result.Stderr)
	}

	var overCLI []logLine
	require.NoError(t, json.Unmarshal([]byte("["+strings.Join(strings.Fields(follower.Wait().Stdout), ",")+"]"),
		&overCLI))
	if len(overHTTP) != total || !slices.Equal(overHTTP, overCLI) {
		t.Fatalf("of %d messages, one reader saw %d and the other %d, or not the same", total, len(overHTTP), len(overCLI))
	}
	nextOf := map[string]int{}
	for i, line := range overHTTP {
		if line.Seq != i || line.Payload != fmt.Sprint(nextOf[line.Topic]) ||
			i > 0 && line.StreamTS < overHTTP[i-1].StreamTS {
			t.Fatalf("message %d is %+v, after %+v", i, line, overHTTP[max(i-1, 0)])
		}
		nextOf[line.Topic]++
	}
	site.AwaitDrained(e2e.Stream, total)
	if books := site.Balanced(e2e.Stream); books.Received != total || books.Stored != total {
		t.Errorf("the books say %+v", books)
	}
}

func TestFollowingOutlastsAnOutageOfPostgres(t *testing.T) {
	t.Parallel()
	postgres := testenv.NewPostgres(t)
	site := e2e.NewSite(t, e2e.Options{Database: postgres.URL})
	add := func(payload string) {
		command := testenv.Command{
			Args: []string{"import", "-"}, Dir: site.Dir, Stdin: fmt.Sprintf(`{"topic":"a","payload":%q}`, payload),
		}
		if result := command.Run(t); result.ExitCode != 0 {
			t.Fatal(result.Stderr)
		}
	}
	add("before")
	follower := testenv.Start(t, site.Dir, "read", "--follow", "--count", "2")
	follower.WaitFor("before")
	postgres.Crash()
	follower.WaitFor("trying again")
	postgres.Start()
	add("after")
	result := follower.Wait()
	if lines := strings.Fields(result.Stdout); result.ExitCode != 0 ||
		len(lines) != 2 || !strings.Contains(lines[1], "after") {
		t.Errorf("got %+v", result)
	}
}
