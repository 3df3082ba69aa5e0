package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"reckon/internal/model/rules"
	"reckon/internal/text/spelling"
)

// Anchors can expand a small file into a huge one, so the work on a file has limits.
const (
	maxSteps      = 2_000_000
	maxMergeDepth = 32
)

// walker fills a Config from YAML nodes, by the fields' json and enum tags.
type walker struct {
	cfg  *Config
	need Need
	// unresolved holds the settings left out because they name an unset variable.
	unresolved lines
	steps      int
	// sealed refuses variables, for text from someone who may not see the environment.
	sealed bool
}

// field is a struct field that the file can set.
type field struct {
	reflect.StructField
	key string
}

func fieldsOf(t reflect.Type) []field {
	var fields []field
	for _, f := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(f.Tag.Get("json"), ","); key != "" && key != "-" && f.Tag.Get("config") != "-" {
			fields = append(fields, field{f, key})
		}
	}
	return fields
}

func (w *walker) fault(node *yaml.Node, at path, format string, args ...any) error {
	return &Error{w.cfg.File, node.Line, at.String() + " " + fmt.Sprintf(format, args...)}
}

// readTimezone runs first, because every date in the file depends on it.
func (w *walker) readTimezone(root *yaml.Node) error {
	entries, err := w.entries(root, nil, 0)
	i := slices.IndexFunc(entries, func(e entry) bool { return e.key.Value == "timezone" })
	if err != nil || i < 0 {
		return err
	}
	node, at := entries[i].value, path{"timezone"}
	if err := w.value(node, reflect.ValueOf(&w.cfg.Timezone).Elem(), at, ""); err != nil {
		return err
	}
	zone := w.cfg.Timezone
	if w.cfg.Location, err = time.LoadLocation(zone); err != nil || zone == "Local" || zone == "" {
		return w.fault(node, at,
			"is %.60q, which is no known zone; write an IANA name such as Europe/Berlin or UTC", node.Value)
	}
	return nil
}

func (w *walker) value(node *yaml.Node, target reflect.Value, at path, enum string) error {
	node = resolve(node)
	if err := w.step(node); err != nil {
		return err
	}
	if node.Tag != "" && !strings.HasPrefix(node.Tag, "!!") {
		return w.fault(node, at, "starts with !, which YAML reads as a tag; put the value in quotes")
	}
	switch t := target.Type(); {
	case isBlank(node) && isScalar(t): // The value may have been lost to a comment.
		return w.fault(node, at, `has no value; give one, in quotes if it starts with # or &, or remove the key`)
	case isNull(node): // The default stays.
		return nil
	case t == reflect.TypeFor[*TLS]() && node.Kind == yaml.ScalarNode:
		return w.tlsSwitch(node, target, at)
	case slices.Contains(sectionsThatMayBeOff, t) && isOff(node.Value):
		target.SetZero()
		return nil
	case t.Kind() == reflect.Pointer:
		target.Set(newValue(t.Elem()).Addr())
		return w.value(node, target.Elem(), at, enum)
	case isScalar(t):
		return w.scalar(node, target, at, enum)
	case t.Kind() == reflect.Slice:
		return w.list(node, target, at, enum)
	case t.Kind() == reflect.Map:
		return w.table(node, target, at)
	default:
		return w.section(node, target, at)
	}
}

func (w *walker) step(node *yaml.Node) error {
	if w.steps++; w.steps > maxSteps {
		return w.fault(node, nil, "has more than 2 million settings once its anchors are expanded; remove some")
	}
	return nil
}

// tlsSwitch reads `tls: true`, which trusts the system's authorities.
func (w *walker) tlsSwitch(node *yaml.Node, target reflect.Value, at path) error {
	var on bool
	err := w.scalar(node, reflect.ValueOf(&on).Elem(), at, "")
	if on {
		target.Set(reflect.ValueOf(&TLS{}))
	}
	return err
}

// list reads a sequence. In place of a list of text, it also takes one value alone.
func (w *walker) list(node *yaml.Node, target reflect.Value, at path, enum string) error {
	items, itemType := node.Content, target.Type().Elem()
	if node.Kind == yaml.ScalarNode && isScalar(itemType) {
		items = []*yaml.Node{node}
	} else if node.Kind == yaml.MappingNode && node.Style == yaml.FlowStyle && isScalar(itemType) {
		return w.fault(node, at, "starts with {, which YAML reads as a mapping; put the value in quotes")
	} else if node.Kind != yaml.SequenceNode {
		return w.fault(node, at, `must be a list; start each entry with "- "`)
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		itemAt := at.item(i)
		target.Index(i).Set(newValue(itemType))
		w.cfg.lines[itemAt.id()] = item.Line
		if isBlank(item) {
			return w.fault(item, itemAt, `is empty; remove the dash, or put a value that starts with # in quotes`)
		} else if isNull(item) {
			// In null_values, null is a word like any other.
			item = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: item.Value, Line: item.Line}
		}
		if err := w.value(item, target.Index(i), itemAt, enum); err != nil {
			return err
		}
	}
	return nil
}

// table reads a mapping whose keys the user chooses, such as streams.
func (w *walker) table(node *yaml.Node, target reflect.Value, at path) error {
	entries, err := w.entries(node, at, 0)
	if err != nil {
		return err
	}
	target.Set(reflect.MakeMap(target.Type()))
	patterns := 0
	for _, e := range entries {
		value := newValue(target.Type().Elem())
		if value.Kind() == reflect.Float64 && isNull(e.value) {
			return w.fault(e.key, at.to(e.key.Value),
				"has no number; give one, or list this text under null_values if it means no reading")
		}
		if err := w.setting(e, value, at, ""); err != nil {
			return err
		}
		if signal, ok := value.Addr().Interface().(*rules.Signal); ok && rules.IsPattern(e.key.Value) {
			signal.Order = patterns
			patterns++
		}
		target.SetMapIndex(reflect.ValueOf(e.key.Value), value)
	}
	return nil
}

// section reads a mapping whose keys are the fields of a struct.
func (w *walker) section(node *yaml.Node, target reflect.Value, at path) error {
	entries, err := w.entries(node, at, 0)
	if err != nil {
		return err
	}
	fields := fieldsOf(target.Type())
	for _, e := range entries {
		key := e.key.Value
		if len(at) == 0 && (key == "$schema" || strings.HasPrefix(key, "x-")) {
			continue
		}
		i := slices.IndexFunc(fields, func(f field) bool { return f.key == key })
		if i < 0 {
			return w.unknownKey(node, e, at, fields)
		}
		if err := w.setting(e, target.FieldByIndex(fields[i].Index), at, fields[i].Tag.Get("enum")); err != nil {
			return err
		}
	}
	return nil
}

// setting reads one entry of the mapping at parent, and records its line.
func (w *walker) setting(e entry, target reflect.Value, parent path, enum string) error {
	at := parent.to(e.key.Value)
	w.cfg.lines[at.id()] = e.key.Line
	return w.value(e.value, target, at, enum)
}

// unknownKey quotes only what is surely a key, because a typing mistake can turn part of a password into one.
func (w *walker) unknownKey(parent *yaml.Node, e entry, at path, fields []field) error {
	key := e.key.Value
	if i := strings.IndexAny(key, ":="); i >= 0 {
		return w.fault(e.key, at, "has %.40q without a colon and a space after it; write key: value", key[:i])
	}
	if parent.Style == yaml.FlowStyle && isBlank(e.value) {
		return w.fault(e.key, at,
			"has an entry with no value; inside { }, put text with a comma in quotes, and write decimals with a point")
	}
	var keys, places []string
	for _, f := range fields {
		keys, places = append(keys, f.key), append(places, placesOf(key, f.Type, "under "+f.key)...)
	}
	advice := spelling.Advice(key, keys)
	// A key is far more often indented too little than put in another section.
	if len(places) == 0 {
		places = placesOf(key, reflect.TypeFor[Config](), "at the top of the file")
	}
	if len(places) > 0 && spelling.Nearest(key, keys) == "" {
		advice = "it belongs " + spelling.Alternatives(slices.Compact(places)) + ", so check its indentation"
	}
	return w.fault(e.key, at, "has an unknown key %.60q; %s", key, advice)
}

// placesOf names the places, at or below t, where key is valid.
func placesOf(key string, t reflect.Type, place string) []string {
	if isScalar(t) {
		return nil
	}
	if t.Kind() != reflect.Struct {
		if t.Kind() != reflect.Pointer {
			place = strings.Replace(place, "under", "in an entry of", 1)
		}
		return placesOf(key, t.Elem(), place)
	}
	var places []string
	for _, f := range fieldsOf(t) {
		if f.key == key {
			places = append(places, place)
		}
		places = append(places, placesOf(key, f.Type, "under "+f.key)...)
	}
	return places
}
