package settings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"reckon/internal/model/rules"
)

// Change is one key in which two sets of settings differ.
type Change struct {
	Key  string `json:"key"`
	From string `json:"from"`
	To   string `json:"to"`
}

// The values of a stream, licence or receiver as a whole.
const (
	absent  = "absent"
	present = "present"
)

// Value is one setting, under its key in the config.
type Value struct {
	Key, Text string
	// group is the key of the stream or licence that it belongs to. Names may hold dots, so Key does not tell.
	group string
}

// Concerns reports whether the value is a setting of this stream, or one that applies to all streams.
func (v Value) Concerns(stream string) bool {
	return v.Text != present && (!strings.HasPrefix(v.Key, "streams.") || v.group == "streams."+stream)
}

type keyText struct{ key, text string }

// Values lists the settings in the order of their keys.
func (s Settings) Values() []Value {
	var values []Value
	add := func(group string, members ...keyText) {
		prefix := ""
		if group != "" {
			values, prefix = append(values, Value{Key: group, Text: present}), group+"."
		}
		for _, m := range members {
			values = append(values, Value{prefix + m.key, m.text, group})
		}
	}
	add("", []keyText{
		{"timezone", s.Timezone}, {"schedules.freshness", s.Schedules.Freshness},
		{"schedules.license", s.Schedules.License}, {"schedules.dead_letters", s.Schedules.DeadLetters},
		{"schedules.audit", s.Schedules.Audit}, {"schedules.retention", s.Schedules.Retention},
		{"schedules.rollups", s.Schedules.Rollups},
	}...)
	add("", coldValues(s.ColdStorage)...)
	for name, stream := range s.Streams {
		topics := fmt.Sprintf("%q", stream.Topics)
		if stream.TopicsUnknown {
			topics = "unknown"
		}
		add("streams."+name,
			keyText{"mqtt.topics", topics},
			keyText{"retention.archive", orOff(stream.Retention.Archive)},
			keyText{"retention.facts", orOff(stream.Retention.Facts)},
			keyText{"freshness.max_silence", orOff(stream.Freshness.MaxSilence)},
			keyText{"freshness.during", cmp.Or(stream.Freshness.During, "always")},
			keyText{"backlog.max_age", orOff(stream.Backlog.MaxAge)},
			keyText{"dead_letters.max_per_hour", strconv.Itoa(stream.DeadLetters.MaxPerHour)})
	}
	for name, l := range s.Licenses {
		expires, source := absent, absent
		if !l.Expires.IsZero() {
			expires = l.Expires.Format(time.RFC3339)
		}
		if l.HasSource {
			source = present
		}
		add("licenses."+name, keyText{"expires", expires}, keyText{"warn_before", orOff(l.WarnBefore)},
			keyText{"certificate or hivemq_health", source})
	}
	for _, key := range s.Receivers {
		add("alerts, receiver " + key)
	}
	slices.SortFunc(values, func(a, b Value) int { return cmp.Compare(a.Key, b.Key) })
	return values
}

func orOff(d rules.Duration) string {
	if d == 0 {
		return "off"
	}
	return d.String()
}

// Diff lists what changes from one set of settings to another. A stream or licence that only one of them has is one
// change, and its keys are not listed.
func Diff(from, to Settings) []Change {
	before, after := from.byKey(), to.byKey()
	changes := []Change{}
	for _, key := range sortedSet(slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after)))) {
		c := Change{key, cmp.Or(before[key].Text, absent), cmp.Or(after[key].Text, absent)}
		group := cmp.Or(before[key].group, after[key].group)
		if c.From != c.To && before[group].Text == after[group].Text {
			changes = append(changes, c)
		}
	}
	return changes
}

func (s Settings) byKey() map[string]Value {
	values := map[string]Value{}
	for _, v := range s.Values() {
		values[v.Key] = v
	}
	return values
}

func (c Change) String() string { return fmt.Sprintf("%s from %s to %s", c.Key, c.From, c.To) }
