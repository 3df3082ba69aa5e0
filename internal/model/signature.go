package model

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Signature says who does something to the past, and why. It goes into every report on that time.
type Signature struct {
	By     string `json:"by"`
	Reason string `json:"reason"`
}

const longestReason = 1000

// Check says what is wrong with the reason, in a sentence for whoever typed it.
func (s Signature) Check() error {
	switch {
	case strings.TrimSpace(s.Reason) == "":
		return errors.New("the reason is empty; say why, for whoever reads the report later")
	case !IsText(s.By):
		return errors.New("the operator's name is not valid UTF-8 text; type it again")
	case !IsText(s.Reason):
		return errors.New("the reason is not valid UTF-8 text; type it again")
	case utf8.RuneCountInString(s.Reason) > longestReason:
		return fmt.Errorf("the reason is longer than %d characters; shorten it", longestReason)
	}
	return nil
}
