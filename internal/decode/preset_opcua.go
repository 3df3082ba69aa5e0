package decode

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"reckon/internal/decode/facttime"
	"reckon/internal/decode/fault"
	"reckon/internal/decode/tape"
	"reckon/internal/decode/value"
	"reckon/internal/model"
	"reckon/internal/model/rules"
)

// opcUA reads OPC UA PubSub in JSON, versions 1.04 and 1.05. A dataset message is a record.
var opcUA = preset{
	name:   "opcua",
	topics: []string{"opcua/json/#"},
	keys:   rules.Route{Value: "Payload", Time: "Timestamp", Quality: "Status"},
	ignored: globs("#/json/metadata/#", "#/json/status/#", "#/json/connection/#", "#/json/application/#",
		"#/json/endpoints/#", "#/json/action-request/#", "#/json/action-response/#"),
	deviceInPayload: true,
	ownTime:         true,
	skipsByName:     true,
	quality:         value.StatusCodeQuality,
	unusedKeys:      []string{"records", "value", "spacing", "rest", "unit"},
	whyUnused:       "OPC UA fixes where its values are",
	newHooks: func() *hooks {
		u := &uaReader{}
		return &hooks{identify: u.identify, readDocument: u.readMessages}
	},
	shape: [][]string{
		{"MessageType", "Messages"}, {"DataSetWriterId", "Payload"}, {"MessageType", "MetaData"}, {"NodeId", "Value.Value"},
	},
}

const uaSequenceModulus = 1 << 32

// uaReader remembers a network message's group, which all its dataset messages share.
type uaReader struct{ group tape.Node }

// readMessages finds the dataset messages below whichever headers there are, since each header is optional.
func (u *uaReader) readMessages(x *recordReader, n tape.Node) {
	t := x.tape
	if t.Kind(n) == tape.Array {
		x.readList(n, "", func(element tape.Node) { u.readMessages(x, element) })
		return
	}
	x.fields.enter(n)
	u.group = uaGroup(t, n)
	switch messages := t.Member(n, "Messages"); {
	case isUANotice(t, n):
		x.out.Skipped++
	case t.Kind(messages) == tape.Array:
		x.readList(messages, "Messages", func(element tape.Node) { readDataSet(x, element) })
	case t.Kind(messages) == tape.Object:
		readDataSet(x, messages)
	default:
		readDataSet(x, n)
	}
}

// isUANotice reports whether a message describes a publisher or its fields, and holds no readings.
func isUANotice(t *tape.Tape, n tape.Node) bool {
	kind := string(t.Text(t.Member(n, "MessageType")))
	return strings.HasPrefix(kind, "ua-") && !slices.Contains(
		[]string{"ua-data", "ua-keyframe", "ua-deltaframe", "ua-event", "ua-condition", "ua-keepalive"}, kind)
}

var uaPublisher = field{path: "PublisherId", slot: presetSlot}

func (u *uaReader) identify(x *recordReader, record tape.Node) (naming, *fault.Fault) {
	t := x.tape
	if isUASample(t, record) {
		// A node's id is unique only on its server.
		server := cmp.Or(t.Member(record, "ApplicationUri"), t.Member(record, "EndpointUrl"))
		return naming{device: string(t.Name(server))}, nil
	}
	writer := t.Member(record, "DataSetWriterId")
	if !t.IsName(writer) {
		return naming{}, nil
	}
	publisher := x.fields.use(uaPublisher, record)
	if !t.IsName(publisher) {
		return naming{}, nil
	}
	// Some publishers number the writers of each group from 1.
	if group := t.Name(cmp.Or(uaGroup(t, record), u.group)); len(group) > 0 {
		return naming{device: string(t.Text(publisher)) + "/" + string(group) + "/" + string(t.Text(writer))}, nil
	}
	return naming{device: string(t.Text(publisher)) + "/" + string(t.Text(writer))}, nil
}

// writerTopics holds the topic on which each device was first seen. Only Unread fills it.
type writerTopics map[string]string

const rememberedWriters = 10_000

// mergedIn reports a writer that has come on two topics, as it does if only the topic names its group.
func (w writerTopics) mergedIn(x *reading) []Unread {
	for _, f := range x.out.Result.Facts {
		if first, known := w[f.Device]; !known && len(w) < rememberedWriters {
			w[f.Device] = x.message.Topic
		} else if known && first != x.message.Topic && !isUASample(x.tape, x.tape.Document()) {
			return []Unread{{UnreadGroup, []string{}, "The device " + fault.Quote(f.Device) + " also came on the topic " +
				fault.Quote(first) + ". If those are two writers, name the group's level in the route's topic, " +
				"and use it in device."}}
		}
	}
	return nil
}

func uaGroup(t *tape.Tape, n tape.Node) tape.Node {
	return cmp.Or(t.Member(n, "WriterGroupName"), t.Member(n, "DataSetWriterGroup"), t.Member(n, "WriterGroupId"))
}

// isUASample reports whether a message is one node's value, as OPC Publisher sends it in its Samples mode.
func isUASample(t *tape.Tape, n tape.Node) bool {
	return t.Member(n, "Payload") == tape.None && t.IsName(t.Member(n, "NodeId")) && t.Member(n, "Value") != tape.None
}

// readUASample names the signal by the node's id, because two nodes may have one display name.
func readUASample(x *recordReader, rec *record) {
	t, n := x.tape, rec.node
	readUAField(x, rec, t.Text(t.Member(n, "NodeId")), t.Member(n, "Value"), x.fields.declaredTime(n),
		x.fields.qualityOf(n))
	x.close(rec)
}

func readDataSet(x *recordReader, n tape.Node) {
	t := x.tape
	var rec record
	if isUANotice(t, n) {
		x.out.Skipped++
		return
	}
	if !x.open(&rec, n) {
		return
	}
	if isUASample(t, n) {
		readUASample(x, &rec)
		return
	}
	keepAlive, bare := t.Is(t.Member(n, "MessageType"), "ua-keepalive"), !hasUAHeader(t, n)
	if !bare {
		rec.values = t.Member(n, "Payload")
		countDataSet(x, &rec, keepAlive)
	}
	if keepAlive {
		x.out.Skipped++
		return
	}
	// In a bare payload, Timestamp and Status are fields like any other, unless the route says not.
	var time facttime.Claim
	var quality model.Quality
	if !bare || x.route.own.Time != "" {
		time = x.fields.declaredTime(n)
	}
	if !bare || x.route.own.Quality != "" {
		quality = x.fields.qualityOf(n)
	}
	for child := range t.Children(rec.values) {
		if t.Mark(child) == tape.Unmarked && x.out.Overflow == nil {
			readUAField(x, &rec, t.Key(child), child, time, quality)
		}
	}
	x.close(&rec)
}

func hasUAHeader(t *tape.Tape, n tape.Node) bool {
	return t.Kind(t.Member(n, "Payload")) == tape.Object || t.Member(n, "DataSetWriterId") != tape.None ||
		bytes.HasPrefix(t.Text(t.Member(n, "MessageType")), []byte("ua-"))
}

func countDataSet(x *recordReader, rec *record, keepAlive bool) {
	if x.route.Sequence != "" {
		x.fields.count(rec.device, rec.node)
		return
	}
	number, ok := x.tape.Leaf(x.tape.Member(rec.node, "SequenceNumber")).Whole()
	if !ok {
		return
	}
	if keepAlive {
		if x.message.Repeat {
			return // A repeated keep-alive has been counted already.
		}
		number-- // A keep-alive carries the next number to be used, so the last one used is one less.
	}
	counted := rec.device
	// Writers that share a device still count apart.
	writer := x.tape.Name(x.tape.Member(rec.node, "DataSetWriterId"))
	if len(writer) > 0 && !strings.HasSuffix(counted, "/"+string(writer)) {
		counted += "/" + string(writer)
	}
	x.out.Count(model.Counter{Device: counted, Value: number % uaSequenceModulus, Modulus: uaSequenceModulus})
}

// readUAField reads a raw value, a Variant or a DataValue. Its own time and status win over the dataset's.
func readUAField(x *recordReader, rec *record, name []byte, n tape.Node, time facttime.Claim, quality model.Quality) {
	t := x.tape
	x.values.startName(rec.prefix)
	x.values.extend(name)
	if time.Kind != facttime.Unreadable && time.Micros == facttime.First {
		time = facttime.Claim{}
	}
	for ; isUAWrapper(t, n); n = cmp.Or(t.Member(n, "Value"), t.Member(n, "Body")) {
		status := cmp.Or(t.Member(n, "Status"), t.Member(n, "StatusCode"))
		if t.Kind(status) > tape.Null && x.route.own.Quality == "" {
			quality = value.StatusCodeQuality(t, status)
		}
		for _, key := range [...]string{"ServerTimestamp", "SourceTimestamp"} {
			// The year 1 is how OPC UA writes no time.
			c := x.fields.readTime(t.Member(n, key))
			if c.Kind != facttime.Absent && c.Micros != facttime.First && x.route.own.Time == "" {
				time = c
			}
		}
	}
	if !x.values.stampValue(rec, time) {
		return
	}
	rec.quality = quality
	t.SetMark(t.Member(n, "UaTypeId"), tape.Used)
	x.values.walk(rec, n, false)
}

// isUAWrapper tells a Variant or DataValue from a structure, which has keys of its own.
func isUAWrapper(t *tape.Tape, n tape.Node) bool {
	if t.Kind(n) != tape.Object {
		return false
	}
	typed, wraps := false, false
	for child := range t.Children(n) {
		switch string(t.Key(child)) {
		case "Type":
			typed, wraps = true, wraps || t.Kind(child) == tape.Number
		case "Body", "UaType":
			wraps = true
		case "Value", "Status", "StatusCode", "SourceTimestamp", "ServerTimestamp", "SourcePicoseconds", "ServerPicoseconds",
			"Dimensions", "TypeId", "Encoding":
		default:
			return false
		}
	}
	return !typed || wraps
}
