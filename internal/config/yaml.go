package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"reckon/internal/textfile"
)

const maxFileSize = 16 << 20

var (
	lineEnds        = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	pastedIndention = regexp.MustCompile(`(?m)^[ \x{a0}]*\x{a0}`)
	jsonEscape      = regexp.MustCompile(`\\u[dD][89abAB]..\\u....|\\.`)
	errorLine       = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
)

// parseYAML returns the top node of the file's one document.
func parseYAML(name string, data []byte) (*yaml.Node, error) {
	text, err := plainText(name, data)
	if err != nil {
		return nil, err
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, &Error{File: name, Problem: "the file is empty; add streams, or remove it and run `reckon init`"}
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxError(name, text, err)
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case root != nil:
			return nil, &Error{name, document.Line, "a second YAML document starts here; remove the --- line and join the two"}
		default:
			root = document.Content[0]
		}
	}
}

// plainText undoes what editors do to a file, keeping its line numbers.
func plainText(name string, data []byte) (string, error) {
	source, err := textfile.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(source, maxFileSize+1))
	}
	if err != nil {
		return "", &Error{File: name, Problem: err.Error()}
	}
	if len(data) > maxFileSize {
		return "", &Error{File: name, Problem: "the file is above 16 MiB, which is too large for a config; check --config"}
	}
	text := lineEnds.Replace(strings.TrimRight(string(data), "\x00\x1a"))
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) {
			return "", &Error{name, i + 1, "the text is not UTF-8 (it may be Windows-1252, or \"ANSI\"); save the file as UTF-8"}
		}
	}
	if json.Valid([]byte(text)) {
		return jsonEscape.ReplaceAllStringFunc(strings.ReplaceAll(text, "\t", " "), yamlEscape), nil
	}
	return pastedIndention.ReplaceAllStringFunc(text, func(indent string) string {
		return strings.ReplaceAll(indent, "\u00a0", " ")
	}), nil
}

// yamlEscape rewrites the JSON escapes that YAML lacks: \/ and surrogate pairs.
func yamlEscape(escape string) string {
	var char string
	if (escape == `\/` || len(escape) > 2) && json.Unmarshal([]byte(`"`+escape+`"`), &char) == nil && char != "\ufffd" {
		return char
	}
	return escape
}

// slips are the usual causes of a syntax error, which the parser's own words do not reveal.
var slips = []struct {
	line    *regexp.Regexp
	problem string
}{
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
	for i := max(reported-2, 0); i < len(lines); i++ {
		for _, slip := range slips {
			if !strings.HasPrefix(strings.TrimSpace(lines[i]), "#") && slip.line.MatchString(lines[i]) {
				return &Error{name, i + 1, slip.problem}
			}
		}
	}
	return &Error{name, reported, "this is not valid YAML (" + complaint + "); check the indentation, quotes and brackets here and just below"}
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }
