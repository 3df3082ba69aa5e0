package e2e_test

import (
	"slices"
	"testing"

	"reckon/internal/store/storetest"
	"reckon/internal/test/e2e"
)

func TestApplySaysThatANewStreamTakesARestart(t *testing.T) {
	t.Parallel()
	site := e2e.NewSite(t, e2e.Options{})
	site.Run(0, "apply")
	site.Options.Streams = "yard: {}"
	site.WriteConfig()
	expectText(t, site.Run(0, "apply").Stdout, "plant: unchanged",
		"yard: the rules are now version 1. The stream is new, so start or restart")
}

func TestApplyReachesARunningWorkerAndOutlastsAStaleFile(t *testing.T) {
	t.Parallel()
	site := e2e.NewSite(t, e2e.Options{})
	send := func(count int64) {
		site.Land(plant, "plant/kiln", "10")
		site.AwaitDrained(plant, count)
	}
	worker := site.StartWorker()
	send(1)

	site.Options.Settings = `batch: {interval: 100ms}, routes: [{topic: "#", signals: {value: {scale: 2}}}]`
	site.WriteConfig()
	expectText(t, site.Run(0, "apply").Stdout, "version 2")
	expectText(t, site.Run(0, "apply").Stdout, "unchanged")
	send(2)

	worker.Stop()
	site.Options.Settings = ""
	site.WriteConfig()
	expectText(t, site.StartWorker().Stderr(), "earlier rules")
	send(3)
	site.Run(0, "apply")
	send(4)
	if got := storetest.Column[float64](site.DB,
		`SELECT value FROM reckon.readings ORDER BY seq`); !slices.Equal(got, []float64{10, 20, 20, 10}) {
		t.Errorf("got %v", got)
	}
}
