package mnn

import (
	"math"
	"testing"
)

func TestNeighbouringCodesDifferInOneBit(t *testing.T) {
	for d := range directions {
		code := d.Code()
		if decode(code) != d || Toward(d.Angle()) != d {
			t.Errorf("%v decodes as %v, and its angle is towards %v", d, decode(code), Toward(d.Angle()))
		}
		if before := (max(d, 1) - 1).Code(); d > North && squaredDistance(code[:], before[:]) != 1 {
			t.Errorf("%v is %v, after %v", d, code, before)
		}
	}
}

func TestTowardBinsAtTheMidpoints(t *testing.T) {
	for degrees, want := range map[float64]Direction{
		22: North, -22: North, 23: NorthWest, 67: NorthWest, -23: NorthEast, 68: West, 134: West, -68: East, 136: South, -180: South, 350: North,
	} {
		if got := Toward(degrees * math.Pi / 180); got != want {
			t.Errorf("%g°: got %v, want %v", degrees, got, want)
		}
	}
}

func TestFuse(t *testing.T) {
	far := math.Inf(1)
	expectNear(t, "ranges", []float64{Fuse(0.5, 0.2), Fuse(-far, 0.1), Fuse(0.5, far), Fuse(0.7, 0.2), Fuse(3, 0.2)}, 0.2, 0.1, 0.6, 0.7, 1)
}
