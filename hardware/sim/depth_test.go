package sim

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"modnav/hardware/robots"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

func furnishedRoom() *Scenario {
	table, box := Box(geom.Pose{X: 1.5, Y: 0.6, Yaw: 0.3}, 0.6, 1), Box(geom.Pose{X: 1.2, Y: -1}, 0.4, 0.4)
	table.Low, table.High, box.High = 0.7, 0.74, 0.12
	well, next := Box(geom.Pose{X: 2.2, Y: -0.3}, 0.6, 0.8), Box(geom.Pose{X: 2.7, Y: -0.4}, 0.6, 0.8)
	well.Drop, next.Drop = true, true
	return &Scenario{
		Start: geom.Pose{Yaw: 0.1}, Obstacles: []Obstacle{table, box, well, next, Circle(geom.Vec{X: 3, Y: 1.5}, 0.4)},
		Robot: robots.Spec{
			Robot:   robot.Robot{Footprint: geom.Disc(0.2), Height: 0.6},
			Cameras: []robots.Camera{{Pose: geom.Pose{X: 0.1, Yaw: -0.2}, Z: 1.05, Pitch: 0.2, FOV: 1.5, VerticalFOV: 1.4, Width: 60, Height: 50, MinRange: 0.3, MaxRange: 4}},
		},
	}
}

func solidAt(s *Scenario, p geom.Vec, z float64) bool {
	floor := 0.0
	for _, o := range s.Obstacles {
		switch {
		case !o.holds(p, 0):
		case o.Drop:
			floor = -DropDepth
		case o.Slab() && z >= o.Low && z <= o.High, !o.Slab() && z <= WallHeight:
			return true
		}
	}
	return z < floor
}

func TestADepthImageAgreesWithSteppingAlongEachRay(t *testing.T) {
	s := furnishedRoom()
	c := s.Robot.Cameras[0]
	_, shoot := NewBody(s, 1).Camera(0)
	image, eye, wrong := shoot(), s.Start.Compose(c.Pose), 0
	for i := range c.Width * c.Height {
		left := math.Tan(c.FOV/2) * (1 - float64(2*(i%c.Width)+1)/float64(c.Width))
		side := geom.Vec{X: 1, Y: math.Tan(c.VerticalFOV/2) * (1 - float64(2*(i/c.Width)+1)/float64(c.Height))}.Rotate(geom.Unit(-c.Pitch))
		along, want := geom.Vec{X: side.X, Y: left}.Rotate(geom.Unit(eye.Yaw)), math.Inf(1)
		for depth := 0.0; depth < c.MaxRange && math.IsInf(want, 1); depth += 0.002 {
			if solidAt(s, eye.Position().Add(along.Scale(depth)), c.Z+depth*side.Y) {
				want = depth
			}
		}
		if got := float64(math.Float32frombits(binary.LittleEndian.Uint32(image.Data[4*i:]))); got != want && !(math.Abs(got-want) < 0.01) {
			wrong++
		}
	}
	assert.LessOrEqual(t, wrong, 5, "of 3,000 rays, a few graze an edge")
}

func TestASlabIsSolidUnderTheRobotsHeightAndSeenAtItsOwn(t *testing.T) {
	s := furnishedRoom()
	table, box, well := geom.Pose{X: 1.5, Y: 0.6}, geom.Pose{X: 1.2, Y: -1.3}, geom.Pose{X: 1.75, Y: -0.5}
	for place, clear := range map[geom.Pose]bool{table: true, box: false, well: false} {
		assert.Equal(t, clear, s.IsClear(place, 0))
		assert.Equal(t, clear, NewWorld(s).Clearance(s.Robot.Footprint, place, 0, 1) > 0)
	}
	s.Robot.Height = 0
	assert.Zero(t, NewWorld(s).Clearance(s.Robot.Footprint, table, 0, 1))

	for z, want := range map[float64]float64{0.1: 1, 0.2: 9} {
		assert.InDelta(t, want, newFan(0.01, 3).cast(NewWorld(s), geom.Pose{Y: -1}, 0, 9, sense{light, z})[1], 1e-9)
	}
	assert.InDelta(t, 9, newFan(0.01, 3).cast(NewWorld(s), geom.Pose{Y: -0.3}, 0, 9, sense{light, 0})[1], 1e-9, "over the drops")
}
