package decode

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/model/rules"
)

func TestBytesAreShownAsTheirRouteParsesThem(t *testing.T) {
	r := rules.Default()
	r.Routes = []rules.Route{
		{Topic: "bytes", Format: "bytes", Layout: []rules.LayoutField{{Name: "t", At: new(0), Type: "i16be"}}},
		{Topic: "cbor", Format: "cbor"},
	}
	decoder, err := Compile(r)
	require.NoError(t, err)
	for _, c := range [][3]string{
		{"bytes", "\xff\xfe", `{"t":-2}`},
		{"cbor", "\xa2\x61a\x1b\xff\xff\xff\xff\xff\xff\xff\xff\x61\"\x82\xf5\xf6",
			`{"a":18446744073709551615,"\"":[true,null]}`},
		{"unrouted", "\x81\xa1t\x07", `{"t":7}`},
		{"cbor", "\xa2\x00\x01", ""},
	} {
		require.Equal(t, c[2], string(decoder.AsJSON(&model.Message{Topic: c[0], Payload: []byte(c[1])})))
	}
}
