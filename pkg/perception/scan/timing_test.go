package scan

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAJumpOfTheOdometryDoesNotChangeTheTiming(t *testing.T) {
	var timing Timing
	for range 8 {
		timing.correct(comparison{correction: 0, weight: 1})
	}
	burst := comparison{correction: 0.3, weight: 900}
	timing.correct(burst)
	timing.correct(burst)
	assert.Zero(t, timing.Correction)

	for range keptComparisons {
		timing.correct(comparison{correction: 0.3, weight: 1})
	}
	assert.InDelta(t, 0.3, timing.Correction, 1e-9)
}
