package sim

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"modnav/pkg/geom"
)

func stroller() Obstacle {
	return Obstacle{Shape: geom.Disc(0.25), Legs: true, Times: []float64{1, 3, 5}, Path: []geom.Vec{{X: 2}, {X: 2, Y: 2}, {X: 2.1, Y: 2}}}
}

func TestATrackIsStraightBetweenItsSamplesAndAbsentOutsideThem(t *testing.T) {
	o := stroller()
	assert.Equal(t, geom.Vec{X: 2, Y: 0.5}, o.Position(1.5))
	assert.Equal(t, []bool{false, true, true, false}, []bool{o.Exists(0.9), o.Exists(1), o.Exists(5), o.Exists(5.1)})
}

func TestShinsSwingInOppositionAndKeepTheirFacingAtRest(t *testing.T) {
	o, widest := stroller(), 0.0
	for now := 1.0; now < 5; now += 0.01 {
		shins := o.appendShins(nil, now)
		left, right := shins[0].a.Sub(o.Position(now)), shins[1].a.Sub(o.Position(now))
		assert.InDelta(t, 0, left.Add(right).Len(), 1e-9)
		assert.InDelta(t, -0.09, left.X, 1e-9)
		widest = max(widest, left.Y)
	}
	assert.InDelta(t, 1/(2*math.Pi*0.9), widest, 0.001)
}

func TestSensorsSeeShinsAndContactIsWithTheBody(t *testing.T) {
	w := NewWorld(&Scenario{Obstacles: []Obstacle{stroller()}})
	from := geom.Pose{Y: 2}
	assert.InDelta(t, 1.85, w.Clearance(geom.Disc(0), from, 5, 9), 1e-9)
	assert.InDelta(t, 2.1-0.09-0.06, newFan(0.002, 3).cast(w, from, 5, 9, sense{light, 0.2})[1], 0.002)
}
