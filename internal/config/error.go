package config

import (
	"fmt"
	"slices"
	"strings"
)

// Error is a fault in a config file. Its text never holds a secret or a value from the environment.
type Error struct {
	File string
	// Line is 0 where the fault has no place in the file.
	Line int
	// Problem names the setting, the cause and the fix.
	Problem string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Problem
	}
	return fmt.Sprintf("%s, line %d: %s", e.File, e.Line, e.Problem)
}

// path leads from the top of the file to a setting, by keys and list indexes.
type path []string

func (p path) to(steps ...string) path { return slices.Concat(p, steps) }

func (p path) key() string {
	if len(p) == 0 {
		return ""
	}
	return p[len(p)-1]
}

func (p path) String() string {
	if len(p) == 0 {
		return "the file"
	}
	return strings.Join(p, ".")
}

// lines records where each setting was written.
type lines map[string]int

func (l lines) set(at path, line int) { l[strings.Join(at, "\x00")] = line }

func (l lines) has(at ...string) bool { return l[strings.Join(at, "\x00")] != 0 }

// Sets reports whether the file names a setting, even with a variable that is not set here.
func (c *Config) Sets(at ...string) bool { return c.lines.has(at...) }

// Line returns the line of a setting, such as streams, plant, routes, 2, or else that of the nearest
// setting around it. It is 0 if the file has none of them.
func (c *Config) Line(at ...string) int {
	for ; len(at) > 0; at = at[:len(at)-1] {
		if line := c.lines[strings.Join(at, "\x00")]; line != 0 {
			return line
		}
	}
	return 0
}

// fault reports a setting. The formatted text continues a sentence that starts with its name.
func (c *Config) fault(at path, format string, args ...any) error {
	return &Error{File: c.File, Line: c.Line(at...), Problem: at.String() + " " + fmt.Sprintf(format, args...)}
}
