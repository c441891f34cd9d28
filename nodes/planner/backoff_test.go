package planner

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyADearSearchThatKeepsFailingIsPutOff(t *testing.T) {
	var b backoff
	b.note(0, false, 50_000)
	assert.Less(t, b.until, repeat)
	for range 100 {
		b.note(0, false, 50_000)
	}
	assert.Greater(t, b.until, 1.0)
	b.note(0, false, 100)
	assert.Less(t, b.until, repeat)
	b.note(0, true, 50_000)
	b.note(0, false, 50_000)
	assert.Less(t, b.until, repeat)
}
