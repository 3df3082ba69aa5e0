package sink

import (
	"unicode/utf8"

	"reckon/internal/decode/fault"
	"reckon/internal/decode/tape"
	"reckon/internal/model"
)

// MaxNameBytes bounds the name of a device or a signal.
const MaxNameBytes = 1024

const maxReasonRunes = 499

// unnamedDevice stands for the empty topic, which MQTT forbids but the landing table takes.
const unnamedDevice = "(no topic)"

// storable returns a device that a dead letter can carry.
func (s *Sink) storable(device string) string {
	switch {
	case IsStorable(device):
		return device
	case IsStorable(s.topic):
		return s.topic
	case s.topic == "":
		return unnamedDevice
	}
	return model.Excerpt(s.topic, MaxNameBytes/4)
}

// IsStorable reports whether PostgreSQL takes this name for a device.
func IsStorable(device string) bool {
	return device != "" && len(device) <= MaxNameBytes && model.IsText(device)
}

// DeviceProblem says why a device's name cannot be stored, or returns nil.
func DeviceProblem(device string) *fault.Fault {
	switch {
	case len(device) > MaxNameBytes:
		return fault.New(model.TooLarge,
			"gave a device name of %d bytes; the limit is 1,024. Set the route's device to something shorter.", len(device))
	case !model.IsText(device):
		return fault.New(model.BadText, "gave the device name %s, which is not valid UTF-8 or holds a NUL. "+
			"If it uses another character set, set the route's encoding.", fault.Quote(device))
	}
	return nil
}

// SignalProblem says why a signal's name cannot be stored, or returns nil.
func SignalProblem(name []byte) *fault.Fault {
	switch {
	case len(name) > MaxNameBytes:
		return fault.New(model.TooLarge, "sent a value whose name, %s, has %d bytes; the limit is 1,024. "+
			"Shorten it, or list it under the route's skip.", fault.Quote(name), len(name))
	case !tape.IsTextBytes(name):
		return fault.New(model.BadText, "sent a value whose name, %s, is not valid UTF-8 or holds a NUL. "+
			"If it uses another character set, set the route's encoding.", fault.Quote(name))
	}
	return nil
}

// Shorten cuts the reason of a dead letter to the length that is stored.
func Shorten(reason string) string {
	if utf8.RuneCountInString(reason) <= maxReasonRunes {
		return reason
	}
	return string([]rune(reason)[:maxReasonRunes-1]) + "…"
}
