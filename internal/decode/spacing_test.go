package decode

import "testing"

func TestSpacing(t *testing.T) {
	expectEach(t, everything(`records: [x, y], spacing: 250ms`),
		`{"ts":1749999990,"x":[1,null,3],"y":[4,5]}`, "value=1@-10 value=3@-9.5 value=4@-10 value=5@-9.75 !empty_value",
		`{"x":[{"ts":1749999990,"a":1},{"a":2},{"ts":1749999995,"a":3},{"a":4}]}`, "a=1@-10 a=2@-9.75 a=3@-5 a=4@-4.75",
		`{"x":[1,2]}`, "value=1 value=2@0.25")
	expectEach(t, everything(`records: "g.*", spacing: 1500ns`),
		`{"ts":1750000000,"g":[1,2,3]}`, "value=1@0 value=2@1e-06 value=3@3e-06")
	expectEach(t, everything(`spacing: 1s`), `[1,2]`, "value=1 value=2@1",
		`{"ts":1749999990,"a":1}{"a":2}`, "a=1@-10 a=2@-9")
	expectEach(t, everything(`format: csv, columns: [a], spacing: 1s`),
		"1\n2,2\n3", "a=1 a=3@2 !invalid_payload", "4\n5", "a=4 a=5@1")
}

func TestSpacingCountsFromARecordsOwnTime(t *testing.T) {
	for _, time := range []string{`time: ""`, `time: ts`, `time: "{.ts}"`} {
		expectEach(t, everything(`records: r, value: v, spacing: 1s, `+time),
			`{"ts":1749999900,"r":[{"v":1},{"v":2,"ts":1749999990},{"v":3}]}`, "value=1@-100 value=2@-10 value=3@-9",
			`{"r":[{"ts":1749999980},{"v":2,"ts":1749999990}]}`, "value=2@-10 !missing_field",
			`{"ts":1749999900,"r":[{},{"v":2}]}`, "value=2@-99 !missing_field")
	}
}
