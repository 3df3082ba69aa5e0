package console

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAnAlertLinksToAScheduleThatExists(t *testing.T) {
	t.Parallel()
	r := newRig(t, `{}`)
	r.Exec(`INSERT INTO reckon.alerts (check_name, subject, stream, severity, text, next_step, since)
		SELECT name, 'plant', 'plant', 'warning', '', '', now()
		FROM unnest('{coverage,cold_storage,settings,rollups,watchdog}'::text[]) name`)
	var linked []string
	schedule := regexp.MustCompile(`/schedules/[^"]*?([a-z_]+)" rel=`)
	for _, link := range schedule.FindAllStringSubmatch(r.get("/alerts"), -1) {
		linked = append(linked, link[1])
	}
	require.ElementsMatch(t, []string{"freshness", "retention", "freshness", "rollups"}, linked)
}
