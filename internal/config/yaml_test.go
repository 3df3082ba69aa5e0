package config

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const clean = `streams:
  plant:
    routes:
      - topic: "a/#"
        ignore: "°C 😀"
`

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	want := mustParse(t, clean).Streams
	for name, text := range map[string]string{
		"BOM":              "\ufeff" + clean,
		"UTF-16":           utf16,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"no-break indents": strings.ReplaceAll(clean, "  ", "\u00a0\u00a0"),
		"document marks":   "---\n" + clean + "---\n",
		"JSON": "{\n\t\"streams\":{\"plant\":{\"routes\":[" +
			"{\"topic\":\"a\\/#\",\"ignore\":\"\\u00b0C \\ud83d\\ude00\"}]}}}",
		"merge keys": "x-a: &a {topic: b, ignore: °C 😀}\nx-b: &b {ignore: later}\n" +
			"streams: {plant: {routes: [{topic: 'a/#', <<: [*a, *b]}]}}",
		"anchor": "x-a: &a [{topic: 'a/#', ignore: °C 😀}]\nstreams: {plant: {routes: *a}}",
	} {
		assert.Equal(t, want, mustParse(t, text).Streams, name)
	}
}

// YAML libraries differ on these, so a change of library must not go unnoticed.
func TestSpellingsThatParsersDisagreeOn(t *testing.T) {
	for text, want := range map[string]string{
		inRoute("topic: a\n        ignore: b\tc"):                       "b\tc",
		inRoute("ignore: \"b\tc\"\n        topic: a"):                   "b\tc",
		inRoute("topic: a\n        ignore: \"b\"# Why."):                "b",
		inStream("routes: [{topic: a,\n  ignore: b}]"):                  "b",
		"---\n# Empty.\n---\n" + inRoute("topic: a\n        ignore: b"): "b",
	} {
		assert.Equal(t, want, mustParse(t, text).Streams["plant"].Routes[0].Ignore, text)
	}
	assertRefused(t, map[string]string{
		`temporal: {tls: {ca_file: "C:\Users\me\ca.pem"}}`: "line 1: inside double quotes a backslash",
		"streams: " + strings.Repeat("[", 20_000):          "exceeded max depth",
	})
}

func TestCommonMistakesAreNamed(t *testing.T) {
	assertRefused(t, map[string]string{
		"# nothing\n":           "the file is empty",
		clean + "---\n" + clean: "line 6: a second YAML document",
		"streams:\n\tplant: {}": "line 2: the line is indented with a tab",
		"streams: &a\n  <<: *a": "into itself",

		inRoute("ignore: \xb0C"):  "line 5: the text is not UTF-8",
		inRoute("topic: “a/#”"):   "line 5: streams.plant.routes.0.topic has typographic quotes",
		inRoute("topic: a\u00a0"): "line 5: streams.plant.routes.0.topic has a no-break space",
		inRoute("topic: #"): "line 5: streams.plant.routes.0.topic has no value; " +
			"give one, in quotes if it starts with #",

		inRoute("device: {line}"):        "line 5: streams.plant.routes.0.device must be one value",
		inRoute("device: {line}/{oven}"): "line 5: a value with {name} in it needs quotes",
		inRoute("name: b"):               `line 5: streams.plant.routes.0 has the key "name" twice, here and on line 4`,
		inRoute("ignore: Note: unused"):  "line 5: a value with a colon",

		inRoute("signals: {t: {scale: 0,1}}"):                         "write decimals with a point",
		inStream("mqtt: {topics: [#]}"):                               "line 3: an unquoted # starts a comment",
		inStream("mqtt:\n      topics:\n      - #"):                   "line 5: streams.plant.mqtt.topics.0 is empty",
		inStream("mqtt: {password: ${A}}"):                            "line 3: inside { } or [ ], a variable needs quotes",
		"schedules:\n  audit: */5 * * * *":                            "line 2: a value that starts with *",
		"temporal:\n  tls: {ca_file: \"C:\\certs\"}":                  "line 2: inside double quotes a backslash",
		"```yaml\n" + clean + "```":                                   "line 1: this is a Markdown fence",
		"database:\u00a0a=b\n# One.\n\n# Two.\n" + clean:              "line 1: a no-break space follows the colon",
		"database:\u00a0a=b\n" + clean:                                "line 1: a no-break space follows the colon",
		"streams:\n  a: {}\n b: {}\ndatabase: postgres://${A}:${B}@c": "line 3: this is not valid YAML",
		inRoute("topic: a\n       device: b\n        signal: c"):      "line 6: this is not valid YAML",
	})
}
