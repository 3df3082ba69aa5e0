package decode

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reckon/internal/decode/fault"
	"reckon/internal/decode/tape"
	"reckon/internal/model"
)

// template builds a device's name, a signal's name or a time. It is nil where the route has none.
type template []templatePart

// templatePart is one of: plain text, a name from the topic or from `records`, a user property, or a field.
type templatePart struct {
	text, name, property string
	field                field
	// isKey means that `records` gives the name.
	isKey bool
}

func (rt *route) parseTemplate(text string) (template, error) {
	if !model.IsText(text) {
		return nil, errors.New("a template must be UTF-8 text without NUL; retype it")
	}
	var t template
	for text != "" {
		plain, rest, opened := strings.Cut(text, "{")
		inside, rest, closed := strings.Cut(rest, "}")
		if opened != closed || strings.Contains(plain, "}") || strings.Contains(inside, "{") {
			return nil, errors.New("the braces do not pair up; write {name} for a level of the topic, or {.path} for a field")
		}
		if plain != "" {
			t = append(t, templatePart{text: plain})
		}
		if opened {
			part, err := rt.parsePlaceholder(inside)
			if err != nil {
				return nil, err
			}
			t = append(t, part)
		}
		text = rest
	}
	return t, nil
}

func (rt *route) parsePlaceholder(inside string) (templatePart, error) {
	if path, ok := strings.CutPrefix(inside, "."); ok && path != "" {
		return templatePart{field: rt.newField(path)}, nil
	}
	name, names := strings.TrimSuffix(inside, "..."), rt.patterns[0].Names()
	if isKey := slices.Contains(rt.keyNames(), name); isKey || slices.Contains(names, name) {
		return templatePart{name: name, isKey: isKey}, nil
	}
	if property, ok := strings.CutPrefix(inside, propertyPrefix); ok && property != "" {
		return templatePart{property: property}, nil
	}
	known := "has no names"
	if len(names) > 0 {
		known = "names only {" + strings.Join(names, "}, {") + "}"
	}
	return templatePart{}, fmt.Errorf(
		"{%s} is not in the topic, which %s; name a level of the topic or a key in records so, "+
			"or write {.%s} for a field of the payload",
		inside, known, name)
}

func (t template) readsPayload() bool {
	return slices.ContainsFunc(t, func(part templatePart) bool { return part.field.path != "" || part.isKey })
}

// render fills in a template for a record. If a field is missing, the fault names the template's setting.
func (x *fieldFinder) render(t template, record tape.Node, setting string) (string, *fault.Fault) {
	if len(t) == 1 && t[0].name != "" && !t[0].isKey {
		return x.captures.Get(t[0].name), nil
	}
	if problem := x.fill(t, record, setting); problem != nil {
		return "", problem
	}
	return string(x.rendered), nil
}

// fill leaves the text of a template in x.rendered.
func (x *fieldFinder) fill(t template, record tape.Node, setting string) *fault.Fault {
	text := x.rendered[:0]
	for _, part := range t {
		before := len(text)
		switch {
		case part.isKey:
			if text = x.appendKey(text, part.name); len(text) == before {
				return missingName(tape.Leaf{}, "{"+part.name+"}", setting)
			}
		case part.name != "":
			text = append(text, x.captures.Get(part.name)...)
		case part.property != "":
			property, _ := x.message.Properties.User(part.property)
			if text = append(text, property...); property == "" {
				return missingName(tape.Leaf{}, propertyPrefix+part.property, setting)
			}
		case part.field.path != "":
			n := x.use(part.field, record)
			if !x.tape.IsName(n) {
				return missingName(x.tape.Leaf(n), part.field.path, setting)
			}
			text = append(text, x.tape.Text(n)...)
		default:
			text = append(text, part.text...)
		}
		x.out.SpendIfLong(len(text) - before)
	}
	x.rendered = text
	return nil
}

// appendKey adds the key that a {name} in `records` has matched. Where none has, the topic may have that name too.
func (x *fieldFinder) appendKey(text []byte, name string) []byte {
	for _, key := range slices.Backward(x.keys) {
		if key.name == name && key.isIndex {
			return strconv.AppendInt(text, int64(key.index), 10)
		} else if key.name == name {
			return append(text, key.text...)
		}
	}
	return append(text, x.captures.Get(name)...)
}

func missingName(l tape.Leaf, path, setting string) *fault.Fault {
	found := "no " + fault.Quote(path)
	if l.Kind != tape.Absent {
		found = l.String() + " for " + fault.Quote(path)
	}
	return fault.New(model.MissingField, "sent %s, which should name the %s. "+
		"Change the route's %[2]s, or add a route with when for such messages.", found, setting)
}
