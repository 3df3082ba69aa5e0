// Package config reads and validates reckon.yaml.
package config

import (
	"time"

	"reckon/internal/rules"
)

// Config is the whole file, with its defaults filled in.
type Config struct {
	Database  Secret            `json:"database"`
	Temporal  Temporal          `json:"temporal"`
	HTTP      HTTP              `json:"http"`
	Timezone  string            `json:"timezone"`
	Streams   map[string]Stream `json:"streams"`
	Licenses  []License         `json:"licenses"`
	Schedules Schedules         `json:"schedules"`
	Alerts    Alerts            `json:"alerts"`

	// Location is Timezone, loaded.
	Location *time.Location `json:"-"`
}

// Secret is text that must never be printed. Convert it to a string where it is used.
type Secret string

// Temporal says how to reach Temporal.
type Temporal struct {
	Address   string `json:"address"`
	Namespace string `json:"namespace"`
	// TaskQueue defaults to a name made from the installation id.
	TaskQueue string `json:"task_queue"`
	APIKey    Secret `json:"api_key"`
	TLS       *TLS   `json:"tls"`
	// UI is the address of Temporal's web UI, for links.
	UI string `json:"ui"`
}

// TLS holds a client's certificates. Its zero value trusts the system's authorities.
type TLS struct {
	CAFile             string `json:"ca_file"`
	CertFile           string `json:"cert_file"`
	KeyFile            string `json:"key_file"`
	ServerName         string `json:"server_name"`
	InsecureSkipVerify bool   `json:"insecure_skip_verify"`
}

// HTTP says where the console and the API listen.
type HTTP struct {
	Listen string `json:"listen"`
	Token  Secret `json:"token"`
}

// Stream is one log of messages, with its source and its rules.
type Stream struct {
	rules.Rules

	MQTT        *MQTT       `json:"mqtt"`
	Batch       Batch       `json:"batch"`
	Retention   Retention   `json:"retention"`
	Freshness   Freshness   `json:"freshness"`
	Backlog     Backlog     `json:"backlog"`
	DeadLetters DeadLetters `json:"dead_letters"`
}

// MQTT is a stream's subscription.
type MQTT struct {
	// URL holds no login: the loader moves one to Username and Password.
	URL      string   `json:"url"`
	ClientID string   `json:"client_id"`
	Topics   []string `json:"topics"`
	Username string   `json:"username"`
	Password Secret   `json:"password"`
	TLS      *TLS     `json:"tls"`
}

// Batch paces and caps a stream's batches.
type Batch struct {
	Interval    rules.Duration `json:"interval"`
	MaxMessages int            `json:"max_messages"`
	MaxBytes    rules.Size     `json:"max_bytes"`
}

// Retention says how long messages are kept.
type Retention struct {
	// Archive is 0 for `off`: keep for ever.
	Archive rules.Duration `json:"archive"`
}

// Freshness says when silence is an alarm.
type Freshness struct {
	// MaxSilence is 0 for `off`.
	MaxSilence rules.Duration `json:"max_silence"`
	During     string         `json:"during"`
}

// Backlog says how long a message may wait.
type Backlog struct {
	MaxAge rules.Duration `json:"max_age"`
}

// DeadLetters says how many dead letters are an alarm.
type DeadLetters struct {
	MaxPerHour int `json:"max_per_hour"`
}

// License is something that lapses and then stops the data.
type License struct {
	Name         string         `json:"name"`
	Expires      time.Time      `json:"expires"`
	WarnBefore   rules.Duration `json:"warn_before"`
	HiveMQHealth Secret         `json:"hivemq_health"`
	Certificate  string         `json:"certificate"`
}

// Schedules holds a five-field cron expression, or @every, for each Temporal Schedule.
type Schedules struct {
	Freshness   string `json:"freshness"`
	License     string `json:"license"`
	DeadLetters string `json:"dead_letters"`
	Audit       string `json:"audit"`
	Retention   string `json:"retention"`
}

// Alerts says where alerts go.
type Alerts struct {
	Webhooks     []Webhook `json:"webhooks"`
	Email        *Email    `json:"email"`
	HeartbeatURL Secret    `json:"heartbeat_url"`
}

// Webhook is one receiver of alerts.
type Webhook struct {
	URL    Secret `json:"url"`
	Format string `json:"format" enum:"reckon,slack,teams"`
}

// Email sends alerts through an SMTP server.
type Email struct {
	// Server is host:port.
	Server   string   `json:"server"`
	Security string   `json:"security" enum:"starttls,tls,none"`
	Username string   `json:"username"`
	Password Secret   `json:"password"`
	From     string   `json:"from"`
	To       []string `json:"to"`
}
