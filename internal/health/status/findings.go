package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"reckon/internal/config"
	"reckon/internal/config/settings"
	"reckon/internal/health/alert"
	"reckon/internal/store/alerts"
)

// Finding is one reason not to say that all the data is in. Each front end adds its own next step.
type Finding struct {
	Kind Kind `json:"kind"`
	// Stream is empty for a finding about the installation.
	Stream  string  `json:"stream,omitempty"`
	Verdict Verdict `json:"verdict"`
	// Count is how many batches, devices, messages, gaps, dead letters or silences it is about, if any.
	Count int64 `json:"count,omitempty"`
	// Since is when the trouble began, where that is known.
	Since    *time.Time `json:"since,omitempty"`
	Headline string     `json:"headline"`
	Text     string     `json:"text"`
}

// Kind tells findings apart. The names are part of the JSON.
type Kind string

// The kinds of finding.
const (
	Unbalanced        Kind = "unbalanced"
	TemporalDown      Kind = "temporal_down"
	NoWorker          Kind = "no_worker"
	NoIntake          Kind = "no_intake"
	ChecksOverdue     Kind = "checks_overdue"
	SettingsDiffer    Kind = "settings_differ"
	NotConfigured     Kind = "not_configured"
	Disconnected      Kind = "disconnected"
	TopicRefused      Kind = "topic_refused"
	NoMessages        Kind = "no_messages"
	OutsideRecord     Kind = "outside_record"
	Silent            Kind = "silent"
	Backlog           Kind = "backlog"
	DevicesDown       Kind = "devices_down"
	DevicesLate       Kind = "devices_late"
	Coverage          Kind = "coverage"
	WrittenOff        Kind = "written_off"
	Gaps              Kind = "gaps"
	DeadLetters       Kind = "dead_letters"
	NotAsSealed       Kind = "not_as_sealed"
	SealsBehind       Kind = "seals_behind"
	RollupsBehind     Kind = "rollups_behind"
	ColdFault         Kind = "cold_storage"
	AlertsSilenced    Kind = "alerts_silenced"
	AlertsUndelivered Kind = "alerts_undelivered"
	AlertFiring       Kind = "alert_firing"
)

const (
	disconnectedHeadline  = "Reckon is not connected to the broker"
	gapsHeadline          = "Some data may never have arrived"
	deadLettersHeadline   = "Some values could not be stored"
	notConfiguredHeadline = "Messages wait for a stream that is not configured"
	// catchUpAfter is how long a message may wait before a finding mentions it.
	catchUpAfter = 30 * time.Second
)

// finder collects findings. Among those of one verdict, the first that is added gives the headline.
type finder struct {
	Options
	// stream is the one under examination, or the zero Stream for the installation.
	stream Stream
	found  []Finding
}

func find(s Status, cfg *config.Config, options Options) []Finding {
	f := finder{Options: options, found: []Finding{}}
	for _, f.stream = range s.Streams {
		f.imbalance()
		f.brokenSeal()
	}
	f.stream = Stream{}
	f.outages(s)
	f.overdueChecks(s.Presence, cfg)
	if len(s.Disagreements) > 0 {
		f.add(SettingsDiffer, Warning, "A worker's file differs from the stored settings",
			settings.Describe(s.Disagreements)).Count = int64(len(s.Disagreements))
	}
	for _, f.stream = range s.Streams {
		_, listed := cfg.Streams[f.stream.Stream]
		f.arrivals(s.Presence, !listed && cfg.SettingsVersion > 0)
		f.outsideRecord()
		f.losses()
		f.setAside()
		f.rollups()
		f.sealing()
		f.coldStorage()
	}
	f.otherAlerts(slices.DeleteFunc(slices.Clone(s.Firing), s.HasOutlived))
	f.receivers(s.Undelivered)
	slices.SortStableFunc(f.found, func(a, b Finding) int {
		return slices.Index(Verdicts, a.Verdict) - slices.Index(Verdicts, b.Verdict)
	})
	return f.found
}

// add returns the finding, so that the caller can set its figures.
func (f *finder) add(kind Kind, verdict Verdict, headline, text string) *Finding {
	f.found = append(f.found, Finding{
		Kind: kind, Stream: f.stream.Stream, Verdict: verdict, Headline: headline, Text: text,
	})
	return &f.found[len(f.found)-1]
}

// alertOf returns the stream's firing alert of a check, or nil.
func (f *finder) alertOf(check string) *alerts.Alert {
	for _, a := range f.stream.Alerts {
		if a.Check == check {
			return &a
		}
	}
	return nil
}

func (f *finder) imbalance() {
	s, text := f.stream, f.stream.Imbalance.Other
	switch {
	case s.Imbalance.Batches > 0:
		text = "The recount failed for " + counted(s.Imbalance.Batches, "batch") + "."
	case !s.Balanced:
	case f.Recount != nil && f.Recount.Stream == s.Stream && !f.Recount.Balanced:
		text = f.Recount.Discrepancies[0].Text
	default:
		return
	}
	f.add(Unbalanced, Bad, "The books do not balance", text).Count = s.Imbalance.Batches
}

func (f *finder) outages(s Status) {
	aboutTemporal := func(a alerts.Alert) bool { return a.Check == alert.Watchdog && a.Subject == "temporal" }
	if f.TemporalDown || slices.ContainsFunc(s.Alerts, aboutTemporal) {
		f.add(TemporalDown, Bad, "Temporal is down, so nothing is processed",
			"Temporal does not answer. Messages still land, and are processed when it is back.")
	}
	if s.WorkerWith("process") == nil {
		f.add(NoWorker, Bad, "No worker is processing messages",
			"No worker with the role process has reported in the last 30 seconds.")
	}
	if s.WorkerWith("intake") == nil && slices.ContainsFunc(s.Streams, func(s Stream) bool { return s.Connected != nil }) {
		f.add(NoIntake, Bad, "No worker is listening to the broker",
			"No worker with the role intake has reported in the last 30 seconds.")
	}
}

func (f *finder) overdueChecks(presence Presence, cfg *config.Config) {
	if overdue := presence.OverdueChecks(cfg); overdue != nil {
		f.add(ChecksOverdue, Unknown, "The checks have not run lately",
			"These checks are overdue, so trouble may go unnoticed: "+strings.Join(overdue, ", ")+".")
	}
}

// arrivals is about whether messages come, and whether they get through. No worker reads a stream that has left the
// stored settings.
func (f *finder) arrivals(presence Presence, hasLeft bool) {
	s := f.stream
	if !s.Configured && !s.Empty {
		text := "Messages have landed for this stream, but no worker has it in its config."
		if s.Stream == "" {
			text = "Messages have landed with an empty stream name. " +
				"Correct the writer, and set the stream of its rows in reckon.landing."
		}
		f.add(NotConfigured, Warning, notConfiguredHeadline, text).Since = s.WaitingSince
		return
	}
	// This cannot wait for other signs: a broker that keeps the session leaves no gap, and silence takes minutes.
	if s.Disconnected() && presence.WorkerWith("intake") != nil {
		f.add(Disconnected, Bad, disconnectedHeadline, "No worker is connected to this stream's broker: "+
			cmp.Or(s.Broker.Problem, "the command reckon doctor says why")+".").Since = s.Broker.HeardAt
	}
	// A worker of release 1.0 records no grants, so the worker must also report a problem.
	if s.Broker.LacksTopic && s.Broker.Problem != "" {
		f.add(TopicRefused, Bad, "The broker does not grant every topic", "The worker reports: "+s.Broker.Problem+".")
	}
	switch firing := f.alertOf(alert.Freshness); {
	case s.Empty && (!hasLeft || f.OnlyThese):
		f.add(NoMessages, Unknown, "No message has arrived yet", "Nothing has ever arrived on this stream.")
	case firing != nil && !firing.Silenced && !s.Disconnected() && !s.HasOutlived(*firing):
		f.add(Silent, Bad, "No data is arriving", firing.Text).Since = s.LastArrival
	case s.LastArrival != nil && s.SilentSince(*s.LastArrival):
		f.add(Silent, Warning, "The stream is silent",
			"Nothing has arrived for "+RoughDuration(s.Now.Sub(*s.LastArrival))+".").Since = s.LastArrival
	}
	text := "The oldest unprocessed message has waited " + RoughDuration(s.BacklogAge()) + "."
	if s.BacklogOverdue() {
		f.add(Backlog, Bad, "Messages are waiting too long", text).Since = s.WaitingSince
	} else if hasLeft && s.WaitingSince != nil {
		f.add(NotConfigured, Warning, notConfiguredHeadline,
			"This stream has left the config, so no worker reads its messages.").Since = s.WaitingSince
	} else if s.BacklogAge() > catchUpAfter {
		f.add(Backlog, Warning, "Reckon is catching up", text).Since = s.WaitingSince
	}
}

// losses is about what balanced books leave out.
func (f *finder) losses() {
	f.devices(DevicesDown, "down")
	f.devices(DevicesLate, "late")
	f.shortfalls()
	if lost := f.stream.InWindow.WrittenOff; lost > 0 {
		f.add(WrittenOff, Warning, "Some messages were lost",
			"An operator wrote off "+counted(lost, "message")+" that arrived "+f.Period+".").Count = lost
	}
	for _, gap := range f.stream.latestGap {
		text := counted(gap.Total, "gap") + " upstream " + f.Period + ". Latest: " + strings.ToLower(GapTitles[gap.Kind])
		if gap.Device != "" {
			text += " at " + gap.Device
		}
		if gap.Missing != nil {
			text += ", " + counted(*gap.Missing, "message") + " missing"
		}
		if text += "."; gap.EndedAt == nil && gap.Kind == "intake_down" {
			f.add(Gaps, Bad, disconnectedHeadline, cmp.Or(gap.Detail, text)).Count = gap.Total
		} else {
			f.add(Gaps, Warning, gapsHeadline, text).Count = gap.Total
		}
	}
}

func (f *finder) devices(kind Kind, state string) {
	count := f.stream.Devices[state]
	if count == 0 {
		return
	}
	headline, names, separator := countedAre(count, "device", state), "", ": "
	unnamed := count
	for _, device := range f.stream.worstDevices {
		if device.State == state {
			names, separator = names+separator+device.Device, ", "
			unnamed--
		}
	}
	if names != "" && unnamed > 0 {
		names += " and others"
	}
	f.add(kind, Warning, headline, headline+names+".").Count = count
}

// setAside is about what arrived but gave no fact, and about the alerts that people have silenced.
func (f *finder) setAside() {
	s := f.stream
	if open := s.OpenDeadLetters; open > 0 {
		f.add(DeadLetters, Warning, deadLettersHeadline, countedAre(open, "dead letter", "open.")).Count = open
	}
	inForce := slices.DeleteFunc(slices.Clone(s.Silences), func(x alerts.Silence) bool { return x.StartsAt.After(s.Now) })
	if len(inForce) > 0 {
		text := "Alerts for " + cmp.Or(inForce[0].Device, "the whole stream") + " are silenced: " + inForce[0].Reason
		if len(inForce) > 1 {
			text += fmt.Sprintf(" (and %d more)", len(inForce)-1)
		}
		f.add(AlertsSilenced, Warning, "Alerts are silenced", text).Count = int64(len(inForce))
	}
}

var alertHeadlines = map[string]string{
	alert.Device:      "Devices have fallen silent",
	alert.License:     "A licence needs attention",
	alert.DeadLetters: deadLettersHeadline,
	alert.Signals:     "A device keeps making new signals",
	alert.Coverage:    shortHeadline,
	alert.Gap:         gapsHeadline,
}

// otherAlerts adds the alerts that no finding stands for, so that the verdict is never good while their trouble lasts.
func (f *finder) otherAlerts(firing []alerts.Alert) {
	earlier := f.found
	for _, a := range firing {
		verdict := Warning
		if a.Severity == alert.Critical && !a.Silenced {
			verdict = Bad
		}
		standsFor := func(e Finding) bool { return e.Stream == a.Stream && (e.Verdict == Bad || e.Verdict == verdict) }
		if a.Check == alert.Settings &&
			slices.ContainsFunc(earlier, func(e Finding) bool { return e.Kind == SettingsDiffer }) {
			continue
		}
		if a.Stream == "" || !slices.ContainsFunc(earlier, standsFor) {
			added := f.add(AlertFiring, verdict, cmp.Or(alertHeadlines[a.Check], "An alert is firing"), a.Text)
			added.Stream, added.Since = a.Stream, &a.Since
		}
	}
}
