package decode

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDoubts(t *testing.T) {
	s := newStream(t, `routes: [{topic: "a/*"}, {topic: "$share/g/a"}, {topic: b, records: "data[*]", skip: ["t[0]"]},
		{topic: "c/{line}", when: "line == 1"}, {topic: "d*/{line}", when: "kind == 1", value: "t[°C]"}]`)
	var found []string
	for _, doubt := range s.decoder.Doubts() {
		found = append(found, fmt.Sprintf("%d %s", doubt.Route, doubt.Key))
	}
	assert.Equal(t, []string{"0 topic", "1 topic", "2 records", "2 skip", "3 when"}, found)
}
