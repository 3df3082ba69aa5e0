// Package rules holds the settings that decide how a stream's messages are read.
//
// The config file and PostgreSQL both use the JSON names below. Stored rules must stay readable
// by every later release, so a field may be added but never renamed.
package rules

import "time"

// Rules is everything that reading a message depends on.
type Rules struct {
	Timestamping Timestamping `json:"timestamping"`
	FactTime     FactTime     `json:"fact_time"`
	Limits       Limits       `json:"limits"`
	Routes       []Route      `json:"routes,omitempty"`
}

// Default returns the rules of a stream that sets nothing.
func Default() Rules {
	return Rules{
		Timestamping: Timestamping{Mode: ClientPrefer, OnViolation: "adjust"},
		FactTime: FactTime{
			Earliest:    time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC),
			MaxAhead:    Duration(5 * time.Minute),
			Implausible: "arrival",
			Unreadable:  "reject",
		},
		Limits: Limits{MaxPayload: 1 << 20, RepeatWindow: 100_000},
	}
}

// Mode says whose clock a stream believes.
type Mode string

// The timestamping modes.
const (
	ClientPrefer  Mode = "client-prefer"
	ClientRequire Mode = "client-require"
	Arrival       Mode = "arrival"
)

// Timestamping governs stream time, and the choice of fact time.
type Timestamping struct {
	Mode        Mode   `json:"mode" enum:"client-prefer,client-require,arrival"`
	Uncapped    bool   `json:"uncapped"`
	OnViolation string `json:"on_violation" enum:"adjust,reject"`
}

// FactTime says which payload times are believed, and what becomes of the others.
type FactTime struct {
	Earliest    time.Time `json:"earliest"`
	MaxAhead    Duration  `json:"max_ahead"`
	Implausible string    `json:"implausible" enum:"arrival,reject"`
	Unreadable  string    `json:"unreadable" enum:"reject,arrival"`
}

// Limits are the bounds that a stream may change.
type Limits struct {
	MaxPayload   Size `json:"max_payload"`
	RepeatWindow int  `json:"repeat_window"`
}

// Route says how the messages of some topics are read.
type Route struct {
	Name       string            `json:"name,omitempty"`
	Topic      string            `json:"topic,omitempty"`
	When       string            `json:"when,omitempty"`
	ValidFrom  time.Time         `json:"valid_from,omitzero"`
	ValidUntil time.Time         `json:"valid_until,omitzero"`
	Device     string            `json:"device,omitempty"`
	Signal     string            `json:"signal,omitempty"`
	Format     string            `json:"format,omitempty" enum:"auto,json,senml,influx"`
	Preset     string            `json:"preset,omitempty" enum:"kepware,siemens-ie,hivemq-edge,umh,opcua,sparkplug,tasmota,zigbee2mqtt,shelly,ttn,chirpstack,telegraf"`
	Encoding   string            `json:"encoding,omitempty"`
	Decimal    string            `json:"decimal,omitempty"`
	Records    string            `json:"records,omitempty"`
	Value      string            `json:"value,omitempty"`
	Time       string            `json:"time,omitempty"`
	TimeUnit   string            `json:"time_unit,omitempty" enum:"s,ms,us,ns"`
	TimeLayout string            `json:"time_layout,omitempty"`
	Timezone   string            `json:"timezone,omitempty"`
	Quality    string            `json:"quality,omitempty"`
	Sequence   string            `json:"sequence,omitempty"`
	Require    []string          `json:"require,omitempty"`
	Skip       []string          `json:"skip,omitempty"`
	Nulls      string            `json:"nulls,omitempty" enum:"skip,reject"`
	NullValues []string          `json:"null_values,omitempty"`
	Signals    map[string]Signal `json:"signals,omitempty"`
	Rules      []Check           `json:"rules,omitempty"`
	OnFail     string            `json:"on_fail,omitempty" enum:"reject,flag"`
	MaxSilence Duration          `json:"max_silence,omitzero"`
	Ignore     string            `json:"ignore,omitempty"`
	Rebirth    bool              `json:"rebirth,omitempty"`
	Examples   []Example         `json:"examples,omitempty"`
}

// Signal declares what one signal is and which values it may take.
type Signal struct {
	Type   string   `json:"type,omitempty" enum:"boolean,integer,unsigned,float,text"`
	Unit   string   `json:"unit,omitempty"`
	Scale  *float64 `json:"scale,omitempty"`
	Offset *float64 `json:"offset,omitempty"`
	Min    *float64 `json:"min,omitempty"`
	Max    *float64 `json:"max,omitempty"`
}

// Check is a business rule over a record's scaled values.
type Check struct {
	Check  string `json:"check"`
	Reason string `json:"reason"`
}
