package decode

import (
	"cmp"
	"slices"

	"reckon/internal/decode/facttime"
	"reckon/internal/decode/fault"
	"reckon/internal/decode/tape"
	"reckon/internal/decode/topic"
	"reckon/internal/model"
	"reckon/internal/model/rules"
)

// preset is what is known of one producer. Most presets are data alone, and every function is optional.
type preset struct {
	name string
	// topics are the default patterns. The first one's names may be used in templates.
	topics []string
	// owns narrows the default topics where a pattern cannot.
	owns func(*reading) bool
	// ignored match the topics of commands, metadata and notices, also below a prefix.
	ignored []*topic.Pattern
	// keys fill in what the route leaves out.
	keys rules.Route
	// unusedKeys are refused in a route, because they could have no effect. whyUnused gives the reason.
	unusedKeys []string
	whyUnused  string

	// deviceInPayload means that the identify hook names the device as well as the signal.
	deviceInPayload bool
	// otherTime is the path to try when the one in keys has no time.
	otherTime string
	// ownTime means that the format, not a path, says where the time is.
	ownTime bool
	quality func(*tape.Tape, tape.Node) model.Quality
	counter counterStyle
	// skipsByName means that `skip` names signals rather than paths.
	skipsByName bool
	// valueIsOptional means that a record without the `value` path holds its values itself.
	valueIsOptional bool
	// rawPayload is the path of what a network server decodes into `value`. A frame with neither is set aside.
	rawPayload string
	// missingValueAdvice is the fix for a record that lacks the `value` path.
	missingValueAdvice string

	hooks hooks
	// newHooks takes the place of hooks for a preset that keeps state. It is called once for each Reader, and
	// returns the methods of a value that holds that state.
	newHooks func() *hooks

	// shape lists sets of paths. JSON that has every path of one set comes from this producer.
	shape [][]string
	// marker is a topic level that only this producer uses.
	marker string
}

// hooks replace parts of the usual reading of a message.
type hooks struct {
	// locate reads the names in the topic, once for each message.
	locate func(*reading) naming
	// identify reads the names in a record.
	identify func(*recordReader, tape.Node) (naming, *fault.Fault)
	// readDocument replaces the reading of records by the route's keys.
	readDocument func(*recordReader, tape.Node)
	// readBytes replaces all reading, for a payload that does not go onto a tape.
	readBytes func(*recordReader)
}

// naming is the device, and the start of each signal's name, that a topic or a record gives.
type naming struct {
	device, signal string
	// ignore means that the topic carries no readings.
	ignore bool
}

// presets lists the producers, in the order in which Recognise tries them.
var presets = []*preset{
	&sparkplugB, &siemensIE, &opcUA, &umh, &ttn, &chirpStack, &thingsBoard,
	&zigbee2MQTT, &tasmota, &shelly, &kepware, &telegraf, &hiveMQEdge,
}

// formatPresets holds the formats whose records have a fixed layout, each with the preset that reads it.
var formatPresets = map[string]*preset{"senml": &senML, "influx": &telegraf}

var noPreset preset

// Presets returns the names that a route's `preset` may have.
func Presets() []string {
	names := make([]string, len(presets))
	for i, p := range presets {
		names[i] = p.name
	}
	slices.Sort(names)
	return names
}

func presetOf(r rules.Route) *preset {
	if i := slices.IndexFunc(presets, func(p *preset) bool { return p.name == r.Preset }); i >= 0 {
		return presets[i]
	}
	return cmp.Or(formatPresets[r.Format], &noPreset)
}

// fill returns the route with the preset's keys in place of those that it leaves out.
func (p *preset) fill(r rules.Route) rules.Route {
	k := &p.keys
	r.Format, r.Device, r.Signal = cmp.Or(r.Format, k.Format), cmp.Or(r.Device, k.Device), cmp.Or(r.Signal, k.Signal)
	// Records that lie inside the preset's value cannot hold that path again.
	if !slices.ContainsFunc(r.Records, func(path string) bool { return trimParts(path, k.Value) != path }) {
		r.Value = cmp.Or(r.Value, k.Value)
	}
	if r.Time = cmp.Or(r.Time, k.Time); len(r.Records) == 0 {
		r.Records = k.Records
	}
	r.Quality, r.Sequence, r.Nulls = cmp.Or(r.Quality, k.Quality), cmp.Or(r.Sequence, k.Sequence), cmp.Or(r.Nulls, k.Nulls)
	// Stored rules do not keep the difference between an empty list and none, so both get the default.
	if len(r.Skip) == 0 {
		r.Skip = k.Skip
	}
	return r
}

// checkUnusedKeys returns an error for the first of the preset's unusedKeys that the route sets.
func (rt *route) checkUnusedKeys() *rules.Error {
	r := &rt.own
	set := map[string]bool{
		"when": r.When != "", "format": r.Format != "" && r.Format != "auto", "encoding": r.Encoding != "",
		"records": len(r.Records) > 0, "value": r.Value != "", "time": r.Time != "" && r.Time != facttime.None,
		"time_unit": r.TimeUnit != "", "time_layout": r.TimeLayout != "", "quality": r.Quality != "",
		"sequence": r.Sequence != "", "require": len(r.Require) > 0,
		"unpack": len(r.Unpack) > 0, "spacing": r.Spacing != 0, "rest": r.Rest != "", "unit": r.Unit != "",
		"device": rt.device.readsPayload(), "signal": rt.signal.readsPayload(),
	}
	for _, key := range rt.preset.unusedKeys {
		if set[key] {
			return fault.Setting("this would have no effect, because "+rt.preset.whyUnused+"; remove it", key)
		}
	}
	return nil
}

func globs(filters ...string) []*topic.Pattern {
	patterns := make([]*topic.Pattern, len(filters))
	for i, filter := range filters {
		patterns[i] = topic.Glob(filter)
	}
	return patterns
}

// startPreset takes up the hooks of the route's preset, and reports whether the topic carries readings.
func (x *recordReader) startPreset() bool {
	p := x.route.preset
	for _, pattern := range p.ignored {
		if pattern.Match(&x.levels, &x.spareCaptures) {
			return false
		}
	}
	x.hooks, x.fromTopic = &p.hooks, naming{}
	if p.newHooks != nil {
		if x.stateful[p] == nil {
			x.stateful[p] = p.newHooks()
		}
		x.hooks = x.stateful[p]
	}
	if x.hooks.locate != nil {
		x.fromTopic = x.hooks.locate(x.reading)
	}
	return !x.fromTopic.ignore
}

// readFrame reads a LoRaWAN uplink. One that carries only the network's own commands is still a sign of life, and
// has a number in the device's count.
func readFrame(x *recordReader, document tape.Node) {
	t, p := x.tape, x.route.preset
	decoded := t.Find(document, p.keys.Value)
	nothingDecoded := x.isEmpty(decoded) || t.Kind(decoded) == tape.Object && t.First(decoded) == tape.None
	if t.Kind(document) != tape.Object || x.route.own.Value != "" ||
		!x.isEmpty(t.Find(document, p.rawPayload)) || !nothingDecoded {
		x.readRecords(document)
		return
	}
	var rec record
	if x.open(&rec, document) {
		x.fields.count(rec.device, document)
		x.out.Skipped++
	}
}
