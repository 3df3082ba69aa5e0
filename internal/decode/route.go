package decode

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"reckon/internal/decode/expression"
	"reckon/internal/decode/facttime"
	"reckon/internal/decode/fault"
	"reckon/internal/decode/payload"
	"reckon/internal/decode/sink"
	"reckon/internal/decode/tape"
	"reckon/internal/decode/topic"
	"reckon/internal/decode/value"
	"reckon/internal/model"
	"reckon/internal/model/rules"
)

// route is one route, compiled. Its embedded keys are the user's, filled in from the preset.
type route struct {
	rules.Route
	// own holds the keys as the user wrote them.
	own      rules.Route
	preset   *preset
	position int

	patterns                []*topic.Pattern
	when                    *expression.Program
	format                  payload.Format
	device, signal          template
	records                 []recordsPath
	quality, sequence, unit field
	readQuality             func(*tape.Tape, tape.Node) model.Quality
	// times are the fields that may hold the time, in the order in which they are tried.
	times []field
	// timeTemplate is tried after them, and timeLabel stands for it in a dead letter.
	timeTemplate template
	timeLabel    []byte
	// fields lists the route's fields, each of which has a slot in a fieldFinder.
	fields    []field
	clock     *facttime.Clock
	values    *value.Rules
	skipNulls bool
	checks    []check
}

func compileRoute(written rules.Route, position int, policy facttime.Policy) (*route, *rules.Error) {
	if err := cmp.Or(
		fault.OneOf(written.Preset, Presets(), "preset"),
		fault.OneOf(written.Format, payload.Formats, "format"),
		fault.OneOf(written.Decimal, []string{".", ","}, "decimal"),
		fault.OneOf(written.Nulls, []string{"skip", "reject"}, "nulls"),
		fault.OneOf(written.OnFail, []string{"reject", "flag"}, "on_fail"),
		fault.OneOf(written.Rest, []string{"facts"}, "rest"),
		fault.OneOf(written.QualityScheme, []string{"opcua", "opcda", "flag"}, "quality_scheme"),
	); err != nil {
		return nil, err
	}
	if written.Records.IsZero() {
		written.Records = nil
	}
	rt := &route{own: written, preset: presetOf(written), position: position}
	rt.Route = rt.preset.fill(written)
	rt.Name, rt.skipNulls = model.Excerpt(rt.Name, sink.MaxNameBytes), rt.Nulls == "skip"
	for _, path := range rt.Records {
		rt.records = append(rt.records, parseRecordsPath(path))
	}
	rt.quality, rt.sequence, rt.unit = rt.newField(rt.Quality), rt.newField(rt.Sequence), rt.newField(rt.Unit)
	rt.readQuality = value.QualityReader(rt.QualityScheme)
	if rt.preset.quality != nil && rt.Quality == rt.preset.keys.Quality && rt.QualityScheme == "" {
		rt.readQuality = rt.preset.quality
	}
	if rt.Time != "" && rt.Time != facttime.None {
		rt.times = []field{rt.newField(rt.Time)}
	}
	if written.Time == "" && rt.preset.otherTime != "" {
		rt.times = append(rt.times, rt.newField(rt.preset.otherTime))
	}
	// The templates may use the topic's names, so the topic must be sound before they are read.
	if err := rt.compileTopic(); err != nil {
		return nil, err
	}
	var clockErr, formatErr, valuesErr *rules.Error
	rt.clock, clockErr = facttime.NewClock(policy, rt.Route, rt.preset.ownTime)
	rt.format, formatErr = payload.FormatOf(rt.Route)
	rt.values, valuesErr = value.Compile(rt.Route)
	return rt, cmp.Or(rt.compileTemplates(), clockErr, formatErr, valuesErr,
		rt.compileExpressions(), rt.checkPaths(), rt.checkCombination())
}

func (rt *route) compileTopic() *rules.Error {
	topics := rt.preset.topics
	switch {
	case rt.Topic != "":
		topics = []string{rt.Topic}
	case len(topics) == 0 && rt.Preset != "":
		return fault.Setting(fmt.Sprintf(`the preset %s has no default topic; add one, such as topic: "plant/#"`, rt.Preset),
			"topic")
	case len(topics) == 0:
		return fault.Setting(`a route needs a topic or a preset; topic: "#" matches everything`, "topic")
	}
	for _, text := range topics {
		pattern, err := topic.ParsePattern(text)
		if err != nil {
			return fault.Setting(err.Error(), "topic")
		}
		rt.patterns = append(rt.patterns, pattern)
	}
	return nil
}

func (rt *route) compileTemplates() *rules.Error {
	var err error
	if rt.device, err = rt.parseTemplate(rt.Device); err != nil {
		return fault.Setting(err.Error(), "device")
	}
	if rt.signal, err = rt.parseTemplate(rt.Signal); err != nil {
		return fault.Setting(err.Error(), "signal")
	}
	if strings.Contains(rt.Time, "{") {
		rt.timeTemplate, err = rt.parseTemplate(rt.Time)
		rt.timeLabel = []byte(rt.Time)
	}
	// Other text with braces may be a key as it is written, so it is only doubted.
	if err != nil && strings.Contains(rt.Time, "{.") {
		return fault.Setting(err.Error(), "time")
	}
	return nil
}

func (rt *route) compileExpressions() *rules.Error {
	if rt.When != "" {
		var err error
		if rt.when, err = expression.Compile(rt.When); err != nil {
			return fault.Setting(err.Error(), "when")
		}
	}
	for i, rule := range rt.Rules {
		if strings.TrimSpace(rule.Check) == "" {
			return fault.Setting(`a rule needs a check, such as check: "good <= total"`, "rules", strconv.Itoa(i), "check")
		}
		program, err := expression.Compile(rule.Check)
		if err != nil {
			return fault.Setting(err.Error(), "rules", strconv.Itoa(i), "check")
		}
		rt.checks = append(rt.checks, check{program, rule.Reason})
	}
	return nil
}

// pathSetting is a path that the user wrote, and where.
type pathSetting struct {
	path string
	key  []string
}

func (rt *route) paths() []pathSetting {
	var paths []pathSetting
	own := &rt.own
	for _, setting := range [][2]string{
		{"value", own.Value}, {"time", own.Time}, {"quality", own.Quality}, {"sequence", own.Sequence}, {"unit", own.Unit},
	} {
		if setting[1] != "" && (setting[0] != "time" || rt.timeTemplate == nil) {
			paths = append(paths, pathSetting{setting[1], []string{setting[0]}})
		}
	}
	for _, list := range []struct {
		key   string
		paths []string
	}{{"records", own.Records}, {"unpack", own.Unpack}, {"require", own.Require}, {"skip", own.Skip}} {
		for i, path := range list.paths {
			at := []string{list.key, strconv.Itoa(i)}
			if list.key == "records" && len(list.paths) == 1 {
				at = at[:1]
			}
			paths = append(paths, pathSetting{path, at})
		}
	}
	return paths
}

func (rt *route) checkPaths() *rules.Error {
	for _, setting := range rt.paths() {
		switch path := setting.path; {
		case path == "":
			return fault.Setting("a path cannot be empty; remove this item", setting.key...)
		case strings.HasPrefix(path, "$.") || strings.HasPrefix(path, "{.") || strings.HasPrefix(path, "."):
			return fault.Setting(fmt.Sprintf("a path is keys and indexes joined by dots; write %q", strings.Trim(path, "${.}")),
				setting.key...)
		}
	}
	return nil
}

func (rt *route) checkCombination() *rules.Error {
	switch {
	case !rt.ValidUntil.IsZero() && !rt.ValidFrom.Before(rt.ValidUntil):
		return fault.Setting("is not later than valid_from, so the route would never apply; swap or change them",
			"valid_until")
	case rt.MaxSilence < 0:
		return fault.Setting("cannot be negative; write a time such as 5m", "max_silence")
	case rt.Spacing < 0 || time.Duration(rt.Spacing) > maxSpacing:
		return fault.Setting("must be above zero and at most 366d; write the time between two records, such as 2ms",
			"spacing")
	case len(slices.Compact(slices.Sorted(slices.Values(rt.Records)))) < len(rt.Records):
		return fault.Setting("has a path twice; remove one", "records")
	case rt.QualityScheme != "" && rt.Quality == "":
		return fault.Setting("this has no effect without the path to the quality; add quality", "quality_scheme")
	case rt.Rebirth && rt.Preset != "sparkplug":
		return fault.Setting("only a Sparkplug node can be asked for a birth; add preset: sparkplug or remove this key",
			"rebirth")
	case formatPresets[rt.Format] != nil && formatPresets[rt.Format] != rt.preset:
		return fault.Setting(fmt.Sprintf("the preset %s does not read %s; remove one of the two keys", rt.Preset, rt.Format),
			"format")
	}
	return rt.checkUnusedKeys()
}

func (rt *route) appliesAt(arrival time.Time) bool {
	return (rt.ValidFrom.IsZero() || !arrival.Before(rt.ValidFrom)) &&
		(rt.ValidUntil.IsZero() || arrival.Before(rt.ValidUntil))
}

// narrowsTopics reports whether the route has a preset's default topics, which match more than the preset reads.
func (rt *route) narrowsTopics() bool { return rt.preset.owns != nil && rt.Topic == "" }

func (rt *route) label() string {
	if rt.Name != "" {
		return "route " + fault.Quote(rt.Name)
	}
	return fmt.Sprintf("route %d", rt.position+1)
}

func (rt *route) sighting(device string, died bool) model.Sighting {
	return model.Sighting{Device: device, Route: rt.position, MaxSilence: time.Duration(rt.MaxSilence), Died: died}
}
