package rename

import (
	"fmt"

	"github.com/dustin/go-humanize/english"
)

func counted[N int | int64](count N, noun string) string {
	return fmt.Sprint(count, " ", english.PluralWord(int(count), noun, ""))
}

// Sentences says what the plan will do.
func (p Plan) Sentences() []string {
	sentences := []string{"This renames the " + p.What() + ", and rewrites no facts."}
	if p.Merged {
		sentences = []string{"This merges the " + p.What() + ", and cannot be undone.",
			fmt.Sprintf("It removes the name %q, joins %s of signals, and rewrites %s. No fact is deleted.",
				p.Old, counted(p.Joined, "pair"), counted(p.Rewritten, "fact"))}
	}
	if p.Device == "" {
		sentences = append(sentences, fmt.Sprintf("Its %s, %s, %s and %s move with it.", counted(p.Signals, "signal"),
			counted(p.DeadLetters, "dead letter"), counted(p.Gaps, "gap"), counted(p.Silences, "silence")))
	}
	return append(sentences, p.WhereMessagesGo())
}

// WhereMessagesGo says what becomes of later messages.
func (p Plan) WhereMessagesGo() string {
	text := fmt.Sprintf("Messages and replays that went to %q go to %q.", p.Old, p.New)
	if p.Elsewhere != "" {
		text += fmt.Sprintf(" Those that themselves say %q still go to %q, since an earlier rename.", p.New, p.Elsewhere)
	}
	return text
}
