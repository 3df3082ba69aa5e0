// Package alert sends notices to webhooks, Slack, Teams and email.
//
// A notice may quote device names and payloads, so each form carries it as plain text only. A
// receiver's URL is a secret: no name, key or error of this package holds any part of it.
package alert

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// The checks.
const (
	Freshness      = "freshness"
	Device         = "device"
	License        = "license"
	DeadLetters    = "dead_letters"
	Reconciliation = "reconciliation"
	Backlog        = "backlog"
	Gap            = "gap"
	Watchdog       = "watchdog"
)

// The statuses and severities.
const (
	Firing   = "firing"
	Resolved = "resolved"

	Warning  = "warning"
	Critical = "critical"
)

// Notice is the start or the end of an alert. Its JSON is the body of Reckon's own webhook.
type Notice struct {
	Check    string    `json:"check"`
	Subject  string    `json:"subject"`
	Status   string    `json:"status"`
	Severity string    `json:"severity"`
	Text     string    `json:"text"`
	NextStep string    `json:"next_step"`
	Since    time.Time `json:"since"`
}

func (n Notice) title() string {
	state := n.Severity
	if n.Status == Resolved {
		state = Resolved
	}
	return fmt.Sprintf("[%s] Reckon %s: %s", strings.ToUpper(state), n.Check, cmp.Or(Line(n.Subject, 100), `""`))
}

// paragraphs is the notice for people, below its title.
func (n Notice) paragraphs() []string {
	const longest = 2800 // Slack refuses a block of more than 3,000 characters.
	return []string{Line(n.Text, longest), "Next: " + Line(n.NextStep, longest), "Since " + n.Since.Format("2006-01-02 15:04:05 MST")}
}

// Line makes outside text fit in a sentence: at most about limit characters, with whatever could
// break or reorder a line spelt out as an escape.
func Line(text string, limit int) string {
	var line strings.Builder
	length := 0
	for _, char := range text {
		if length >= limit {
			return line.String() + "…"
		}
		if unicode.In(char, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			escape := strings.Trim(strconv.QuoteRuneToASCII(char), "'")
			line.WriteString(escape)
			length += len(escape)
		} else {
			line.WriteRune(char)
			length++
		}
	}
	return line.String()
}
