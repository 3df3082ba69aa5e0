package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"reckon/internal/model/rules"
)

// ParseRoutes reads and checks entries of a stream's routes as the config file would. The text may come from anybody
// who can see the console, so it reaches neither the environment nor any file: a route's .proto file must be one that
// the current rules hold. The error is an [*Error] whose lines are those of the text.
func ParseRoutes(text string, current rules.Rules, zone *time.Location) ([]rules.Route, error) {
	const name = "the route"
	notAList := &Error{File: name, Problem: `write one or more entries, each starting with "- " on a line of its own`}
	if !slices.ContainsFunc(strings.Split(text, "\n"), startsEntry) {
		return nil, notAList
	}
	root, err := parseYAML(name, []byte(text))
	if err != nil {
		return nil, err
	} else if root.Kind != yaml.SequenceNode {
		return nil, notAList
	}
	w := &walker{cfg: Default(), unresolved: lines{}, sealed: true}
	w.cfg.File, w.cfg.lines, w.cfg.Location = name, lines{}, zone
	draft := current
	if err := w.value(root, reflect.ValueOf(&draft.Routes).Elem(), path{"routes"}, ""); err != nil {
		return nil, err
	}
	v := validator{w.cfg, w.unresolved}
	for i, route := range draft.Routes {
		if route.Proto == nil || route.Proto.File == "" {
			continue
		}
		known := slices.IndexFunc(current.Routes, func(r rules.Route) bool {
			return r.Proto != nil && r.Proto.File == route.Proto.File
		})
		if known < 0 {
			return nil, v.fault(path{"routes"}.item(i).to("proto", "file"),
				"is not in the current rules, and files are not read here; put the route in the config, and use `reckon try`")
		}
		route.Proto.Sources = current.Routes[known].Proto.Sources
	}
	return draft.Routes, v.loadedRules(draft, nil)
}

func startsEntry(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "-") }

// WriteRoutes writes routes as [ParseRoutes] reads them, indented to fit a stream's routes in a file indented by two.
func WriteRoutes(routes []rules.Route) (string, error) {
	routes, patterns := slices.Clone(routes), make([][]string, len(routes))
	for i := range routes {
		patterns[i], routes[i].Signals = routes[i].SignalPatterns(), maps.Clone(routes[i].Signals)
		for name, signal := range routes[i].Signals {
			signal.Order = 0
			routes[i].Signals[name] = signal
		}
		if proto := routes[i].Proto; proto != nil {
			routes[i].Proto = &rules.Proto{File: proto.File, Message: proto.Message}
		}
	}
	// JSON has the config's keys in their order, and leaves out those that are not set.
	encoded, err := json.Marshal(routes)
	if err != nil {
		return "", err
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	list := nodeOf(decoder, false)
	for i, route := range list.Content {
		route.Style = 0
		orderSignals(route, patterns[i])
	}
	if err := encoder.Encode(list); err != nil {
		return "", err
	}
	var indented strings.Builder
	for line := range strings.Lines(text.String()) {
		indented.WriteString("      " + line)
	}
	return indented.String(), nil
}

// orderSignals puts a route's patterns last and in their order, since the first that matches wins.
func orderSignals(route *yaml.Node, patterns []string) {
	place := func(entry []*yaml.Node) int {
		return slices.Index(patterns, entry[0].Value)
	}
	for entry := range slices.Chunk(route.Content, 2) {
		if signals := entry[1]; entry[0].Value == "signals" {
			byPlace := func(a, b []*yaml.Node) int { return place(a) - place(b) }
			signals.Content = slices.Concat(slices.SortedStableFunc(slices.Chunk(signals.Content, 2), byPlace)...)
		}
	}
}

// nodeOf takes the next value of valid JSON. A list or map of plain values goes on one line.
func nodeOf(decoder *json.Decoder, isKey bool) *yaml.Node {
	token, _ := decoder.Token()
	switch token := token.(type) {
	case string:
		node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: token}
		if !isKey { // Only values can name variables.
			node.Value = Literal(token)
		}
		if strings.ContainsFunc(token, func(r rune) bool { return r < ' ' || r > '~' || r == '\'' }) {
			node.Style = yaml.DoubleQuotedStyle
		}
		return node
	case json.Delim:
		node := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		for decoder.More() {
			child := nodeOf(decoder, token == '{' && len(node.Content)%2 == 0)
			// A length of time of zero is stored as 0s, but written as off.
			if keys := node.Content; token == '{' && len(keys)%2 == 1 && keys[len(keys)-1].Value == "every" &&
				child.Value == "0s" {
				child.Value, child.Tag = "off", ""
			}
			if node.Content = append(node.Content, child); child.Kind != yaml.ScalarNode {
				node.Style = 0
			}
		}
		_, _ = decoder.Token()
		return node
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(token)}
}
