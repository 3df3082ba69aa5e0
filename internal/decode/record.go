package decode

import (
	"cmp"
	"strings"
	"time"

	"reckon/internal/decode/facttime"
	"reckon/internal/decode/fault"
	"reckon/internal/decode/sink"
	"reckon/internal/decode/tape"
	"reckon/internal/decode/topic"
	"reckon/internal/model"
)

// record is what the values of one record share.
type record struct {
	// node is the record on the tape, and values is what the route's `value` leads to.
	node, values tape.Node
	device       string
	// deviceProblem is why the device cannot be stored, if it cannot.
	deviceProblem *fault.Fault
	// prefix starts the name of each signal.
	prefix  string
	stamp   facttime.Stamp
	quality model.Quality
	unit    string
	// start is how much the message had given before this record.
	start sink.Tally
}

// recordReader splits a routed message into records, names them, and hands each to the later steps. A preset's hooks
// are given it, so that they can read a producer's own layout with the same steps.
type recordReader struct {
	*reading
	fields fieldFinder
	values valueWriter
	checks checker
	series series

	// hooks are those of the route's preset, and fromTopic is what they made of the topic.
	hooks     *hooks
	fromTopic naming
	// stateful holds this reader's own hooks for each preset that has newHooks.
	stateful map[*preset]*hooks
	// spareCaptures lets a preset match the topic without overwriting the route's captures.
	spareCaptures topic.Captures
}

func newRecordReader(x *reading) recordReader {
	return recordReader{
		reading: x, fields: fieldFinder{reading: x}, values: valueWriter{reading: x}, checks: checker{reading: x},
		stateful: map[*preset]*hooks{},
	}
}

func (x *recordReader) readMessage() {
	rt := x.route
	x.out.Result.Route, x.fields.counted = rt.Name, sink.Set[counterAt]{}
	if rt.Ignore != "" || !x.startPreset() {
		x.out.Skipped++
		return
	}
	if problem := x.nameDevice(); problem != nil {
		x.refuseMessage(problem)
		return
	}
	if x.hooks.readBytes != nil {
		x.hooks.readBytes(x)
		return
	}
	if problem := x.parse(rt); problem != nil {
		x.refuseMessage(problem)
		return
	}
	// Lines, or documents in a row, are spaced like the elements of an array.
	x.series = series{}
	for document := range x.tape.Children(tape.Root) {
		switch x.fields.enter(document); {
		case x.out.Overflow != nil:
			return
		case x.tape.Kind(document) == tape.Broken:
			x.refuseLine(document)
		case x.hooks.readDocument != nil:
			x.hooks.readDocument(x, document)
		default:
			x.readRecords(document)
		}
		x.series.index++
	}
}

// nameDevice finds the message's device, where the topic and the properties are enough for that.
func (x *recordReader) nameDevice() (problem *fault.Fault) {
	rt, device := x.route, x.fromTopic.device
	switch {
	case rt.device.readsPayload():
		return nil
	case rt.device != nil:
		device, problem = x.fields.render(rt.device, tape.None, "device")
	case device == "" && rt.preset.deviceInPayload:
		return nil
	}
	x.device, x.deviceKnown = cmp.Or(device, x.device), problem == nil
	return problem
}

// readRecords reads a document with the route's keys alone.
func (x *recordReader) readRecords(document tape.Node) {
	t, rt := x.tape, x.route
	switch {
	case len(rt.records) == 0 && (t.AllObjects(document) || rt.Spacing > 0 && t.Kind(document) == tape.Array):
		x.readList(document, "", x.readRecord)
	case len(rt.records) == 0:
		x.readRecord(document)
	case x.holdsDocuments(document):
		for inner := range t.Children(document) {
			x.fields.enter(inner)
			x.readRecords(inner)
		}
	default:
		if x.readPaths(document, x.readRecord); rt.Rest != "" {
			x.readRest(document)
		}
	}
}

// readList reads each element of an array of records, which the path led to.
func (x *recordReader) readList(list tape.Node, path string, read func(tape.Node)) {
	switch {
	case list == tape.None:
		x.refuseDocument(missingRecords(x.tape, x.fields.document, path))
	case x.tape.Kind(list) != tape.Array:
		x.refuseDocument(fault.New(model.MissingField, "sent %s for %s, where an array of records should be. "+
			"Change the route's records, or set unpack if that is JSON in a string.", x.tape.Leaf(list), fault.Quote(path)))
		x.tape.SetMark(list, tape.Read)
	case x.tape.First(list) == tape.None:
		x.refuseDocument(fault.New(model.NoValues, "sent an empty list of records, so there is no reading to store. "+
			"If that is normal for it, add a route with when and ignore."))
	default:
		x.series = series{}
		for element := range x.tape.Children(list) {
			if x.out.Overflow == nil {
				read(element)
			}
			x.series.index++
		}
	}
}

// refuseDocument dead-letters a document. It blames the device that the document names, if it names one.
func (x *recordReader) refuseDocument(problem *fault.Fault) {
	device, known := x.device, x.deviceKnown
	if x.route.device.readsPayload() {
		if named, _ := x.fields.render(x.route.device, x.fields.document, "device"); named != "" {
			device, known = named, true
		}
	}
	if known {
		x.sight(device)
		x.fields.count(device, x.fields.document)
	}
	x.out.Refuse(device, problem)
}

func (x *recordReader) readRecord(n tape.Node) {
	t, rt := x.tape, x.route
	var rec record
	if !x.open(&rec, n) || !x.describe(&rec) {
		t.SetMark(n, tape.Read)
		return
	}
	for _, path := range rt.Skip {
		if t.Skip(n, path); rec.values != n {
			t.Skip(rec.values, path)
		}
	}
	x.values.startName(rec.prefix)
	x.values.walk(&rec, rec.values, x.values.loneValueKey(rec.values))
	if t.SetMark(rec.values, tape.Read); rt.Rest != "" && rec.values != n {
		x.values.walk(&rec, n, false)
		t.SetMark(n, tape.Read)
	}
	x.close(&rec)
}

// describe finds a record's values and what they share. If that fails, it is dead-lettered.
func (x *recordReader) describe(rec *record) bool {
	x.fields.count(rec.device, rec.node)
	rec.quality = x.fields.qualityOf(rec.node)
	if problem := cmp.Or(x.findValues(rec), x.fields.findTime(rec), x.fields.findUnit(rec)); problem != nil {
		x.out.Refuse(rec.device, problem)
		return false
	}
	if spacing := time.Duration(x.route.Spacing); spacing > 0 {
		rec.stamp = x.series.space(rec.stamp, x.fields.holdsItsTime(rec), spacing)
	}
	return true
}

// open names a record and checks what the route requires of it. If that fails, it is dead-lettered.
func (x *recordReader) open(rec *record, n tape.Node) bool {
	*rec = record{node: n, values: n, device: x.device, prefix: x.fromTopic.signal, start: x.out.Tally()}
	problem := x.identify(rec)
	for _, path := range x.route.Require {
		if problem == nil && n != tape.None && !x.has(n, path) {
			problem = fault.New(model.MissingField,
				"sent no %s, which its route requires; %s. Mend the sender, or take the path out of require.",
				fault.Quote(path), contents(x.tape, n))
		}
	}
	rec.deviceProblem = sink.DeviceProblem(rec.device)
	if problem != nil {
		if rec.device != x.device || x.deviceKnown {
			x.fields.count(rec.device, n)
		}
		x.out.Refuse(rec.device, problem)
	}
	return problem == nil
}

func (x *recordReader) has(record tape.Node, path string) bool {
	values := x.route.Value
	return x.find(record, path) != tape.None || values != "" && x.find(x.find(record, values), path) != tape.None
}

// identify finds a record's device and the start of its signals' names. The route's templates win
// over what a preset would make of the record.
func (x *recordReader) identify(rec *record) (problem *fault.Fault) {
	rt, known := x.route, x.deviceKnown
	if x.hooks.identify != nil {
		var found naming
		if found, problem = x.hooks.identify(x, rec.node); rt.device == nil && rt.preset.deviceInPayload {
			rec.device, known = cmp.Or(found.device, x.device), problem == nil
		}
		rec.prefix = found.signal
		x.out.SpendIfLong(max(len(found.device), len(found.signal)))
	}
	if rt.device.readsPayload() {
		device, missing := x.fields.render(rt.device, rec.node, "device")
		if missing != nil {
			return cmp.Or(problem, missing)
		}
		rec.device, known = device, true
	}
	if known {
		x.sight(rec.device)
	}
	if rt.signal != nil && problem == nil {
		rec.prefix, problem = x.fields.render(rt.signal, rec.node, "signal")
	}
	return problem
}

func (x *recordReader) findValues(rec *record) *fault.Fault {
	path := x.route.Value
	if path == "" {
		return nil
	}
	if rec.values = x.find(rec.node, path); rec.values != tape.None {
		return nil
	}
	if x.route.preset.valueIsOptional && x.route.own.Value == "" {
		rec.values = rec.node
		return nil
	}
	advice := cmp.Or(x.route.preset.missingValueAdvice,
		"Change the route's value, or add a route with when for such messages.")
	found := contents(x.tape, rec.node)
	if rec.prefix != "" {
		return fault.New(model.MissingField, "sent no %s for %s; %s. %s",
			fault.Quote(path), fault.Quote(rec.prefix), found, advice)
	}
	return fault.New(model.MissingField, "sent no %s, where its values should be; %s. %s",
		fault.Quote(path), found, advice)
}

// contents names a record's first few keys, so that a misspelt path shows.
func contents(t *tape.Tape, n tape.Node) string {
	const most = 4
	if t.Kind(n) != tape.Object {
		return "found " + t.Leaf(n).String() + " instead"
	}
	var keys []string
	for child := range t.Children(n) {
		if len(keys) == most {
			return "the keys found start with " + strings.Join(keys, ", ")
		}
		keys = append(keys, `"`+model.Excerpt(t.Key(child), 20)+`"`)
	}
	return "keys found: " + cmp.Or(strings.Join(keys, ", "), "none")
}

// close ends a record whose values have been emitted.
func (x *recordReader) close(rec *record) {
	if x.out.Tally() == rec.start {
		x.out.Refuse(rec.device, noValues)
	} else {
		x.checks.apply(rec)
	}
}

var noValues = fault.New(model.NoValues, "sent a record with no value besides its time, quality or counter, "+
	"so there is no reading to store. If that is normal for it, add a route with when and ignore.")
