package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func newExportedPlant(t *testing.T) watchedPlant {
	p := newPlantWith(t, `{routes: [{topic: "#", time: ts, quality: q, signals: {temp: {unit: °C}}}]}`, "")
	p.Send("oven",
		`{"ts":"2026-03-02T10:30:00Z","temp":30,"=note":"=SUM(A1)"}`,
		`{"ts":"2026-03-02T10:00:00Z","temp":-10}`,
		`{"ts":"2026-03-02T10:30:00Z","temp":40}`,
		`{"ts":"2026-03-02T12:00:00Z","temp":999,"q":"bad"}`,
		`{"ts":"2026-03-02T12:00:00.000001Z","temp":"open"}`)
	p.Send("a,b", `{"ts":"2026-03-02T10:30:00Z","time":9007199254740993}`)
	return p
}

func (p watchedPlant) export(line string) transcript {
	return invoke(p.t, "", append(strings.Fields("export "+line), p.configFlag)...)
}

// parquetText gives a file's column names and rows, a line for each.
func parquetText(t *testing.T, data []byte) string {
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	text := fmt.Sprintln(file.Schema().Columns())
	reader := parquet.NewReader(file)
	for row := make([]parquet.Row, 1); ; {
		if n, err := reader.ReadRows(row); n == 0 {
			require.ErrorIs(t, err, io.EOF)
			return text
		}
		text += fmt.Sprintf("%s\n", row[0])
	}
}

func TestExport(t *testing.T) {
	t.Parallel()
	p := newExportedPlant(t)
	assert.Equal(t, transcript{stdout: `time,stream,device,signal,value,value_text,unit,quality,time_source,seq
2026-03-02T10:00:00Z,plant,oven,temp,-10,,°C,,client,1
2026-03-02T10:30:00Z,plant,oven,temp,30,,°C,,client,0
2026-03-02T10:30:00Z,plant,oven,'=note,,'=SUM(A1),,,client,0
2026-03-02T10:30:00Z,plant,oven,temp,40,,°C,,client,2
2026-03-02T10:30:00Z,plant,"a,b",time,9007199254740992,9007199254740993,,,client,5
`}, p.export("--from 2026-03-02T10:00:00Z --to 2026-03-02T12:00:00Z --format csv"))

	wide := p.export("--wide")
	assert.Equal(t, `time,"a,b/time",oven/=note,oven/temp
2026-03-02T10:00:00Z,,,-10
2026-03-02T10:30:00Z,,'=SUM(A1),30
2026-03-02T10:30:00Z,9007199254740993,,40
2026-03-02T12:00:00.000001Z,,,open
`, wide.stdout)
	assert.Contains(t, wide.stderr, "left out 1 reading of bad quality")
	assert.Equal(t, "\uFEFFtime,time (2)\n", p.export("--wide --device a,b --bom --to 2026-01-01").stdout)

	const hours = " --from 2026-03-02T10:00:00Z --to 2026-03-02T12:00:00Z --step 1h"
	assert.Equal(t, transcript{stdout: `time,stream,device,signal,count,min,max,avg,first,last,time_avg,increase,unit
2026-03-02T10:00:00Z,plant,oven,temp,3,-10,40,20,-10,40,15,50,°C
2026-03-02T11:00:00Z,plant,oven,temp,0,,,,,,40,0,°C
`}, p.export("--signal temp"+hours))
	assert.Equal(t, "time,'=note,temp\n2026-03-02T10:00:00Z,,20\n2026-03-02T11:00:00Z,,\n",
		p.export("--device oven --wide"+hours).stdout)

	file := filepath.Join(t.TempDir(), "oven.parquet")
	p.expect(0, "export --device oven --wide --output "+file, "wrote 3 rows", "left out 1 text reading")
	written, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, `[[time] [=note] [temp]]
[1772445600000000 <null> -10]
[1772447400000000 =SUM(A1) 30]
[1772447400000000 <null> 40]
`, parquetText(t, written))
	assert.Contains(t, parquetText(t, []byte(p.export("--format parquet").stdout)),
		"[1772452800000000 plant oven temp 999 <null> °C bad client 3]")

	for line, words := range map[string]string{
		"--device ovne":                     `no signals of a device "ovne"`,
		"--device oven --signal time":       `has a signal "time"`,
		"--step 1h":                         "add --from",
		"--step 1ms --from 2020-01-01":      "more than 100,000,000 steps",
		"--format xlsx":                     "csv or parquet",
		"--output " + file + "/nowhere.csv": "cannot write " + file + "/nowhere.csv",
	} {
		p.expect(2, "export "+line, words)
	}

	// A failure halfway leaves the earlier file, and nothing else.
	p.Exec(`ALTER TABLE reckon.facts RENAME TO gone`)
	p.expect(2, "export --output "+file, "facts")
	after, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, written, after)
	left, _ := os.ReadDir(filepath.Dir(file))
	assert.Len(t, left, 1)
}
