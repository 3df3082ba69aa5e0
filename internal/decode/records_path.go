package decode

import (
	"slices"
	"strings"

	"reckon/internal/decode/fault"
	"reckon/internal/decode/tape"
	"reckon/internal/model"
)

// recordsPath is one path of a route's `records`.
type recordsPath struct {
	written string
	steps   []pathStep
}

// pathStep is a run of plain keys, or one * or {name}.
type pathStep struct {
	written string
	open    bool
	name    string
}

func parseRecordsPath(written string) recordsPath {
	p := recordsPath{written: written}
	for part := range strings.SplitSeq(written, ".") {
		name := strings.TrimSuffix(strings.TrimPrefix(part, "{"), "}")
		switch last := len(p.steps) - 1; {
		case part == "*":
			p.steps = append(p.steps, pathStep{written: part, open: true})
		case name != "" && part == "{"+name+"}":
			p.steps = append(p.steps, pathStep{written: part, open: true, name: name})
		case last >= 0 && !p.steps[last].open:
			p.steps[last].written += "." + part
		default:
			p.steps = append(p.steps, pathStep{written: part})
		}
	}
	return p
}

// keyNames lists the names that the route's `records` give to keys.
func (rt *route) keyNames() (names []string) {
	for _, p := range rt.records {
		for _, step := range p.steps {
			if step.name != "" && !slices.Contains(names, step.name) {
				names = append(names, step.name)
			}
		}
	}
	return names
}

// holdsDocuments reports whether a document is a list of objects, to each of which the route's paths apply.
func (x *recordReader) holdsDocuments(document tape.Node) bool {
	return x.tape.AllObjects(document) && !slices.ContainsFunc(x.route.records, func(p recordsPath) bool {
		return p.steps[0].open || x.tape.Find(document, p.steps[0].written) != tape.None
	})
}

// readPaths reads the records that the route's `records` lead to.
func (x *recordReader) readPaths(document tape.Node, read func(tape.Node)) {
	t, paths := x.tape, x.route.records
	if first := paths[0]; len(paths) == 1 {
		switch list := t.Find(document, first.written); {
		case t.Kind(list) == tape.Object && t.First(list) != tape.None:
			x.series = series{}
			read(list)
			return
		case list != tape.None || len(first.steps) == 1 && !first.steps[0].open:
			x.readList(list, first.written, read)
			return
		}
	}
	for _, path := range x.route.Skip {
		t.Skip(document, path)
	}
	// Two paths may lead to the same record, or one into the other's.
	readOnce := func(n tape.Node) {
		if !t.Taken(n) {
			read(n)
			t.Take(n)
		}
	}
	start, emptyList := x.out.Tally(), tape.None
	x.followPaths(document, func(n tape.Node, arrived bool) bool {
		switch {
		case !arrived:
		case t.Kind(n) != tape.Array:
			readOnce(n)
		case t.First(n) == tape.None:
			emptyList = n
		default:
			x.readList(n, "", readOnce)
		}
		return true
	})
	switch {
	case x.out.Tally() != start:
	case emptyList != tape.None:
		x.readList(emptyList, "", read)
	default:
		x.refuseDocument(missingRecords(t, document, strings.Join(x.route.Records, ", ")))
	}
}

func missingRecords(t *tape.Tape, document tape.Node, path string) *fault.Fault {
	return fault.New(model.MissingField, "sent no %s, where its records should be; %s. "+
		"Change the route's records, or add a route with when for such messages.", fault.Quote(path), contents(t, document))
}

// pathVisitor is shown each node on the way along a path, and says whether to go on below it. Meanwhile the
// fieldFinder knows the objects around the node, and the keys that the path has named.
type pathVisitor func(n tape.Node, arrived bool) (goOn bool)

func (x *recordReader) followPaths(document tape.Node, visit pathVisitor) {
	for _, p := range x.route.records {
		x.series = series{}
		x.follow(document, p.steps, visit)
	}
}

func (x *recordReader) follow(n tape.Node, steps []pathStep, visit pathVisitor) {
	t, f := x.tape, &x.fields
	if n == tape.None || x.out.Overflow != nil || !visit(n, len(steps) == 0) || len(steps) == 0 {
		return
	}
	defer f.leave(len(f.scopes), len(f.keys))
	f.surround(n)
	step, rest := steps[0], steps[1:]
	if found := t.Find(n, step.written); found != tape.None || !step.open {
		for between := n; found != tape.None && between != found; between = t.Toward(between, found) {
			f.surround(between)
		}
		if step.name != "" {
			f.keys = append(f.keys, namedKey{name: step.name, text: t.Key(found)})
		}
		x.follow(found, rest, visit)
		return
	}
	f.reserve(n)
	index, named := -1, len(f.keys)
	x.series = series{}
	for child := range t.Children(n) {
		if index++; t.Kind(n) == tape.Array && len(rest) == 0 {
			x.series.index = index
		} else {
			x.series = series{}
		}
		if step.name != "" {
			f.keys = append(f.keys[:named], namedKey{step.name, t.Key(child), index, t.Kind(n) == tape.Array})
		}
		switch mark := t.Mark(child); {
		case mark == tape.Skipped:
			x.out.Skipped++
		case t.HasUnmarkedLeaf(child) || mark == tape.Unmarked && !t.HasLeaf(child):
			x.follow(child, rest, visit)
		}
	}
}
