package model

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestExcerpt(t *testing.T) {
	assert.Equal(t, `°C "x"\n\x00\xff\x1b\u202e`, Excerpt("°C \"x\"\n\x00\xff\x1b\u202e", 40))
	assert.Equal(t, "ééé…", Excerpt([]byte(strings.Repeat("é", 100)), 3))
	assert.Equal(t, "ééé", Excerpt("ééé", 3))
}
