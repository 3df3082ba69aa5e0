package settings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"reckon/internal/config"
	"reckon/internal/store"
	"reckon/internal/store/pg"
	"reckon/internal/store/streams"
	"reckon/internal/store/workers"
	"reckon/internal/wait"
)

// Outcome says what became of a file's settings.
type Outcome struct {
	// Version is the current one afterwards.
	Version int `json:"version"`
	// Changes took effect. The first version lists none.
	Changes []Change `json:"changes"`
	// Waiting are the file's other changes, which take effect only with `reckon apply`.
	Waiting []Change `json:"-"`
}

// Apply makes a file's settings the current ones. If only names a stream, all else stays as it is, except that cold
// storage is turned on: the stream's retention was chosen with that in mind, and would otherwise destroy messages.
func Apply(ctx context.Context, db *store.DB, file *config.Config, only, by string) (outcome Outcome, err error) {
	err = change(ctx, db, func(tx pg.Tx, current stored) error {
		offered := current.fillIn(file)
		next, decided := offered, []string{""}
		if only != "" {
			if decided = offered.wishStarts(only); current.Version > 0 {
				next = current.Settings
			}
			next.ColdStorage = cmp.Or(next.ColdStorage, offered.ColdStorage)
			next.Streams = map[string]Stream{}
			maps.Copy(next.Streams, current.Streams)
			next.Streams[only] = offered.Streams[only]
		}
		if err := streams.ForgetWaiting(ctx, tx, decided); err != nil {
			return err
		}
		outcome, err = current.replace(ctx, tx, next, by)
		if err != nil || only != "" {
			return err
		}
		return streams.AddSeenFile(ctx, tx, streams.SeenFile{Body: offered.marshal()})
	})
	return outcome, err
}

// fillIn returns a file's settings, with the stored ones in place of those that name an unset variable. So whoever
// runs `reckon apply` needs no secret but the database's.
func (s stored) fillIn(file *config.Config) Settings {
	offered := Of(file).completedBy(s.Settings)
	if file.LeftOut("alerts", "webhooks") || file.LeftOut("alerts", "email", "to") {
		offered.Receivers = s.Receivers
	}
	if file.LeftOut("licenses") {
		offered.Licenses = map[string]License{}
		maps.Copy(offered.Licenses, s.Licenses)
	}
	return offered
}

// Introduce enrols a starting worker, and lets its file take effect if those settings were never seen before. While
// another worker is alive, only the changes that widen take effect, and the rest wait for Apply.
//
// A worker that was killed looks alive for half a minute. So where it matters, Introduce calls waiting once, and waits
// until some other worker reports again or all of them have lapsed.
func Introduce(
	ctx context.Context, db *store.DB, file *config.Config, self workers.Worker, waiting func(),
) (outcome Outcome, err error) {
	in := introduction{file: Of(file), self: self}
	for waiting := sync.OnceFunc(waiting); ; waiting() {
		err = change(ctx, db, func(tx pg.Tx, current stored) (err error) {
			outcome, err = in.try(ctx, tx, current)
			return err
		})
		if !errors.Is(err, errUndecided) {
			return outcome, err
		}
		if err := wait.For(ctx, 250*time.Millisecond); err != nil {
			return outcome, err
		}
	}
}

// errUndecided means that it is not known yet whether another worker is alive.
var errUndecided = errors.New("undecided")

type introduction struct {
	// file is the worker's own settings, and offered is those with the stored topics where its own are unknown.
	file, offered Settings
	self          workers.Worker
	// firstReports is when the other workers had last reported, as of the first try.
	firstReports map[string]time.Time
}

func (in *introduction) try(ctx context.Context, tx pg.Tx, current stored) (Outcome, error) {
	in.offered = in.file.completedBy(current.Settings)
	next, err := in.choose(ctx, tx, current)
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := current.replace(ctx, tx, next, "worker")
	if err != nil {
		return outcome, err
	}
	outcome.Waiting = Diff(next, in.offered)
	body := in.file.marshal()
	if err := streams.AddSeenFile(ctx, tx, streams.SeenFile{Body: body, Waiting: wishes(outcome.Waiting)}); err != nil {
		return outcome, err
	}
	// This is in the same transaction, so that a worker which starts at the same moment finds this one.
	return outcome, workers.Enrol(ctx, tx, in.self, body)
}

// choose returns the settings that should be current once this worker has started.
func (in *introduction) choose(ctx context.Context, tx pg.Tx, current stored) (Settings, error) {
	if current.Version == 0 {
		return in.offered, nil
	}
	files, err := streams.SeenFiles(ctx, tx)
	if err != nil {
		return Settings{}, err
	}
	wide := widened(current.Settings, in.offered)
	narrowing, contested := wishes(Diff(wide, in.offered)), false
	for _, file := range files {
		if seen, err := parse(file.Body); err == nil && len(Diff(seen, in.file)) == 0 {
			return current.Settings, nil
		}
		// A change that waits does not slip through because something else in its file was edited.
		contested = contested || slices.ContainsFunc(file.Waiting, func(w string) bool {
			return slices.Contains(narrowing, w)
		})
	}
	if len(narrowing) > 0 && !contested {
		contested, err = in.anotherIsAlive(ctx, tx)
	}
	if contested {
		return wide, err
	}
	return in.offered, err
}

func (in *introduction) anotherIsAlive(ctx context.Context, tx pg.Tx) (bool, error) {
	reports, err := workers.LastReports(ctx, tx)
	if err != nil || len(reports) == 0 {
		return false, err
	}
	if in.firstReports == nil {
		in.firstReports = reports
	}
	for id, at := range reports {
		if !at.Equal(in.firstReports[id]) {
			return true, nil
		}
	}
	return false, errUndecided
}

// wishes writes changes in the form in which they are remembered.
func wishes(changes []Change) (written []string) {
	for _, c := range changes {
		written = append(written, c.Key+wishMark+c.To)
	}
	return written
}

// wishMark stands between the key of a remembered change and its value.
const wishMark = ".="

// wishStarts lists how the remembered changes of a stream begin. Its name alone would also match plant.north for plant.
func (s Settings) wishStarts(stream string) (starts []string) {
	for _, v := range (Settings{Streams: map[string]Stream{stream: s.Streams[stream]}}).Values() {
		if strings.HasPrefix(v.Key, "streams.") {
			starts = append(starts, v.Key+wishMark)
		}
	}
	return starts
}

// stored is the current settings. Its Version is 0 if there are none yet.
type stored struct {
	streams.SettingsVersion
	Settings
}

// change runs fn while no one else can change the settings.
func change(ctx context.Context, db *store.DB, fn func(pg.Tx, stored) error) error {
	err := db.Write(ctx, func(tx pg.Tx) error {
		if err := streams.LockSettings(ctx, tx); err != nil {
			return err
		}
		current, err := readUnless(ctx, tx, 0)
		if err != nil {
			return err
		}
		return fn(tx, current)
	})
	if err != nil {
		return fmt.Errorf("store the settings: %w", err)
	}
	return nil
}

// readUnless returns the current settings, or none if they have the version given.
func readUnless(ctx context.Context, q pg.Querier, version int) (s stored, err error) {
	found, err := streams.SettingsUnless(ctx, q, version)
	if found != nil {
		s.SettingsVersion = *found
		s.Settings, err = parse(found.Body)
	}
	return s, err
}

// replace stores next as a new version, unless it is the same.
func (s stored) replace(ctx context.Context, tx pg.Tx, next Settings, by string) (outcome Outcome, err error) {
	outcome = Outcome{Version: s.Version, Changes: []Change{}}
	if s.Version > 0 {
		if outcome.Changes = Diff(s.Settings, next); len(outcome.Changes) == 0 {
			return outcome, nil
		}
	}
	outcome.Version, err = streams.AddSettings(ctx, tx, next.marshal(), by)
	return outcome, err
}
