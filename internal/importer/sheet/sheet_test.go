package sheet

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"reckon/internal/model"
)

// converted is a file's rows as UTC times and payloads.
type converted struct {
	*Table
	times, payloads, texts []string
}

func convert(file string, o Options) (c converted, err error) {
	o.Topic = "plant/a"
	if c.Table, err = Open(func(string) io.Reader { return strings.NewReader(file) }, o); err != nil {
		return c, err
	}
	err = c.Each("", func(m *model.Message, _ int) error {
		c.times = append(c.times, time.UnixMilli(m.ClientTS).UTC().Format("2006-01-02 15:04:05.999"))
		c.payloads, c.texts = append(c.payloads, string(m.Payload)), append(c.texts, m.SourceText)
		return nil
	})
	return c, err
}

type attempt struct {
	file    string
	options Options
}

func TestOneTableSavedInManyWays(t *testing.T) {
	const (
		names  = "time,Größe,flow\n"
		first  = "2026-03-02 10:00:00,21.5,1200\n"
		rows   = first + "2026-03-13 14:30:00,-3.25,7\n"
		german = "Datum;Uhrzeit;Größe;flow\r\n02.03.2026;10:00:00;21,5;1.200\r\n13.03.2026;14:30:00;-3,25;7\r\n"
	)
	western, _ := charmap.Windows1252.NewEncoder().String(german)
	dos, _ := charmap.CodePage850.NewEncoder().String(german)
	tabbed := strings.ReplaceAll(german, ";", "\t")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(tabbed)
	for name, a := range map[string]attempt{
		"plain":            {file: names + rows},
		"German":           {file: german},
		"Windows-1252":     {file: western},
		"a DOS code page":  {dos, Options{Encoding: "cp850"}},
		"UTF-16 with tabs": {file: utf16},
		"UTF-16 by a name": {utf16, Options{Encoding: "unicode"}},
		"latin-1":          {western, Options{Encoding: "latin-1"}},
		"a rare sep=":      {file: "sep=¦\n" + strings.ReplaceAll(german, ";", "¦")},
		"sep=":             {file: "\ufeffsep=;\n" + german},
		"a title": {file: "\"Oven\" 7, daily log\n\nExported,2026-03-14 08:00:00\nDate,14.03.2026,\nInterval,60,5\n" +
			names + rows},
		"a title, by flag": {"\"unclosed\n" + names + rows, Options{HeaderRow: 2}},
		"group names":      {file: ",Oven 7,\n" + names + rows},
		"units":            {file: names + ",°C,l/min\n" + rows},
		"units of time":    {file: names + "yyyy-mm-dd hh:mm,[mm],m3\n" + rows},
		"a data logger": {file: "TOA5,Station,CR1000,4711,Std.32,CPU:x.CR1,99,Table1\n" +
			"TIMESTAMP,Größe,flow\nTS,Deg C,RN\n,Avg,Smp\n" + rows},
		"a second header":  {file: names + first + "\n,,\n" + names + "2026-03-13 14:30:00,-3.25,7"},
		"trailing commas":  {file: strings.ReplaceAll(names+rows, "\n", ",\n")},
		"trailing in rows": {file: names + strings.ReplaceAll(rows, "\n", ",\n")},
		"an unnamed time":  {file: ",Größe,flow\n" + rows},
		"no header":        {rows, Options{Columns: []string{"at", "Größe", "flow"}}},
		"totals":           {names + rows + "Total,\"18.25", Options{LastLine: 3}},
		"American":         {file: "Größe,Date,Time,flow\n21.5,3/2/2026,10:00 AM,\"1,200\"\n-3.25,3/13/2026,2:30 PM,7\n"},
		"two-digit years":  {file: names + "02/03/26 10:00,21.5,1200\n13/03/26 14:30,-3.25,7\n"},
		"year first":       {names + "26-03-02 10:00,21.5,1200\n26-03-13 14:30,-3.25,7\n", Options{DateOrder: "ymd"}},
		"serial dates":     {file: "Zeit;Größe;flow\n46083,4166666667;21,5;1200\n46094,6041666667;-3,25;7\n"},
		"serial, apart":    {file: "Date,Time,Größe,flow\n46083,0.416666667,21.5,1200\n46094,0.604166667,-3.25,7\n"},
		"midnight dates": {
			file: "Date|Time|Größe|flow\n2026-03-02 00:00:00|10:00|21.5|1200\n2026-03-13 00:00:00|14:30|-3.25|7\n",
		},
		"epochs": {
			"ts,Größe,flow\n1772445600000,21.5,1200\n1773412200000,-3.25,7\n", Options{Timezone: "Asia/Tokyo"},
		},
		"a layout": {
			"at,Größe,flow\n2026.061 10h00,21.5,1200\n2026.072 14h30,-3.25,7\n",
			Options{TimeColumn: "1", TimeFormat: "%Y.%j %Hh%M"},
		},
		"a zone": {
			names + "2026-03-02 05:00,21.5,1200\n2026-03-13 10:30 EDT,-3.25,7\n", Options{Timezone: "America/New_York"},
		},
		"a spaced offset":  {file: "Time (UTC + 1),Größe,flow\n2026-03-02 11:00,21.5,1200\n2026-03-13 15:30,-3.25,7\n"},
		"a typeset minus":  {file: "Time (UTC−05:00),Größe,flow\n2026-03-02 05:00,21.5,1200\n2026-03-13 09:30,-3.25,7\n"},
		"a zone as a unit": {file: names + "UTC+1h,mm,l/min\n2026-03-02 11:00,21.5,1200\n2026-03-13 15:30,-3.25,7\n"},
		"the date's zone":  {file: "Date (GMT+1),Time,Größe,flow\n2026-03-02,11:00,21.5,1200\n2026-03-13,15:30,-3.25,7\n"},
		"AM and PM apart": {
			file: "Date,Time,AM/PM,Größe,flow\n3/2/2026,10:00:00,AM,21.5,1200\n3/13/2026,2:30:00,PM,-3.25,7\n",
		},
		"padded signs": {file: names + "2026-03-02 10:00,+ 21.5,+1200\n2026-03-13 14:30,-  3.25,+   7\n"},
		"Oracle": {
			file: names + "02-MAR-26 10.00.00.000000000 AM,21.5,1200\n13-MAR-26 02.30.00.000000000 PM,-3.25,7\n",
		},
		"a header's zone": {
			file: "\"Date Time, GMT+01:00\",Größe,flow\n2026-03-02 11:00,21.5,1200\n2026-03-13 15:30,-3.25,7\n",
		},
	} {
		c, err := convert(a.file, a.options)
		if err != nil || !slices.Equal(c.times, []string{"2026-03-02 10:00:00", "2026-03-13 14:30:00"}) ||
			!slices.Equal(c.payloads, []string{`{"Größe":21.5,"flow":1200}`, `{"Größe":-3.25,"flow":7}`}) {
			t.Errorf("%s: got %q, %s (%v)", name, c.times, c.payloads, err)
		}
	}
}

func TestCellsBecomeWhatTheyMean(t *testing.T) {
	for _, c := range []struct {
		names   string
		rows    []string
		options Options
		want    string
		warning string
	}{
		{names: "id,on", rows: []string{"007,TRUE", "120,false"}, want: `{"id":"007","on":true} {"id":"120","on":false}`},
		{
			names: "a,b", rows: []string{",n/a", "1,2", "3,"}, want: `{"b":"n/a"} {"a":1,"b":2} {"a":3}`,
			warning: `"n/a" on line 2`,
		},
		{
			names: "a", rows: []string{"n/a", "1", "2", "3"}, want: `{"a":"n/a"} {"a":1} {"a":2} {"a":3}`,
			warning: "null_values",
		},
		{names: "a,b", rows: []string{",", "1,2"}, want: `{} {"a":1,"b":2}`, warning: "nothing but its time"},
		{names: "a,b", rows: []string{"(12),(1)", "5,see"}, want: `{"a":-12,"b":"(1)"} {"a":5,"b":"see"}`},
		{names: "a", rows: []string{"1.234"}, want: `{"a":1.234}`},
		{names: "state", rows: []string{"\"a \"\"b\"\"\n<c>\""}, want: `{"state":"a \"b\"\n<c>"}`},
		{names: "1,2", rows: []string{"5,6", "7,8"}, want: `{"1":5,"2":6} {"1":7,"2":8}`},
		{names: "a,v", rows: []string{"5,6"}, want: `{"a":5,"v":6}`},
		{
			names: "x,x,,x_2", rows: []string{"1,2,3,4"}, want: `{"x":1,"x_3":2,"column_4":3,"x_2":4}`,
			warning: "an earlier column",
		},
		{
			names: "Time,ts", rows: []string{"12.5,3"}, want: `{"Time_value":12.5,"ts_value":3}`,
			warning: "taken for the row's time",
		},
		{names: "due,a", rows: []string{"2027-01-01 10:00,1"}, want: `{"due":"2027-01-01 10:00","a":1}`},
		{names: "a,b", rows: []string{"1,2", "3"}, options: Options{ShortRows: true}, want: `{"a":1,"b":2} {"a":3}`},
		{
			names: "a,b", rows: []string{`"1,5",2.5`, "1.000,2.125"}, options: Options{Decimal: []string{","}},
			want: `{"a":1.5,"b":"2.5"} {"a":1000,"b":"2.125"}`, warning: "the other decimal mark",
		},
	} {
		file := "timestamp," + c.names + "\n2026-03-02 10:00," + strings.Join(c.rows, "\n2026-03-02 10:00,")
		got, err := convert(file, c.options)
		if err != nil || strings.Join(got.payloads, " ") != c.want ||
			!strings.Contains(strings.Join(got.Warnings, "\n"), c.warning) {
			t.Errorf("%q: got %s, %+v (%v)", file, got.payloads, got.Table, err)
		}
	}
}

func TestEvidenceFarDownTheFileCounts(t *testing.T) {
	file := "time;a;b\n" + strings.Repeat("03/02/2026 10:00;1.234;\n", 2*sampleRows) + "03/13/2026 10:00;1,5;Gr\xf6\xdfe\n"
	c, err := convert(file, Options{})
	if err != nil || c.times[0] != "2026-03-02 10:00:00" || c.payloads[0] != `{"a":1234}` ||
		c.Encoding != "windows-1252" || c.EmptyCells != 2*sampleRows {
		t.Errorf("got %+v (%v)", c.Table, err)
	}
}

func TestAGuessOfWindows1252IsSaidWithAnExample(t *testing.T) {
	const row = "2026-03-02 10:00;"
	for _, c := range []struct{ file, encoding, want string }{
		{file: "S\xfcd\ntime;Gr\xf6\xdfe\n" + row + "1", want: `Windows-1252, which gives "Größe"`},
		{file: "time;state\n" + row + "on\n" + row + "gest\xf6rt", want: `Windows-1252, which gives "gestört"`},
		{file: "time;Gr\xf6\xdfe\n" + row + "1", encoding: "windows-1252"},
		{file: "time;Größe\n" + row + "1"},
	} {
		got, err := convert(c.file, Options{Timezone: "UTC", Encoding: c.encoding})
		if err != nil {
			t.Fatal(err)
		}
		said := strings.Join(got.Warnings, "\n")
		if !strings.Contains(said, c.want) || strings.Contains(said, "--encoding") != (c.want != "") {
			t.Errorf("%q: got the warnings %q, want %q", c.file, said, c.want)
		}
	}
}

func TestANumberOfATimesLengthIsNotTheTime(t *testing.T) {
	c, err := convert("VarName;TimeString;VarValue;Time_ms\nTemp;02.03.2026 10:00:00;21,5;46083416666,6667\n", Options{})
	if err != nil || !slices.Equal(c.times, []string{"2026-03-02 10:00:00"}) {
		t.Errorf("got %q (%v)", c.times, err)
	}
}

func TestATitleThatMentionsTimeIsNotTheHeader(t *testing.T) {
	c, err := convert("Time zone,local,\nTime,pH,rpm\n2026-03-02 10:00,7,900\n", Options{})
	if err != nil || !slices.Equal(c.payloads, []string{`{"pH":7,"rpm":900}`}) {
		t.Errorf("got %s (%v)", c.payloads, err)
	}
}

func TestWhatIsAssumedAboutTimesIsSaid(t *testing.T) {
	for file, want := range map[string]string{
		"time;a\n02.03.2026 10:00;1\n03.03.2026 10:00;1": "with the day first",
		"time;a\n02.03.2026 10:00;1\n13.03.2026 10:00;1": "",
		"time;Millitm;a\n2026-03-02 10:00:00;250;1":      "not added to the time",
	} {
		c, err := convert(file, Options{Timezone: "UTC"})
		if err != nil || (want == "") != (len(c.Warnings) == 0) || !strings.Contains(strings.Join(c.Warnings, "\n"), want) {
			t.Errorf("%q: got %+v (%v), want a warning with %q", file, c.Table, err, want)
		}
	}
}

func TestAnotherTableAboveIsReported(t *testing.T) {
	c, err := convert("a,time\n1,2026-03-01 10:00\ntime,b\n2026-03-02 10:00,2\n2026-03-02 10:01,3\n",
		Options{Timezone: "UTC"})
	if err != nil || len(c.times) != 2 || len(c.Warnings) != 1 || !strings.Contains(c.Warnings[0], "--last-line 2") {
		t.Errorf("got %q, %+v (%v)", c.times, c.Table, err)
	}
}

func TestWhatCannotBeToldIsRefused(t *testing.T) {
	const start = "time,a\n2026-03-02 10:00,1\n"
	for _, c := range []struct {
		attempt
		want []string
	}{
		{
			attempt{file: "time,a\n01/01/2026 10:00,1\n01/02/2026 10:00,1"},
			[]string{"line 3", "01/02/2026", "--date-order dmy"},
		},
		{attempt{file: "time,a\n26-03-02 10:00,1\n26-03-13 10:00,1"}, []string{"--date-order ymd"}},
		{attempt{file: "time,a\n03.01.2026 10:00,1\n03.02.2026 10:00,1"}, []string{"line 2", "--date-order mdy"}},
		{attempt{file: "time,a\n26.03.01 10:00,1\n26.03.02 10:00,1"}, []string{"line 2", "--date-order ymd"}},
		{attempt{file: "time (GMT+5.5),a\n2026-03-02 10:00,1"}, []string{"line 1", "GMT+5.5", "--timezone"}},
		{attempt{file: "time,a\n13/02/2026,1\n02/14/2026,1"}, []string{"line 3", "line 2", "not all in one order"}},
		{attempt{"time,a\n13/02/2026,1", Options{DateOrder: "mdy"}}, []string{"line 2", "--date-order"}},
		{attempt{file: "time;a\n2026-03-02 10:00;1.234"}, []string{"line 2", "--decimal"}},
		{attempt{file: start + "2026-03-02 10:01,\"1,234\""}, []string{"line 3", "--decimal"}},
		{attempt{file: "time;a\n2026-03-02 10:00;1,5\n2026-03-02 10:01;2.5"}, []string{"line 3", "--decimal"}},
		{attempt{file: start + "2026-03-02 10:01,21,5"}, []string{"line 3", "3 cells"}},
		{attempt{file: start + "2026-03-02 10:01"}, []string{"line 3", "--short-rows"}},
		{attempt{file: start + "Total,1"}, []string{"line 3", "--last-line 2"}},
		{attempt{file: start + ",1\n2026-03-02 10:01,2"}, []string{"line 3", "no time"}},
		{attempt{file: "time,a\n2026-13-45 10:00,1\n2026-03-02 10:00,1"}, []string{"line 2", "2026-13-45"}},
		{attempt{file: "when,a\n2026-13-45 10:00,1\n2026-03-02 10:00,1"}, []string{"line 2", "2026-13-45"}},
		{attempt{file: "when,a\n2026-03-02 09:00,1\noops,x\n2026-03-02 10:00,1"}, []string{"line 3", "oops"}},
		{
			attempt{file: "time,a,b\n2026-03-02 09:00,n/a,\noops,x,y\n2026-03-02 10:00,1,2\n2026-03-02 10:01,1,2"},
			[]string{"line 3", "oops"},
		},
		{attempt{file: "time,state\noops,running\n2026-03-02 10:00,idle"}, []string{"line 2", "--first-line 3"}},
		{attempt{file: "time,a\n\"2026-03-02\" 09:00,1\n2026-03-02 10:00,1"}, []string{"line 2", "quote"}},
		{attempt{file: "time,a\n1.77245E+12,1"}, []string{"line 2", "lost digits"}},
		{attempt{file: "time,a\n0,1\n60,2"}, []string{"line 2", "--time-format"}},
		{attempt{file: "time,a\n1969-12-31 10:00,1"}, []string{"line 2", "before 1970"}},
		{attempt{file: "time,a\n10:00,1"}, []string{"--date-column"}},
		{attempt{file: "date,time,a\n2026-03-02,1005,1"}, []string{"--time-column"}},
		{attempt{file: "start,end,a\n2026-03-02 10:00,2026-03-02 11:00,1"}, []string{`"start"`, `"end"`, "--time-column"}},
		{attempt{file: "a,b\n1,2"}, []string{"--time-column"}},
		{attempt{start, Options{TimeColumn: "tmie"}}, []string{`"tmie" is not a column`, `did you mean "time"`}},
		{attempt{file: "2026-03-02 10:00,1\n2026-03-02 10:01,2"}, []string{"line 1", "--columns"}},
		{attempt{file: "time~a\n2026-03-02T10:00~1"}, []string{"--separator"}},
		{attempt{file: "time,a\n"}, []string{"no rows"}},
		{attempt{start + "2026-03-29 02:30,1", Options{Timezone: "Europe/Zurich"}}, []string{"line 3", "skip", "--timezone"}},
		{attempt{file: start + "2026-03-02 11:00 CET,1"}, []string{"line 3", "--timezone"}},
		{attempt{start, Options{Timezone: "Mars/Olympus"}}, []string{"--timezone"}},
	} {
		got, err := convert(c.file, c.options)
		if err == nil || slices.ContainsFunc(c.want, func(part string) bool { return !strings.Contains(err.Error(), part) }) {
			t.Errorf("%q: got %q %s (%v), want an error with %q", c.file, got.times, got.payloads, err, c.want)
		}
	}
}

func FuzzTable(f *testing.F) {
	f.Add("sep=;\nTitle\nDate;Time;a;;a\n;;°C\n25.10.2026;02:30;1,5;\"x\ny\";007\n25.10.2026;02:10;;;\n", false)
	f.Add("ts,a\n1772445600,\"1,234.5\"\n46083.5,(1)\n", true)
	f.Add("Day;00:00-01:00;01:00-02:00;02:00-03:00\n25.10.2026;1;;3\n#\n", false)
	f.Add("Log 1\nyear  month  day  hour  a\n2026  3  2  10  1\nLog 2\nyear  month  day  hour  a\n", false)
	f.Fuzz(func(t *testing.T, file string, named bool) {
		o := Options{Timezone: "Europe/Zurich"}
		if named {
			o.Columns, o.ShortRows = []string{"time", "a", "b"}, true
		}
		if o.KeepBadRows = len(file)%2 == 0; strings.HasPrefix(file, "Day") {
			o.DayPerRow, o.Period = "a", periodEnd
		}
		c, _ := convert(file, o)
		for _, payload := range c.payloads {
			code, _ := model.BadRowOf([]byte(payload))
			if code == "" && !json.Valid([]byte(payload)) || !utf8.ValidString(payload) {
				t.Fatalf("%q gives %q", file, payload)
			}
		}
	})
}
