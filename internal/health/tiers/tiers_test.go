package tiers

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/config"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/store"
	"reckon/internal/store/compression"
	"reckon/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestTiersSayWhatGrowsAndWhichSettingHelps(t *testing.T) {
	packed := compression.Standing{Ability: compression.Able, Bytes: 50e6, BytesAsRows: 1000e6, OverdueBytes: 30e6}
	for _, c := range []struct {
		name, config string
		packed       compression.Standing
		says         []string
		omits        string
	}{
		{"the defaults", `streams: {plant: {}}`, compression.Standing{Ability: compression.NoHypertable}, []string{
			"The archive takes 150 MB, and about 300 MB is added a day, until retention holds it at 9.0 GB.",
			"Facts take 200 MB, and about 400 MB is added a day, with no end set.",
			"set retention.facts for plant. A hypertable in",
			"Rollups take 3.0 MB, and grow by about 263 MB a year.",
			"The ledger takes 20 MB, and about 40 MB is added a day, until retention holds it at 1.2 GB.",
			"The books take 400 kB, and grow by about 105 MB a year.", "lengthen batch.interval for plant",
			"note The growth of plant is a guess from less than a day.",
		}, "set retention.archive"},
		// 10.5 days as rows and 354.5 at a twentieth come to 28.2 days of 400 MB.
		{"all limits", `streams: {plant: {retention: {facts: 1y}, batch: {interval: 10s}}}`, packed, []string{
			"Facts take 250 MB, of which 50 MB is compressed", "holds it at 11 GB", "a day's facts into about 20 MB",
			"note 30 MB of old facts are not compressed",
		}, "for plant"},
		{"no limits", `{compression: off, streams: {plant: {retention: {archive: off, facts: 1y}}}}`, packed, []string{
			"set retention.archive for plant", "Removing `compression: off`", "400 MB is added a day, with no end set",
			"warning Stream plant has retention.facts, but drops none",
		}, "holds it"},
	} {
		t.Run(c.name, func(t *testing.T) {
			cfg, err := config.Parse("reckon.yaml", []byte(c.config))
			require.NoError(t, err)
			survey := tiers{cfg: cfg, packed: c.packed,
				Tiers: store.Tiers{
					Archive: store.Holding{Bytes: 150e6, Rows: 1e6}, Facts: store.Holding{Bytes: 200e6, Rows: 2e6},
					Rollups: store.Holding{Bytes: 3e6, Rows: 1e4}, Batches: store.Holding{Bytes: 20e6, Rows: 4e4},
					Minutes: store.Holding{Bytes: 4e5, Rows: 2e3},
				},
				volumes: []store.Volume{{Stream: "plant", Messages: 1e6, Facts: 2e6, Minutes: 720, Batches: 4e4,
					HourlySignals: 100, Recent: 12 * time.Hour}}}.survey()
			var said strings.Builder
			for _, tier := range survey.InDatabase {
				said.WriteString(tier.Text + " " + tier.NextStep + "\n")
			}
			for _, remark := range survey.Remarks {
				said.WriteString(map[bool]string{false: "note ", true: "warning "}[remark.Warning] + remark.Text + "\n")
			}
			for _, text := range c.says {
				assert.Contains(t, said.String(), text)
			}
			assert.NotContains(t, said.String(), c.omits)
		})
	}
}

func TestVolumesCountOnlyTheLastDay(t *testing.T) {
	t.Parallel()
	rig := pipelinetest.New(t, `{batch: {max_messages: 24}}`)
	rig.Exec(`INSERT INTO reckon.landing (stream, topic, payload, arrived_at)
		SELECT 'plant', 'oven', convert_to(json_build_object('a', i, 'b', i)::text, 'UTF8'),
			now() - interval '1 minute' - i * interval '30 minutes' FROM generate_series(95, 0, -1) i`)
	rig.Drain()
	rig.RollUp()
	rig.Exec(`ANALYZE reckon.facts`)

	volumes, err := rig.Examination().Volumes(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []store.Volume{
		{Stream: "plant", Messages: 48, Facts: 96, Minutes: 48, Batches: 2, HourlySignals: 2, Recent: day}}, volumes)
	held, err := rig.Examination().Tiers(t.Context())
	require.NoError(t, err)
	assert.EqualValues(t, 192, held.Facts.Rows)
	assert.Positive(t, min(held.Archive.Bytes, held.Rollups.Bytes, held.Batches.Bytes, held.Minutes.Bytes))
}

func TestAnImportIsNoSignOfARate(t *testing.T) {
	t.Parallel()
	rig := pipelinetest.New(t, `{}`)
	rig.Send("oven", `1`)
	daily := func() float64 {
		volumes, err := rig.Examination().Volumes(t.Context())
		require.NoError(t, err)
		return volumes[0].Daily(1)
	}
	assert.Greater(t, daily(), 24.0)
	rig.Exec(`INSERT INTO reckon.import_log (stream, imported_at, imported_by, reason, file)
		VALUES ('plant', now(), 'test', '', 'logger.csv')`)
	assert.EqualValues(t, 1, daily())
}
