package decode

import (
	"fmt"
	"slices"

	"reckon/internal/decode/expression"
	"reckon/internal/decode/tape"
	"reckon/internal/topic"
)

// router holds every topic pattern of every route, in order.
type router struct {
	patterns []*topic.Pattern
	routeOf  []*route
	index    *topic.Index
}

func newRouter(routes []*route) router {
	var r router
	for _, rt := range routes {
		for _, pattern := range rt.patterns {
			r.patterns, r.routeOf = append(r.patterns, pattern), append(r.routeOf, rt)
		}
	}
	r.index = topic.NewIndex(r.patterns)
	return r
}

// findRoute sets the first route that applies, or dead-letters the message.
func (x *reading) findRoute() bool {
	var nearest *route
	router := &x.decoder.router
	x.candidates = router.index.Candidates(&x.levels, x.candidates)
	for i := range x.candidates.All() {
		rt := router.routeOf[i]
		if !router.patterns[i].Match(&x.levels, &x.captures) || rt.choosy() && !rt.preset.claims(x) {
			continue
		}
		if rt.appliesAt(x.message.ArrivedAt) && (rt.when == nil || x.holds(rt)) {
			x.route = rt
			return true
		}
		if nearest == nil {
			nearest = rt
		}
	}
	if nearest != nil && nearest.appliesAt(x.message.ArrivedAt) {
		// No other `when` would mend a payload that is too large to test.
		if problem := x.payload.parse(nearest); problem != nil && problem.code == TooLarge {
			x.out.refuse(x.device, problem)
			return false
		}
	}
	x.out.add(x.device, NoRoute, x.whyNoRoute(nearest))
	return false
}

// choosy reports whether the route's patterns are a preset's, and wider than what it reads.
func (rt *route) choosy() bool { return rt.preset.claims != nil && rt.Topic == "" }

// holds evaluates a route's `when`. Of a list of records, the first one speaks for the payload.
func (x *reading) holds(rt *route) bool {
	if x.payload.parse(rt) != nil {
		return false
	}
	t := x.tape
	document := t.First(tape.Root)
	x.operands = x.operands[:0]
	for _, path := range rt.when.Paths {
		n := t.Find(document, path)
		switch {
		case n == tape.None && t.Kind(document) == tape.Array:
			n = t.Find(t.First(document), path)
		case path == defaultSignal && !t.Kind(document).Container():
			n = document
		}
		x.operands = append(x.operands, x.operand(rt, n))
	}
	result, ok := x.machine.Run(rt.when, x.operands)
	return result && ok
}

// operand returns a field as an expression sees it. An object or array is merely present, so true.
func (x *reading) operand(rt *route, n tape.Node) expression.Value {
	kind := x.tape.Kind(n)
	if kind.Container() {
		return expression.Value{Number: 1, HasNumber: true, Boolean: true}
	}
	var f Fact
	if code := rt.interpret(leaf{kind, x.tape.Text(n)}, false, &f); code != "" {
		return expression.Value{HasText: kind == tape.String && len(x.tape.Text(n)) == 0}
	}
	return operandOf(&f)
}

func operandOf(f *Fact) expression.Value {
	return expression.Value{Number: f.Value, HasNumber: f.HasValue, Boolean: f.Type == Boolean, Text: f.Text, HasText: f.Text != ""}
}

// whyNoRoute explains a miss, given the first route whose topic did match, if any.
func (x *reading) whyNoRoute(rt *route) string {
	subject := Excerpt(x.message.Topic, 200)
	if rt == nil {
		return fmt.Sprintf(`No route matches the topic "%s". Add a route whose topic matches it, with ignore if these messages are `+
			`not readings, and then replay them; reckon suggest proposes routes.`, subject)
	}
	name := rt.label()
	if !rt.appliesAt(x.message.ArrivedAt) {
		return fmt.Sprintf(`The topic "%s" matches %s, but the message arrived outside its valid_from and valid_until. `+
			`Widen that period, or add a route for the time of %s.`, subject, name, formatMicros(x.arrival))
	}
	cause := "is not true of this payload"
	if problem := x.payload.parse(rt); problem != nil {
		cause = fmt.Sprintf("cannot be tested because the payload cannot be read (%s)", problem.code)
	}
	return fmt.Sprintf(`The topic "%s" matches %s, but its condition (%s) %s. Change that when, or add a route after it for such messages.`,
		subject, name, Excerpt(rt.When, 80), cause)
}

func (rt *route) label() string {
	if rt.Name != "" {
		return "route " + quote(rt.Name)
	}
	return fmt.Sprintf("route %d", rt.position+1)
}

// HiddenRoute is a route that no message can reach.
type HiddenRoute struct {
	// Route and By are positions in the list of routes, from 0.
	Route, By int
	// Warning says so in a sentence, with the fix.
	Warning string
}

// Hidden returns the routes all of whose messages one earlier route takes.
func (d *Decoder) Hidden() []HiddenRoute {
	var hidden []HiddenRoute
	for i, later := range d.routes {
		if by := slices.IndexFunc(d.routes[:i], later.hiddenBy); by >= 0 {
			hidden = append(hidden, HiddenRoute{i, by, fmt.Sprintf(
				"%s is never used: %s comes earlier and hides it by taking all its messages; move it above that route",
				later.label(), d.routes[by].label())})
		}
	}
	return hidden
}

func (rt *route) hiddenBy(earlier *route) bool {
	startsInTime := !earlier.ValidFrom.After(rt.ValidFrom)
	lastsAsLong := earlier.ValidUntil.IsZero() || !rt.ValidUntil.IsZero() && !earlier.ValidUntil.Before(rt.ValidUntil)
	if !startsInTime || !lastsAsLong || earlier.When != "" && earlier.When != rt.When ||
		earlier.choosy() && earlier.preset != rt.preset {
		return false
	}
	for _, pattern := range rt.patterns {
		if !slices.ContainsFunc(earlier.patterns, func(p *topic.Pattern) bool { return p.Covers(pattern) }) {
			return false
		}
	}
	return true
}
