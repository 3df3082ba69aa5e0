package decode

import "testing"

func TestRecordsUnderOpenPaths(t *testing.T) {
	expectEach(t, everything(`records: "halls.{hall}.saws.{no}", device: "{hall}/{no}/{.site}", quality: q`),
		`{"site":"n","ts":1749999990,"halls":{"a":{"q":true,"ts":1749999995,"saws":[{"rpm":1},{"rpm":2,"ts":1749999999}]},`+
			`"b":{"site":"s","saws":{"x":[{"rpm":3,"q":false}]}},"c":{}}}`,
		"a/0/n|rpm=1@-5/good a/1/n|rpm=2@-1/good b/x/s|rpm=3@-10/bad",
		`{"site":"n","halls":{"a":{"saws":{"x":[]}}}}`, "!no_values", `{"site":"n","halls":{"a":1}}`, "!missing_field")
	expectEach(t, everything(`records: "{tag}", signal: "{tag}", sequence: head.no, skip: [debug]`),
		`{"a":1,"ts":1749999999,"head":{"no":4},"debug":{"x":1},"b":[2,3],"c":null}`, "a=1@-1 b=2@-1 b=3@-1 !empty_value",
		`{"time":42}`, "time=42~adjusted")
	expectEach(t, everything(`records: "{at}", time: "{at}"`),
		`{"1749999998":{"kg":1},"2025-06-15T15:06:39Z":{"kg":2},"soon":{"kg":3}}`, "kg=1@-2 kg=2@-1 !bad_timestamp")
}

func TestSeveralPathsToRecords(t *testing.T) {
	expectEach(t, everything(`records: [alarms, log.rows]`),
		`{"ts":1749999990,"log":{"ts":1749999999,"rows":[{"a":1}]},"alarms":{"b":2}}`, "b=2@-10 a=1@-1",
		`{"alarms":[],"log":{"rows":[{"a":1}]}}`, "a=1", `[{"alarms":[{"b":1}]},{"other":1}]`, "b=1 !missing_field",
		`{"alarms":[]}`, "!no_values")
	// One plain path looks only in the record and at the top, as it did in the first release.
	expectEach(t, everything(`records: log.rows`),
		`{"ts":1749999990,"log":{"ts":1749999999,"rows":[{"a":1}]}}`, "a=1@-10", `{"log":{"rows":{"a":1}}}`, "a=1")
}

func TestPathsThatOverlapStoreEachValueOnce(t *testing.T) {
	expectEach(t, everything(`records: ["*.log", east.log], value: v`),
		`{"east":{"log":[{"v":1}]},"west":{"log":[{"v":2}]}}`, "value=1 value=2")
	expectEach(t, everything(`records: [pump, pump.motor]`), `{"pump":{"bar":1,"motor":{"rpm":2}}}`, "bar=1 motor.rpm=2")
	expectEach(t, everything(`records: [pump.motor, pump]`), `{"pump":{"bar":1,"motor":{"rpm":2}}}`, "rpm=2 bar=1")
	expectEach(t, everything(`records: [pump, pump.motor], value: v`),
		`{"pump":{"v":1,"motor":{"v":2}}}`, "value=1 value=2")
}

func TestAKeyAsItIsWrittenWins(t *testing.T) {
	expectEach(t, everything(`records: "*"`), `{"*":[{"a":1}],"b":[{"a":2}]}`, "a=1", `{"b":[{"a":2}]}`, "a=2")
	expectEach(t, everything(`records: "x.{k}.r"`), `{"x":{"{k}":{"r":[{"a":1}]},"b":{"r":[{"a":2}]}}}`, "a=1")
	expectEach(t, everything(`time: "{at}"`), `{"{at}":1749999999,"a":1}`, "a=1@-1")
	expectEach(t, everything(`time: "*.ts"`),
		`{"*":{"ts":1749999999},"b":{"ts":7}}`, "b.ts=7@-1",
		`{"a":{"ts":1749999999,"v":1},"b":{"ts":1749999999,"v":2}}`, "a.v=1@-1 b.v=2@-1",
		`{"a":{"ts":1749999999,"v":1},"b":{"ts":1749999998,"v":2}}`, "!bad_timestamp")
	expectEach(t, everything(`require: ["*.v"]`), `{"a":{"v":1},"b":{"v":1}}`, "a.v=1 b.v=1")
}
