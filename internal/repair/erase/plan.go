package erase

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"reckon/internal/model"
	"reckon/internal/store/archive"
	"reckon/internal/store/erasures"
	"reckon/internal/store/names"
)

// Plan is what a request comes to.
type Plan struct {
	Stream string `json:"stream"`
	DryRun bool   `json:"dry_run"`
	// Act is 0 unless something was erased.
	Act           int64     `json:"act,omitempty"`
	Messages      []Message `json:"messages"`
	AlreadyErased []int64   `json:"already_erased"`
	// Signals and Devices have nothing left without the messages, and go with them.
	Signals []names.Signal `json:"signals"`
	Devices []string       `json:"devices"`
	// Twins are the first of some other messages that have the same topic and payload, and stay.
	Twins []int64 `json:"same_content"`
	// Dropped means that retention may have dropped facts of the messages, and Needed that later ones may need one.
	Dropped bool `json:"facts_dropped"`
	Needed  bool `json:"needed_by_later_messages"`
}

// Message is one that is erased.
type Message struct {
	erasures.Message
	Custody archive.Custody `json:"custody"`
	// Topic is empty, and Bytes 0, if the message itself is no longer kept.
	Topic string `json:"topic"`
	Bytes int    `json:"bytes"`
	File  string `json:"cold_file,omitempty"`
}

func newPlan(r Request, erased []int64) Plan {
	return Plan{Stream: r.Stream, DryRun: r.DryRun, AlreadyErased: erased, Messages: []Message{},
		Signals: []names.Signal{}, Devices: []string{}, Twins: []int64{}}
}

// Seqs lists messages, given in order, as in "seq 3, 7 to 9".
func Seqs(seqs []int64) string {
	var set model.SeqSet
	for _, seq := range seqs {
		set.Add(seq)
	}
	runs := make([]string, len(set))
	for i, run := range set {
		if runs[i] = fmt.Sprint(run.First); run.Next > run.First+1 {
			runs[i] += fmt.Sprint(" to ", run.Next-1)
		}
	}
	return "seq " + strings.Join(runs, ", ")
}

// What names the messages and counts their rows, as the list of acts does.
func (p Plan) What() string {
	var seqs []int64
	var facts, letters int
	for _, m := range p.Messages {
		seqs, facts, letters = append(seqs, m.Seq), facts+int(m.Facts), letters+int(m.DeadLetters)
	}
	return fmt.Sprintf("%s, with %s and %s", Seqs(seqs), english.Plural(facts, "fact", ""),
		english.Plural(letters, "dead letter", ""))
}

// Sentences says what the plan removes, and what it leaves.
func (p Plan) Sentences() (sentences []string) {
	add := func(applies bool, format string, args ...any) {
		if applies {
			sentences = append(sentences, fmt.Sprintf(format, args...))
		}
	}
	add(len(p.AlreadyErased) > 0, "Already erased: %s.", Seqs(p.AlreadyErased))
	if len(p.Messages) == 0 {
		return sentences
	}
	var files, signals, devices []string
	for _, m := range p.Messages {
		if m.File != "" {
			files = append(files, m.File)
		}
	}
	for _, s := range p.Signals {
		signals = append(signals, fmt.Sprintf("%q of device %q", s.Name, s.Device))
	}
	for _, device := range p.Devices {
		devices = append(devices, fmt.Sprintf("%q", device))
	}
	add(true, "This erases the topic, payload and properties of %s, and cannot be undone.", p.What())
	add(len(files) > 0, "It writes these cold files again: %s.", some(slices.Compact(files)))
	add(len(signals) > 0, "These signals have nothing else, and go too: %s.", some(signals))
	add(len(devices) > 0, "These devices have nothing else, and go too: %s.", some(devices))
	add(len(devices) > 0, "An earlier act that names such a device, as a dismissal or a silence does, keeps that name.")
	add(p.Dropped,
		"Where retention has dropped facts, their numbers stay in the rollups of hours that have other readings.")
	add(p.Needed,
		"Later messages may need a birth or metadata that this erases. A replay would then make dead letters of them.")
	add(len(p.Twins) > 0,
		"Other messages have the same content, and keep it unless you erase them too, such as %s.", Seqs(p.Twins))
	add(true, "It cannot reach backups, exports, alerts that were sent, or the broker's retained messages.")
	return sentences
}

func some(all []string) string {
	const listed = 10
	text := strings.Join(all[:min(len(all), listed)], ", ")
	if len(all) > listed {
		text += fmt.Sprintf(" and %d more", len(all)-listed)
	}
	return text
}
