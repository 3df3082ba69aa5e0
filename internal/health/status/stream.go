package status

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"reckon/internal/config"
	"reckon/internal/model"
	"reckon/internal/store"
	"reckon/internal/store/alerts"
	"reckon/internal/store/books"
	"reckon/internal/store/devices"
)

// Stream is all that the findings about one stream rest on.
type Stream struct {
	Flow
	// Counts are the books of all time, and Backlog is their messages without an outcome. Both need Options.Totals.
	books.Counts
	Backlog int64 `json:"backlog"`
	// InWindow are the books of Options.Window.
	InWindow books.Counts `json:"-"`
	// Empty means that nothing has ever arrived.
	Empty bool `json:"-"`
	// Devices counts them by state, and has every state.
	Devices map[string]int64 `json:"devices"`
	// ShortDevices counts those that the check coverage has found short of readings.
	ShortDevices int64          `json:"short_devices"`
	Alerts       []alerts.Alert `json:"alerts"`
	// Silences are those in force, and then those to come.
	Silences []alerts.Silence `json:"silences"`
	Rollups  Rollups          `json:"rollups"`
	Seals    Seals            `json:"seals"`

	ColdStorage ColdStorage `json:"cold_storage"`

	// noRecentDeadLetters is read only while an alert about them fires.
	noRecentDeadLetters bool
	firstMinute         *time.Time
	worstDevices        []devices.Device
	// latestGap holds one gap, or none.
	latestGap []books.GapEntry
}

func (s *Stream) read(ctx context.Context, cfg *config.Config, db *store.DB, name string, options Options) error {
	var errs [13]error
	s.Flow, errs[0] = ReadFlow(ctx, cfg, db, name)
	s.InWindow, errs[1] = db.Books().Tally(ctx, name, options.Window)
	if options.Totals {
		s.Counts, errs[2] = db.Books().Tally(ctx, name, model.Window{})
		s.Backlog = s.Pending + s.InFlight
	}
	s.Devices, errs[3] = db.Devices().Count(ctx, name)
	for _, state := range devices.States {
		s.Devices[state] += 0 // adds the state if no device is in it
	}
	if options.NamedDevices > 0 && s.Devices["down"]+s.Devices["late"] > 0 {
		s.worstDevices, errs[4] = db.Devices().List(ctx, devices.Filter{Stream: name, Limit: options.NamedDevices})
	}
	s.latestGap, errs[5] = db.Timeline(name).Gaps(ctx, options.Window, "", 1, 0)
	s.Alerts, s.Silences = []alerts.Alert{}, []alerts.Silence{}
	// To the silences, an empty name stands for all streams.
	if name != "" {
		s.Silences, errs[6] = db.Silences().During(ctx, name, model.Window{From: s.Now})
	}
	s.Seals, errs[7] = ReadSeals(ctx, cfg, db, name)
	if s.ColdStorage.Faults, errs[8] = db.Cold().Faults(ctx, name); s.Cold > 0 {
		s.ColdStorage.Holdings, errs[9] = db.Cold().Holdings(ctx, name)
	}
	s.Rollups, errs[10] = ReadRollups(ctx, cfg, db, name)
	// The check no longer runs for a stream that has left the config.
	if _, watched := cfg.Streams[name]; watched {
		s.ShortDevices, errs[11] = db.Coverage(name).ShortDevices(ctx)
	}
	s.firstMinute, errs[12] = db.Timeline(name).FirstMinute(ctx)
	s.Empty = s.firstMinute == nil
	return cmp.Or(errs[:]...)
}

// DeviceCount is the devices that are not retired.
func (s Stream) DeviceCount() (count int64) {
	for _, inState := range s.Devices {
		count += inState
	}
	return count - s.Devices["retired"]
}

// maxStrays bounds the streams of a writer that puts something else, such as the topic, in the column stream.
const maxStrays = 10

// StreamNames lists the streams of the config, any others that have rules, and the first few that have only messages.
func StreamNames(ctx context.Context, cfg *config.Config, db *store.DB) ([]string, error) {
	known, err := db.Books().Streams(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the streams: %w", err)
	}
	names, strays := cfg.StreamNames(), 0
	for _, stream := range known {
		if _, listed := cfg.Streams[stream.Name]; listed {
			continue
		}
		if !stream.Configured {
			strays++
		}
		if stream.Configured || strays <= maxStrays {
			names = append(names, stream.Name)
		}
	}
	return names, nil
}
