package config

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSecretsNeverPrint(t *testing.T) {
	cfg := loadFull(t)
	var out strings.Builder
	fmt.Fprintf(&out, "%v %+v %#v %+v %q", cfg, cfg, cfg, cfg.Streams["plant"].MQTT, cfg.Database)
	slog.New(slog.NewTextHandler(&out, nil)).Info("", "config", cfg, "token", cfg.HTTP.Token)
	require.NoError(t, json.NewEncoder(&out).Encode(cfg))
	assert.Contains(t, out.String(), "[hidden]")
	assert.NotContains(t, out.String(), password)
}

func TestErrorsNeverShowASecret(t *testing.T) {
	t.Setenv("TEST_PASSWORD", password)
	const streams = "\nstreams: {plant: {}}"
	assertRefused(t, map[string]string{
		"database: mysql://a:hunter2@b" + streams:                 "not a PostgreSQL address",
		"http: {token:hunter2}":                                   "without a colon and a space",
		"http: {token: a,hunter2}":                                "text with a comma in quotes",
		"http:\n  token: *hunter2":                                "line 2: a value that starts with *",
		"http:\n  token: !hunter2":                                "reads as a tag",
		"http:\n  token: &hunter2":                                "has no value",
		"http: {token: \"hunter2}":                                "not valid YAML",
		"alerts: {webhooks: ['https://a/hunter2']}":               "must hold settings",
		"alerts: {heartbeat_url: a/hunter2}" + streams:            "must be a URL",
		"temporal: {tls: {key_file: '-----BEGIN hunter2'}}":       "must name a file",
		inStream("mqtt: {url: 'tcp://a:hunter2#@b', topics: a}"):  "percent-encode",
		inStream("mqtt: {url: 'tcp://a:1/hunter2@b', topics: a}"): "percent-encode",
		inStream("batch: {interval: '${TEST_PASSWORD}'}"):         `cannot be "${TEST_PASSWORD}"`,
	})
}
