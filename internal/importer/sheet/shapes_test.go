package sheet

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"reckon/internal/model"
)

// readings returns each row's time in UTC, without its year and seconds, and its payload.
func (c converted) readings() string {
	var rows []string
	for i, at := range c.times {
		rows = append(rows, at[len("2026-"):len("2026-03-02 10:00")]+" "+c.payloads[i])
	}
	return strings.Join(rows, ", ")
}

func TestTablesOfOtherShapes(t *testing.T) {
	const (
		want  = `03-16 08:00 {"kW":4.5}, 03-16 08:30 {"kW":12}`
		block = "Meter: A7\nExported;17.03.2026\n\ntime;kW\n;kW\n"
	)
	for name, a := range map[string]attempt{
		"periods":         {file: "Date;Time;kW\n2026-03-16;08:00-08:30;4,5\n2026-03-16;08:30-09:00;12\n"},
		"periods by ends": {"Date;Time;kW\n2026-03-16;7:30-8:00;4,5\n2026-03-16;8:00-8:30;12\n", Options{Period: "end"}},
		"dated periods":   {file: "time,kW\n2026-03-16 08:00-08:30,4.5\n2026-03-16 08:30-09:00,12\n"},
		"whole periods": {
			file: "MTU,kW\n16.03.2026 08:00 - 16.03.2026 08:30,4.5\n16.03.2026 08:30 - 16.03.2026 09:00,12\n",
		},
		"offsets": {file: "time,kW\n2026-03-16 06:00-02:00,4.5\n2026-03-16 06:30-02:00,12\n"},
		"offsets, by flag": {
			"time,kW\n2026-03-16 06:00-02:00,4.5\n2026-03-16 07:30-01:00,12\n", Options{Period: "none"},
		},
		"file times": {file: "time,kW\n134181216000000000,4.5\n134181234000000000,12\n"},
		"file times, by flag": {
			"at,kW\n134181216000000000,4.5\n134181234000000000,12\n",
			Options{TimeColumn: "at", TimeFormat: "filetime"},
		},
		"five columns": {file: "Year,Month,Day,Hour,Minute,kW\n2026,3,16,8,0,4.5\n2026,3,16,8,30,12\n"},
		"six, in German": {
			file: "kW;Tag;Monat;Jahr;Stunde;Minute;Sekunde\n4,5;16;03;26;08;00;00\n12;16;03;26;08;30;00\n",
		},
		"parts and a clock": {file: "year,month,day,time,kW\n2026,3,16,08:00,4.5\n2026,3,16,08:30,12\n"},
		"parts, by flag": {
			"YY,MM,DD,hh,mm,kW\n2026,03,16,08,00,4.5\n2026,03,16,08,30,12\n", Options{TimeColumn: "YY,MM,DD,hh,mm"},
		},
		"a date and parts": {
			"date,h,m,kW\n2026-03-16,8,0,4.5\n2026-03-16,8,30,12\n", Options{DateColumn: "date", TimeColumn: "2,3"},
		},
		"a date and named parts": {
			"Date,Hour,Minute,kW\n2026-03-16,8,0,4.5\n2026-03-16,8,30,12\n", Options{DateColumn: "1"},
		},
		"comments": {
			"# made by \"X\ntime,kW\n# a,b,c\n2026-03-16 08:00,4.5\n#2026-03-16 08:15,9\n2026-03-16 08:30,12\n",
			Options{Comment: "#"},
		},
		"a header like a comment": {
			"#time,kW\n2026-03-16 08:00,4.5\n# off\n2026-03-16 08:30,12\n", Options{Comment: "#", HeaderRow: 1},
		},
		"a day per row": {"Meter 7\nDay;07:30;08:00;08:30\n16.03.2026;;4,5;12\n", Options{DayPerRow: "kW"}},
		"a day of periods": {
			"Day;07:30-08:00;08:00-08:30;08:30-09:00\n16.03.2026;4,5;12;\n", Options{DayPerRow: "kW", Period: "end"},
		},
		"aligned": {
			file: "Time stamp          kW\n----------------  ----\n16.03.2026 08:00   4,5\n16.03.2026 08:30    12\n",
		},
		"single spaces":  {file: "Date Time kW\n 2026-03-16 08:00  4.5\n 2026-03-16 08:30 12\n"},
		"spaces by flag": {"time kW\n\"2026-03-16 08:00\"   4.5\n\"2026-03-16 08:30\"\t12\n", Options{Separator: "spaces"}},
		"a repeated block": {
			file: block + "16.03.2026 08:00;4,5\n" + strings.Replace(block, "17.", "18.", 1) + "16.03.2026 08:30;12\n",
		},
		"a repeated block, by flag": {
			block + "16.03.2026 08:00;4,5\n" + block + "16.03.2026 08:30;12\n", Options{HeaderRow: 4},
		},
	} {
		c, err := convert(a.file, a.options)
		if assert.NoError(t, err, name) {
			assert.Equal(t, want, c.readings(), name)
		}
	}
}

func TestTimesAtTheEdgesOfADay(t *testing.T) {
	periods := func(day string, periods ...string) attempt {
		return attempt{
			"date;time;a\n" + day + ";" + strings.Join(periods, ";1\n"+day+";") + ";1\n",
			Options{Timezone: "Europe/Madrid", Period: "end"},
		}
	}
	for _, c := range []struct {
		attempt
		want string
	}{
		{periods("2026-01-10", "22:00-23:00", "23:00-00:00"), "01-10 22:00, 01-10 23:00"},
		{periods("2026-01-10", "23:00-24:00", "22:00-06:00"), "01-10 23:00, 01-11 05:00"},
		{periods("2026-03-29", "01:00-02:00", "03:00-04:00"), "03-29 01:00, 03-29 02:00"},
		{periods("2026-03-29", "01:00-03:00", "03:00-04:00"), "03-29 01:00, 03-29 02:00"},
		{
			periods("2026-10-25", "01:00-02:00", "02:00-03:00", "02:00-03:00", "03:00-04:00"),
			"10-25 00:00, 10-25 01:00, 10-25 02:00, 10-25 03:00",
		},
		{periods("2026-10-25", "01:00-02:00", "02:00-02:00", "02:00-03:00"), "10-25 00:00, 10-25 01:00, 10-25 02:00"},
		{
			attempt{"day;01:30;02:00;02:30;02:00;02:30;00:00\n2026-10-25;1;1;1;1;1;1\n",
				Options{Timezone: "Europe/Madrid", DayPerRow: "a"}},
			"10-24 23:30, 10-25 00:00, 10-25 00:30, 10-25 01:00, 10-25 01:30, 10-25 23:00",
		},
		{attempt{"time,a\n2026031622,1\n", Options{TimeFormat: "%Y%m%d%H"}}, "03-16 22:00"},
		{attempt{file: "year,month,day,hour,a\n2026,3,16,24,1\n"}, "03-17 00:00"},
		{attempt{file: "year,month,day,a\n2026,3,16,1\n"}, "03-16 00:00"},
		{
			attempt{file: "date,hours\n2026-03-16,8\n2026-03-16,7\n"},
			`03-16 00:00 {"hours":8}, 03-16 00:00 {"hours":7}`,
		},
		{attempt{file: "time,a\n2026-03-16T06:00-07:00,1\n"}, "03-16 13:00"},
		{attempt{file: "time,a\n2026-03-16 06:00:00-07:00,1\n"}, "03-16 13:00"},
	} {
		got, err := convert(c.file, c.options)
		if assert.NoError(t, err, c.file) {
			assert.Equal(t, c.want, strings.ReplaceAll(got.readings(), ` {"a":1}`, ""), c.file)
		}
	}
}

func TestEachColumnHasItsOwnDecimalMark(t *testing.T) {
	for _, c := range []struct{ rows, flags, want string }{
		{"4,5;47.25", "", `{"a":4.5,"b":47.25}`},
		{"4,5;47.376|4,6;47.38", "", `{"a":4.5,"b":47.376} {"a":4.6,"b":47.38}`},
		{"4,5;47,376", "", `{"a":4.5,"b":47.376}`},
		{"4.5;1.234|4.6;1.234.567", "", `{"a":4.5,"b":1234} {"a":4.6,"b":1234567}`},
		{"4,5;47.376", "b=.", `{"a":4.5,"b":47.376}`},
		{"4,5;47.376", ",", `{"a":4.5,"b":47376}`},
		{"1.234;47.376", "3=point ,", `{"a":1234,"b":47.376}`},
	} {
		file := "time;a;b\n2026-03-16 08:00;" + strings.ReplaceAll(c.rows, "|", "\n2026-03-16 08:00;")
		got, err := convert(file, Options{Decimal: strings.Fields(c.flags)})
		if assert.NoError(t, err, c.rows) {
			assert.Equal(t, c.want, strings.Join(got.payloads, " "), c.rows)
		}
	}
}

func TestAStopNamesTheFlagThatHelps(t *testing.T) {
	const start = "time,a\n2026-03-16 08:00,1\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(start)
	for _, c := range []struct {
		attempt
		want string
	}{
		{attempt{file: "date,time,a\n2026-03-16,06:00-07:00,1"}, "line 2: .*--period start"},
		{attempt{start, Options{Period: "end"}}, "line 2: .*not a period"},
		{attempt{start, Options{Period: "middle"}}, "--period"},
		{attempt{file: "time,a\n2026031622,1\n2026031623,1"}, "line 2: .*--time-format %Y%m%d%H"},
		{attempt{file: "time;a;b\n2026-03-16 08:00;4,5;47.376"}, `line 2: .*--decimal '?b=\.`},
		{attempt{file: "time;a;b\n2026-03-16 08:00;4,5;47.370\n2026-03-16 08:01;4,5;0"}, "line 2: .*--decimal"},
		{attempt{file: "time;a;b\n2026-03-16 08:00;4.5;47,376"}, "line 2: .*--decimal"},
		{attempt{start, Options{Decimal: []string{"c=."}}}, "not a column"},
		{attempt{file: start + "#2026-03-16 08:01,2\n2026-03-16 08:02,3"}, "line 3: .*--comment '#'"},
		{attempt{file: start + "2026-47-00 08:01,2"}, "line 3: .*--keep-bad-rows"},
		{attempt{"time,a\n2026-03-16 08:00,1,2", Options{KeepBadRows: true}}, "no row can be read"},
		{attempt{start + "time,b\n2026-03-16 08:01,2", Options{KeepBadRows: true}}, "line 3: .*--header-row 3"},
		{attempt{start + "b,Time,a\n2,2026-03-16 08:01,", Options{KeepBadRows: true, HeaderRow: 1}}, "--header-row 3"},
		{attempt{file: start + "time,b\n2026-03-16 08:01,2"}, "line 3: .*--last-line 2.*--header-row 3"},
		{attempt{file: "Date,Hour,a\n2026-03-16,1,1\n2026-03-16,2,1"}, `"Hour".*--date-column 1.*--time-column 1`},
		{attempt{file: "day;06:00;12:00;18:00\n16.03.2026;1;2;3"}, "line 1: .*--day-per-row"},
		{attempt{"day;18:00;00:00;06:00\n16.03.2026;1;2;3", Options{DayPerRow: "a"}}, "its day is not clear"},
		{attempt{start, Options{DayPerRow: "a"}}, "--columns"},
		{attempt{start, Options{DateColumn: "1,2"}}, "year,month,day"},
		{
			attempt{"time  a  b\n2026-03-16 08:00     2\n", Options{Separator: "aligned", ShortRows: true}},
			"line 2: .*blanks cannot show",
		},
		// A row that a restart cut short is no part of the block that follows it.
		{attempt{file: "Log 1\n" + start + "2026-03-1\nLog 2\n" + start}, "line 4: "},
		{attempt{file: "Log 1\n" + start + "Log 2\n"}, "line 4: "},
		{attempt{start, Options{Encoding: "utf-32"}}, "--encoding"},
		{attempt{start, Options{Encoding: "utf-16"}}, "--encoding"},
		{attempt{utf16, Options{Encoding: "windows-1250"}}, "--encoding"},
	} {
		if _, err := convert(c.file, c.options); assert.Error(t, err, c.file) {
			assert.Regexp(t, c.want, err.Error(), c.file)
		}
	}
}

func TestEveryNameThatDependsOnTheEncodingIsShown(t *testing.T) {
	file, _ := charmap.Windows1250.NewEncoder().String("time;Temp °C;Wilgotność\n2026-03-16 08:00;1;2\n")
	guessed, err := convert(file, Options{Timezone: "UTC"})
	require.NoError(t, err)
	assert.Regexp(t, `"Temp °C", "Wilgotnoœæ".*--encoding`, guessed.Warnings)
	named, err := convert(file, Options{Encoding: "windows-1250"})
	require.NoError(t, err)
	assert.Equal(t, []string{"2026-03-16 08:00;1;2", `{"Temp °C":1,"Wilgotność":2}`},
		append(named.texts, named.payloads...))
}

func TestBadRowsAreKeptInTheirPlaces(t *testing.T) {
	rows := []string{
		"28/03/2026 10:00;1,5", "31/47/2026 10:00;2.5", "03/29/2026 01:00;3", "29/03/2026 02:30;4", "29/03/2026 04:00;5;6",
		"29/03/1969 04:00;7", "29/03/2026 05:00;8\x00",
	}
	c, err := convert("time;a\n"+strings.Join(rows, "\r\n"),
		Options{KeepBadRows: true, DateOrder: "dmy", Timezone: "Europe/Zurich"})
	require.NoError(t, err)
	bad := func(code model.Code, row int) string { return string(model.BadRowPayload(code, rows[row])) }
	assert.Equal(t, []string{
		`{"a":1.5}`, bad(model.BadTimestamp, 1), bad(model.BadTimestamp, 2), bad(model.BadTimestamp, 3),
		bad(model.InvalidPayload, 4), bad(model.ImplausibleTimestamp, 5), `{"a":8}`,
	}, c.payloads)
	assert.Equal(t, append(rows[:6:6], `29/03/2026 05:00;8\x00`), c.texts)
}
