package settings_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"reckon/internal/config/settings"
)

func TestAStreamIsNotTakenForPartOfOneWithAShorterName(t *testing.T) {
	of := func(text string) settings.Settings { return settings.Of(site{t: t}.file(text)) }
	both := of("streams: {plant: {}, plant.north: {retention: {archive: 1d}}}")
	assert.Equal(t, []settings.Change{
		{Key: "streams.plant", From: "absent", To: "present"},
		{Key: "streams.plant.north.retention.archive", From: "30d", To: "1d"},
	}, settings.Diff(of("streams: {plant.north: {}}"), both))

	var retentions []string
	for _, value := range both.Values() {
		if value.Concerns("plant") && (value.Text == "1d" || value.Text == "30d") {
			retentions = append(retentions, value.Key)
		}
	}
	assert.Equal(t, []string{"streams.plant.retention.archive"}, retentions)
}
