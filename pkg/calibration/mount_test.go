package calibration

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATransformIsOfferedOnlyIfItIsMeasuredWell(t *testing.T) {
	for deviation, remedy := range map[float64]string{0.01: "yaw 2.800", 0.3: "measure how it sits"} {
		findings := Mounting{Yaw: Measure{2.8, deviation}}.Findings(nil, "laser", Mount{})
		require.Len(t, findings, 1)
		assert.Contains(t, findings[0].Remedy, remedy)
		assert.True(t, findings[0].Unsafe)
	}
}
