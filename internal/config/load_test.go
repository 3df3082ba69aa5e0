package config

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model/rules"
)

func TestLoad(t *testing.T) {
	cfg := loadFull(t)
	plant := cfg.Streams["plant"]
	assert.Equal(t, []string{"lab", "plant"}, cfg.StreamNames())
	assert.Equal(t, DefaultStream(), cfg.Streams["lab"])
	assert.Equal(t, &TLS{}, cfg.Temporal.TLS)
	assert.Equal(t, &MQTT{
		URL: "ssl://broker.example.com:8883", ClientID: "reckon-plant", Topics: []string{"plant/#", "site/+/oven"},
		Username: "reckon", Password: password, TLS: &TLS{CAFile: "testdata/certs/ca.pem"},
	}, plant.MQTT)
	assert.Equal(t, Batch{rules.Duration(250 * time.Millisecond), 5000, 2 << 20}, plant.Batch)
	assert.Equal(t, rules.Limits{MaxPayload: 64 << 10, RepeatWindow: 100_000}, plant.Limits)
	assert.Equal(t, time.Date(2019, 12, 31, 23, 0, 0, 0, time.UTC), plant.FactTime.Earliest.UTC(),
		"dates are in the file's zone")
	assert.Zero(t, plant.Retention.Archive)
	assert.Equal(t, []string{"N/A", "null"}, plant.Routes[1].NullValues)
	assert.Equal(t, rules.Signal{Unit: "°C", Scale: new(0.1), Min: new(-40.0)}, plant.Routes[1].Signals["temp"])
	assert.Equal(t, rules.Reading("181.5"), plant.Routes[1].Examples[0].Expect.Facts["temp"])
	assert.Equal(t, "30d", cfg.Licenses[0].WarnBefore.String())
	assert.Equal(t, Schedules{"* * * * *", "0 * * * *", "* * * * *", "@every 90s", "0 * * * *", "*/5 * * * *"},
		cfg.Schedules)
	assert.Equal(t, []string{"reckon", "starttls"}, []string{cfg.Alerts.Webhooks[0].Format, cfg.Alerts.Email.Security})
	assert.Equal(t, 24, cfg.Line("streams", "plant", "routes", "1", "when"))

	stored, err := plant.Marshal()
	require.NoError(t, err)
	restored, err := rules.Unmarshal(stored)
	require.NoError(t, err)
	assert.Equal(t, plant.Limits, restored.Limits)
}

func TestFreshnessCanBeOff(t *testing.T) {
	for _, off := range []string{"freshness: off", "freshness: {max_silence: off}", "freshness: {max_silence: false}"} {
		assert.Zero(t, mustParse(t, inStream(off)).Streams["plant"].Freshness, off)
		assert.NoError(t, validateAsAnEditorDoes(t, []byte(inStream(off))), off)
	}
}

func TestAMissingFileSaysHowToMakeOne(t *testing.T) {
	_, err := Load(filepath.Join(t.TempDir(), "reckon.yaml"))
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.ErrorContains(t, err, "reckon init")
}

func TestOnlyNeededVariablesMustBeSet(t *testing.T) {
	_, err := LoadFor("testdata/full.yaml", Offline)
	require.NoError(t, err)
	for need, want := range map[Need]string{
		NeedDatabase: "line 1: database", NeedTemporal: "line 6: temporal.api_key", NeedHTTP: "line 9: http.token",
		NeedMQTT: "line 13: streams.plant.mqtt.url", NeedAlerts: "line 37: alerts.webhooks.0.url",
	} {
		_, err := LoadFor("testdata/full.yaml", need)
		assert.ErrorContains(t, err, want+" needs the environment variable TEST_PASSWORD")
	}
	file := writeFile(t, filepath.Join(t.TempDir(), "reckon.yaml"), `streams: {a: {routes: [{topic: "${TEST_UNSET}/#"}]}}`)
	_, err = LoadFor(file, Offline)
	assert.ErrorContains(t, err, "TEST_UNSET")
}

func TestVariablesStayOneValue(t *testing.T) {
	t.Setenv("TEST_TOKEN", "a: b # ${C}\n")
	cfg := mustParse(t, "# ${TEST_UNSET}\nhttp: {token: '${TEST_TOKEN}$${D}'}\n"+
		"streams: {a: {batch: {max_messages: '${TEST_UNSET:-7}'}}}")
	assert.Equal(t, "a: b # ${C}\n${D}", string(cfg.HTTP.Token))
	assert.Equal(t, 7, cfg.Streams["a"].Batch.MaxMessages)
}

func TestConnectionsOfDevFillWhatIsUnset(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, ConnectionsFile),
		"database: postgres://dev/reckon\ntemporal: {address: 'dev:1'}\nhttp: {listen: '127.0.0.1:2'}")
	load := func(text string) *Config {
		cfg, err := Load(writeFile(t, filepath.Join(dir, "reckon.yaml"), text+"\nstreams: {a: {}}"))
		require.NoError(t, err)
		return cfg
	}
	cfg := load("http: {token: mine}")
	assert.Equal(t, "postgres://dev/reckon", string(cfg.Database))
	assert.Equal(t, Temporal{Address: "dev:1", Namespace: "default"}, cfg.Temporal)
	assert.Equal(t, HTTP{Listen: "127.0.0.1:2", Token: "mine"}, cfg.HTTP)

	cfg = load("database: postgres://production/reckon")
	assert.Equal(t, Default().Temporal, cfg.Temporal, "a file with its own database borrows nothing")
}

func TestDevKeepsColdFilesInAFolder(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, ConnectionsFile),
		"database: postgres://dev/reckon\ncold_storage: {url: 'file:///dev'}")
	for text, want := range map[string]string{
		"":                                    "file:///dev",
		"cold_storage: {url: 's3://history'}": "file:///dev",
		"cold_storage: {url: 'file:///mine'}": "file:///mine",
		"database: postgres://other/reckon":   "",
	} {
		cfg, err := Load(writeFile(t, filepath.Join(dir, "reckon.yaml"), text+"\nstreams: {a: {}}"))
		require.NoError(t, err)
		assert.Equal(t, ColdStorage{URL: want}, cfg.ColdStorage, text)
	}
}

func TestResolveStream(t *testing.T) {
	name, err := mustParse(t, "streams: {plant: {}}").ResolveStream("")
	require.NoError(t, err)
	assert.Equal(t, "plant", name)

	two := mustParse(t, "streams: {plant: {}, lab: {}}")
	_, err = two.ResolveStream("")
	assert.ErrorContains(t, err, "add --stream with lab or plant")
	_, err = two.ResolveStream("plnat")
	assert.ErrorContains(t, err, `did you mean "plant"?`)
}

func FuzzParse(f *testing.F) {
	full, err := os.ReadFile("testdata/full.yaml")
	require.NoError(f, err)
	f.Setenv("TEST_PASSWORD", password)
	f.Add(full)
	f.Add([]byte("x-a: &a {batch: {interval: 1s}}\nstreams: {a: {<<: [*a], freshness: {during: '* 1 * * *'}}}"))
	f.Add([]byte(`{"streams":{"a":{"routes":[{"topic":"\/\ud83d\ude00"}]}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := Parse("reckon.yaml", data); err != nil {
			require.ErrorAs(t, err, new(*Error))
		}
	})
}
