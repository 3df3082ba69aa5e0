package config

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/model/rules"
)

func TestWrittenRoutesReadBackTheSame(t *testing.T) {
	files, err := filepath.Glob("../decode/trial/testdata/stored/*.json")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	odd := rules.Default()
	odd.Routes = []rules.Route{
		{Name: "true", Topic: "#", Ignore: "It's ${HOME}, $${X}, “so”: #1\n\ttoo"},
		{Topic: "a", Signals: map[string]rules.Signal{"${a}": {Map: map[string]float64{"${b}": 1}}}},
		{Name: "007", Topic: "{a}/+", NullValues: []string{"null", "~", "1e3", " ", "a, b", ""}},
	}
	all := []rules.Rules{odd}
	for _, file := range files {
		body, err := os.ReadFile(file)
		require.NoError(t, err)
		stored, err := rules.Unmarshal(body)
		require.NoError(t, err)
		all = append(all, stored)
	}
	for _, current := range all {
		text, err := WriteRoutes(current.Routes)
		require.NoError(t, err)
		read := current
		read.Routes, err = ParseRoutes(text, current, Default().Location)
		require.NoError(t, err, text)
		want, _ := current.Marshal()
		got, _ := read.Marshal()
		require.JSONEq(t, string(want), string(got), text)
	}
}
