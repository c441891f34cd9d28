package field

import (
	"math"
	"strings"
	"testing"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/test/rig"
)

func vec(x, y float64) geom.Vec { return geom.Vec{X: x, Y: y} }

// trip is a scenario that starts at the origin, facing along x.
func trip(r robots.Spec, goal geom.Vec, obstacles ...sim.Obstacle) *sim.Scenario {
	return &sim.Scenario{Robot: r, Goal: sim.Goal{Pose: geom.At(goal, 0), Tolerance: 0.25}, TimeLimit: 60, Obstacles: obstacles}
}

// room returns four walls whose inner faces lie on a rectangle.
func room(left, bottom, right, top float64) []sim.Obstacle {
	const half = rig.WallThickness / 2
	return rig.Enclosure(left-half, bottom-half, right+half, top+half)
}

// withLidar returns a Pioneer that has a lidar as well as its sonars.
func withLidar(t *testing.T) robots.Spec {
	t.Helper()
	r := rig.Robot(t, "pioneer3")
	r.Lidars = rig.Robot(t, "turtlebot3").Lidars
	return r
}

// watchPoints returns a function that reports whether fusion's latest picture has an obstacle near a place.
func watchPoints(r *rig.Rig) (marked func(place geom.Vec) bool) {
	var points []geom.Vec
	rig.Watch(r, topics.Surroundings, func(m *msgs.Surroundings) { points = append(points[:0], m.Points...) })
	return func(place geom.Vec) bool {
		for _, p := range points {
			if p.Dist(place) < 0.2 {
				return true
			}
		}
		return false
	}
}

// widestOffset is the farthest that the robot has been from the x axis, between two values of x.
func widestOffset(r *rig.Rig, from, to float64) (offset float64) {
	for _, sample := range r.Trace {
		if rig.Within(sample.Pose.X, from, to) {
			offset = max(offset, math.Abs(sample.Pose.Y))
		}
	}
	return offset
}

func expectWords(t *testing.T, said, words string) {
	t.Helper()
	if !strings.Contains(said, words) {
		t.Errorf("got %q, want it to say %q", said, words)
	}
}

// each runs a test for every named case.
func each[Case any](t *testing.T, cases map[string]Case, test func(*testing.T, Case)) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}

func builtIn(t *testing.T, names ...string) map[string]robots.Spec {
	t.Helper()
	robots := map[string]robots.Spec{}
	for _, name := range names {
		robots[name] = rig.Robot(t, name)
	}
	return robots
}
