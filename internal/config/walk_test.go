package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestWrongKeysAndValuesGiveTheLineAndTheFix(t *testing.T) {
	assertRefused(t, map[string]string{
		inStream("retension: {}"): `reckon.yaml, line 3: streams.plant has an unknown key "retension"; ` +
			`did you mean "retention"?`,

		inStream("client_id: a"):         "it belongs under mqtt",
		"routes: []":                     "it belongs in an entry of streams",
		inStream("batch: {colour: red}"): "use interval, max_messages or max_bytes",
		inStream("batch: {interval: 5}"): `line 3: streams.plant.batch.interval cannot be "5"; ` +
			`write a length of time with its unit`,

		inStream("batch: {interval: off}"):              "write a length of time",
		inStream("batch: {max_messages: 1.5}"):          "write a whole number",
		inStream("retention: {archive: 0d}"):            "above zero, or off",
		inStream("timestamping: {mode: client_prefer}"): `did you mean "client-prefer"?`,
		inStream("timestamping: {uncapped: maybe}"):     "write true or false",
		inStream("fact_time: {earliest: 1.2.2020}"):     "write a date such as",
		inStream("routes: {topic: a}"):                  "must be a list",
		inRoute("signals: {t: {max: .inf}}"):            "line 5: streams.plant.routes.0.signals.t.max cannot be",
		inRoute("signals: {t: {map: {FAULT: null}}}"):   "signals.t.map.FAULT has no number",
		inRoute("ignore: false"):                        "is not a switch",
		"streams: [plant]":                              "streams must hold settings",
		"\ntimezone: Berlin":                            "line 2: timezone is \"Berlin\", which is no known zone",
	})
}

func TestAnchorsCannotMultiplyWithoutBound(t *testing.T) {
	text := "x-0: &a0 {}\n"
	for i := 1; i <= 12; i++ {
		text += fmt.Sprintf("x-%d: &a%d {<<: [%s]}\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10))
	}
	assertRefused(t, map[string]string{text + "streams: *a12": "once its anchors are expanded"})
}
