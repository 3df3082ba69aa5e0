package devices

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"reckon/internal/model"
	"reckon/internal/store/aliases"
	"reckon/internal/store/archive"
	"reckon/internal/store/ledger"
	"reckon/internal/store/pg"
	"reckon/internal/store/streams"
)

const (
	// cachedDevices bounds the cache. What it forgets is looked up again.
	cachedDevices = 300_000
	// never is -infinity in PostgreSQL's microseconds.
	never = math.MinInt64
	// noRoute stands for an import or a retained message, and its hashes are 0. Devices known only from those are not
	// watched for silence, since they may have been scrapped long ago.
	noRoute = -1
)

// sighted is a device in the cache.
type sighted struct {
	// routes are the positions of the routes that the database knows it by.
	routes []int32
	// seen is its latest sign of life since the last save, in PostgreSQL's microseconds.
	seen int64
	slot int32
	// place is that sighting's number since the last save, or 0.
	place int32
	held  bool
}

// Cache gathers sightings. It is used under the lock on the stream's results.
type Cache struct {
	known  map[string]*sighted
	limits routeLimits
	// aliases are those under which the slots were looked up.
	aliases *aliases.Aliases
	// unsaved means that the cache holds changes of the open transaction.
	unsaved bool

	// The fields below belong to the open transaction.
	begun    bool
	imports  []archive.ImportedRun
	places   int32
	held     []*sighted
	arrivals []routeSighting
	// deaths go by the names that were sent, since only those say which devices lie below a node.
	deaths map[string]death
}

// routeSighting is the first that this process has seen of a device on a route.
type routeSighting struct {
	device string
	route  int
}

type death struct {
	at    time.Time
	place int32
}

// EndTransaction forgets everything if the cache has learnt from a transaction that was not committed.
func (c *Cache) EndTransaction(committed bool) {
	if c.unsaved && !committed {
		*c = Cache{}
	}
	c.unsaved, c.begun = false, false
}

// Senders notes what a batch's messages show of those who sent them.
type Senders struct {
	Tx    pg.Tx
	Batch ledger.Batch
	Rules streams.RulesVersion
	// Aliases give the stored names. Sightings and counters come with those that were sent.
	Aliases *aliases.Aliases
	Cache   *Cache
}

// Sighting is what a live message shows of one device.
type Sighting struct {
	model.Sighting
	Seq       int64
	ArrivedAt time.Time
}

// SaveSightings takes sightings in the order of their messages.
func (s Senders) SaveSightings(ctx context.Context, sightings []Sighting) error {
	c := s.Cache
	if !c.begun {
		if err := c.begin(ctx, s); err != nil {
			return err
		}
	}
	for i := range sightings {
		c.note(&sightings[i], s.Batch.CutAt)
	}
	return c.save(ctx, s.Tx, s.Batch.Stream)
}

func (c *Cache) note(s *Sighting, cutAt time.Time) {
	at, timed, imported := c.timeOf(s, cutAt)
	route := s.Route
	if imported || s.Retained {
		route = noRoute
	}
	device := c.hold(c.aliases.Device(s.Device), route)
	c.places++
	switch {
	case !timed, s.Retained:
	case s.Died:
		c.deaths[s.Device] = death{at, c.places}
	default:
		device.seen, device.place = max(device.seen, at.UnixMicro()-pg.PostgresEpoch), c.places
	}
}

func (c *Cache) begin(ctx context.Context, s Senders) (err error) {
	if c.limits.version != s.Rules.Version || c.aliases.Stamp != s.Aliases.Stamp {
		*c = Cache{aliases: s.Aliases, known: map[string]*sighted{}, deaths: map[string]death{}}
		if c.limits, err = limitsOf(s.Rules); err != nil {
			return err
		}
	}
	c.begun, c.unsaved = true, true
	c.imports, err = archive.TakeImportedRuns(ctx, s.Tx, s.Batch)
	return err
}

// timeOf returns when a message shows its sender to have been alive. An import that gave no time shows
// nothing, and an arrival that a writer put in the future counts as now.
func (c *Cache) timeOf(s *Sighting, cutAt time.Time) (at time.Time, timed, imported bool) {
	for len(c.imports) > 0 && c.imports[0].NextSeq <= s.Seq {
		c.imports = c.imports[1:]
	}
	if len(c.imports) > 0 && c.imports[0].FirstSeq <= s.Seq {
		return s.ArrivedAt, s.ArrivedAt.Before(c.imports[0].ImportedAt), true
	}
	if s.ArrivedAt.After(cutAt.Add(time.Second)) {
		return cutAt, true, false
	}
	return s.ArrivedAt, true, false
}

func (c *Cache) hold(name string, route int) *sighted {
	device := c.known[name]
	if device == nil {
		device = &sighted{seen: never}
		c.known[name] = device
	}
	if !slices.Contains(device.routes, int32(route)) {
		device.routes = append(device.routes, int32(route))
		c.arrivals = append(c.arrivals, routeSighting{name, route})
	}
	if !device.held {
		device.held, c.held = true, append(c.held, device)
	}
	return device
}

func (c *Cache) save(ctx context.Context, tx pg.Tx, stream string) error {
	if len(c.held) == 0 {
		return nil
	}
	for _, save := range []func(context.Context, pg.Tx, string) error{c.saveSlots, c.savePages, c.saveDeaths} {
		if err := save(ctx, tx, stream); err != nil {
			return err
		}
	}
	for _, device := range c.held {
		device.seen, device.place, device.held = never, 0, false
	}
	c.held, c.arrivals, c.places = c.held[:0], nil, 0
	clear(c.deaths)
	if len(c.known) > cachedDevices {
		c.known = map[string]*sighted{}
	}
	return nil
}

// Under new rules a device's routes start afresh, since another route may have taken it over.
const saveSlots = `
	WITH found AS MATERIALIZED (
		SELECT w.*, s.slot, s.routes AS known_routes, s.rules_version
		FROM (
			SELECT device, min(place) AS place, array_agg(by_name) || array_agg(by_match) AS routes,
				min(nullif(max_silence, '0')) AS max_silence
			FROM unnest($3::text[], $4::int[], $5::int[], $6::interval[])
				WITH ORDINALITY u (device, by_name, by_match, max_silence, place)
			GROUP BY device
		) w LEFT JOIN LATERAL (SELECT * FROM reckon.device_slots WHERE stream = $1 AND device = w.device LIMIT 1) s ON true
	), placed AS MATERIALIZED (
		SELECT device, routes, max_silence, slot IS NULL OR 0 <> ANY (routes)
			AND (rules_version <> $2 OR NOT known_routes @> routes) AS changed,
			coalesce(slot, (SELECT coalesce(max(slot), -1) FROM reckon.device_slots WHERE stream = $1)
				+ count(*) FILTER (WHERE slot IS NULL) OVER (ORDER BY place))::int AS slot
		FROM found
	), saved AS (
		INSERT INTO reckon.device_slots AS d (stream, slot, device, routes, rules_version, max_silence)
		SELECT $1, slot, device, routes, $2, max_silence FROM placed WHERE changed
		ON CONFLICT (stream, slot) DO UPDATE SET rules_version = $2,
			routes = CASE WHEN d.rules_version = $2 THEN d.routes || excluded.routes ELSE excluded.routes END,
			max_silence = least(CASE WHEN d.rules_version = $2 THEN d.max_silence END, excluded.max_silence)
	)
	SELECT device, slot FROM placed`

// saveSlots gives each device that is new to the cache its slot, and records the routes that read it.
func (c *Cache) saveSlots(ctx context.Context, tx pg.Tx, stream string) error {
	if len(c.arrivals) == 0 {
		return nil
	}
	var devices []string
	var byName, byMatch []int32
	var limits []time.Duration
	for _, arrival := range c.arrivals {
		route := c.limits.of(arrival.route)
		devices, limits = append(devices, arrival.device), append(limits, route.maxSilence)
		byName, byMatch = append(byName, route.byName), append(byMatch, route.byMatch)
	}
	rows, err := tx.Query(ctx, saveSlots, stream, c.limits.version, devices, byName, byMatch, limits)
	if err != nil {
		return err
	}
	var device string
	var slot int32
	_, err = pgx.ForEachRow(rows, []any{&device, &slot}, func() error {
		c.known[device].slot = slot
		return nil
	})
	return err
}

// saveDeaths marks each device that died, and those below it, unless a later message shows it reborn.
func (c *Cache) saveDeaths(ctx context.Context, tx pg.Tx, stream string) error {
	if len(c.deaths) == 0 {
		return nil
	}
	var names []string
	for name := range c.deaths {
		names = append(names, name)
	}
	type victim struct {
		Cause, Device string
		Slot          int32
	}
	// In byte order "0" follows "/", so the range holds exactly the devices below a node.
	victims, err := pg.Collect[victim](ctx, tx, `
		SELECT dead, s.device, s.slot FROM unnest($2::text[]) dead, LATERAL (
			SELECT dead AS sent
			UNION
			SELECT device FROM reckon.device_slots WHERE stream = $1 AND device > dead || '/' AND device < dead || '0'
			UNION
			SELECT sent_device FROM reckon.aliases WHERE stream = $1 AND sent_device > dead || '/' AND sent_device < dead || '0'
		) below, LATERAL (
			SELECT device, slot FROM reckon.device_slots
			WHERE stream = $1 AND device = (SELECT reckon.stored_device($1, sent)) LIMIT 1) s`, stream, names)
	if err != nil {
		return err
	}
	var steps pgx.Batch
	for _, v := range victims {
		if device, death := c.known[v.Device], c.deaths[v.Cause]; device == nil || device.place < death.place {
			steps.Queue(`
				UPDATE reckon.device_slots SET died_at = greatest(died_at, $3) WHERE stream = $1 AND slot = $2`,
				stream, v.Slot, death.at)
		}
	}
	return tx.SendBatch(ctx, &steps).Close()
}
