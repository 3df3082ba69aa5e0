package config

import (
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxSuspects bounds how often a broken file is parsed again.
const maxSuspects = 10

var errorLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// slips are the usual causes of a syntax error, which the parser's own words do not reveal.
var slips = []struct {
	line    *regexp.Regexp
	problem string
}{
	{regexp.MustCompile("^ *```"), "this is a Markdown fence; remove it and the one that closes it"},
	{regexp.MustCompile(`:\x{a0}`), "a no-break space follows the colon; type an ordinary one"},
	{regexp.MustCompile(`^ *\t\s*\S`), "the line is indented with a tab, which YAML forbids; indent with spaces"},
	{regexp.MustCompile(`(:|-|\[|,)\s*[“”„‘’]`), `the line has typographic quotes; use straight ones (")`},
	{regexp.MustCompile(`^[^"']*[{\[][^"']*\$\{`), `inside { } or [ ], a variable needs quotes, as in "${NAME}"`},
	{regexp.MustCompile(`^[^"']*(\[\s*|,\s+|:\s+)#\s*[\]},]`), `an unquoted # starts a comment; write "#"`},
	{regexp.MustCompile(`^[^"']*(:\s+\{[\w.]+\}[^\s,}]|[{\[][^"']*/\{[\w.]+\})`), `a value with {name} in it needs quotes, as in "{line}/{oven}"`},
	{regexp.MustCompile(`^[^"']*:\s+(\*[\s/]|[@%` + "`" + `])`), `a value that starts with *, @ or % needs quotes, as in "*/5 * * * *"`},
	{regexp.MustCompile(`:\s+"[^"]*\\[^"\\/ntu]`), `inside double quotes a backslash starts an escape; use single quotes, as in 'C:\certs\ca.pem'`},
	{regexp.MustCompile(`:\s+"\{"`), `JSON needs single quotes around it, as in '{"temp":21.5}'`},
	{regexp.MustCompile(`^[\s-]*\w+:\s+[^\s"'{\[#&|>][^#]*:\s`), `a value with a colon and a space in it needs quotes`},
	{regexp.MustCompile(`^\s*\w+:[^\s/]`), "the colon after a key needs a space after it"},
	{regexp.MustCompile(`^\s*(//|/\*)`), "a comment starts with #"},
}

// syntaxError never quotes the file: a broken line may hold a password.
func syntaxError(name, text string, err error) error {
	lines := strings.Split(text, "\n")
	complaint := errorLine.ReplaceAllString(err.Error(), "")
	if anchor, ok := strings.CutPrefix(complaint, "unknown anchor '"); ok {
		anchor, _, _ = strings.Cut(anchor, "'")
		at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "*"+anchor) })
		return &Error{name, at + 1, "a value that starts with * refers to an anchor, and there is none of that name above; put the value in quotes, or define the anchor"}
	}
	reported := 1
	if match := errorLine.FindStringSubmatch(err.Error()); match != nil && match[1] != "" {
		reported, _ = strconv.Atoi(match[1])
	}
	// The parser often names the line on which the enclosing block starts, or the one after the slip.
	for i, suspects := settingBefore(lines, reported), 0; i < len(lines) && suspects < maxSuspects; i++ {
		if problem := slipIn(lines[i]); problem != "" {
			if suspects++; isAtFault(lines, i, err) {
				return &Error{name, i + 1, problem}
			}
		}
	}
	return &Error{name, firstFailing(lines, err, reported), "this is not valid YAML (" + complaint + "); check the indentation, quotes and brackets here and just above"}
}

// settingBefore returns the index of the last line before this line number that is no comment or blank.
func settingBefore(lines []string, number int) int {
	for i := min(number-2, len(lines)-1); i > 0; i-- {
		if text := strings.TrimSpace(lines[i]); text != "" && text[0] != '#' {
			return i
		}
	}
	return 0
}

// firstFailing returns the number of the line with which the file starts to fail in this way.
func firstFailing(lines []string, failure error, otherwise int) int {
	i := sort.Search(len(lines), func(i int) bool { return failsLike(lines[:i+1], failure) })
	if i == len(lines) {
		return otherwise
	}
	return i + 1
}

func failsLike(lines []string, failure error) bool {
	err := yaml.Unmarshal([]byte(strings.Join(lines, "\n")), new(yaml.Node))
	return err != nil && err.Error() == failure.Error()
}

func slipIn(line string) string {
	for _, slip := range slips {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") && slip.line.MatchString(line) {
			return slip.problem
		}
	}
	return ""
}

// isAtFault tells a slip from a sound line that only looks like one: it fails alone, or the file fails
// differently without it.
func isAtFault(lines []string, i int, failure error) bool {
	if yaml.Unmarshal([]byte(lines[i]), new(yaml.Node)) != nil {
		return true
	}
	without := slices.Clone(lines)
	without[i] = ""
	return !failsLike(without, failure)
}
