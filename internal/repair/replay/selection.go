package replay

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"reckon/internal/decode/topic"
	"reckon/internal/model"
	"reckon/internal/store/pg"
	"reckon/internal/text/shell"
)

// CheckSelection's errors name flags. Other front ends tell these apart, and word them in their own way.
var (
	ErrNothingSelected = errors.New(
		"say what to replay: --from and --to, --from-seq and --to-seq, --topic, --dead-letters, or --all")
	ErrEmptyRange = errors.New("a range includes its start and excludes its end")
)

// TopicError means that a selection's topic is not an MQTT filter.
type TopicError struct{ Cause error }

func (e TopicError) Error() string { return "--topic is not an MQTT filter: " + e.Cause.Error() }

// CheckSelection says in a sentence what is wrong with the selection.
func CheckSelection(s model.Selection) error {
	switch {
	case s == model.Selection{Partial: s.Partial}:
		return ErrNothingSelected
	case !s.From.IsZero() && !s.To.IsZero() && !s.From.Before(s.To):
		return errors.New("--from is not before --to; a range includes its start and excludes its end")
	case s.FromSeq != nil && *s.FromSeq < 0, s.ToSeq != nil && *s.ToSeq < 0:
		return errors.New("a seq cannot be negative; a stream's first message has seq 0")
	case s.FromSeq != nil && s.ToSeq != nil && *s.FromSeq >= *s.ToSeq:
		return fmt.Errorf("--from-seq %d is not below --to-seq %d; %w", *s.FromSeq, *s.ToSeq, ErrEmptyRange)
	case !pg.IsText(s.Device) || !pg.IsText(s.Code):
		return errors.New("--device or --code is not valid text; write it as `reckon dead-letters` shows it")
	case s.Topic != "":
		if err := topic.ValidateFilter(s.Topic); err != nil {
			return TopicError{err}
		}
	}
	return nil
}

// Flags returns the flags of `reckon replay` that mean this selection, quoted for a shell.
func Flags(s model.Selection) string {
	var words []string
	for _, flag := range []struct{ name, value string }{
		{"from", instant(s.From)}, {"to", instant(s.To)}, {"from-seq", number(s.FromSeq)}, {"to-seq", number(s.ToSeq)},
		{"topic", s.Topic}, {"device", s.Device}, {"code", s.Code},
	} {
		if flag.value != "" {
			words = append(words, "--"+flag.name, flag.value)
		}
	}
	for _, flag := range []struct {
		name string
		set  bool
	}{{"dead-letters", s.DeadLetters}, {"dismissed", s.Dismissed}, {"all", s.All}, {"partial", s.Partial}} {
		if flag.set {
			words = append(words, "--"+flag.name)
		}
	}
	return shell.Join(words...)
}

func instant(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}

func number(n *int64) string {
	if n == nil {
		return ""
	}
	return strconv.FormatInt(*n, 10)
}
