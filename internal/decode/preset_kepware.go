package decode

import (
	"strings"

	"reckon/internal/decode/tape"
	"reckon/internal/rules"
)

// kepware reads the standard template of the Kepware IoT Gateway, narrow or wide.
var kepware = preset{
	name:            "kepware",
	topics:          []string{"iotgateway", "iotgateway/write"},
	keys:            rules.Route{Records: "values", Value: "v", Time: "t", Quality: "q"},
	asides:          globs("#/write"),
	identify:        identifyKepwareTag,
	deviceInPayload: true,
	shape:           [][]string{{"values.0.id", "values.0.v"}},
}

// identifyKepwareTag splits Channel.Device.Tag. A system tag such as _System._Time has two parts only.
func identifyKepwareTag(x *reading, record tape.Node) (place, *fault) {
	n := x.tape.Member(record, "id")
	if !x.isName(n) {
		if x.route.device != nil && x.route.signal != nil {
			return place{}, nil
		}
		return place{}, x.missingName(n, "id", "signal")
	}
	id := string(x.tape.Text(n))
	channel, rest, ok := strings.Cut(id, ".")
	if !ok {
		return place{signal: id}, nil
	}
	if device, tag, ok := strings.Cut(rest, "."); ok {
		return place{device: id[:len(channel)+1+len(device)], signal: tag}, nil
	}
	return place{device: channel, signal: rest}, nil
}
