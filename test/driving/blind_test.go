package driving

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/pkg/geom"
	"modnav/test/rig"
)

func TestARobotThatSeesOnlyAheadLooksRoundAndDrives(t *testing.T) {
	camera, sonars := rig.Robot(t, "turtlebot3"), rig.Robot(t, "nomad200")
	camera.Lidars = []robots.Lidar{lidar(0, 1, 100)}
	ring := sonars.Rangers[0]
	ring.MinRange, ring.Poses = 0.05, []geom.Pose{ring.Poses[15], ring.Poses[0], ring.Poses[1]}
	sonars.Rangers = []robots.RangerGroup{ring}
	for name, r := range map[string]robots.Spec{"depth camera": camera, "three sonars": sonars} {
		t.Run(name, func(t *testing.T) {
			rig.Start(t, inARoom(r, geom.Pose{}, geom.Vec{X: 3.5}, sim.Circle(geom.Vec{X: 2}, 0.2))).Reach()
		})
	}
}

func TestABlindTailIsNotSwungIntoWhatStandsByIt(t *testing.T) {
	for name, c := range map[string]struct {
		body     robots.Spec
		obstacle sim.Obstacle
	}{
		"a wall 3 cm behind":     {rig.Robot(t, "jackal"), sim.Box(geom.Pose{X: -0.334}, 0.1, 2)},
		"a post beside the tail": {rectangle(t, 0.9, 0.5, 0.25, lidar(0.1, 4.71, 360)), sim.Circle(geom.Vec{X: -0.45, Y: 0.4}, 0.05)},
	} {
		t.Run(name, func(t *testing.T) { rig.Start(t, inARoom(c.body, geom.Pose{}, geom.Vec{Y: -2.5}, c.obstacle)).Reach() })
	}
}

func TestABlindRearDoesNotBackIntoAWallThatItHasNotSeen(t *testing.T) {
	cropped := rectangle(t, 0.4, 0.4, 0.25, lidar(0, 6.27, 360))
	for name, c := range map[string]struct {
		body    robots.Spec
		outages []sim.Outage
	}{
		"a body three cells long":        {body: rectangle(t, 0.05, 0.1, 0.06, lidar(0.04, math.Pi, 180))},
		"a driver that blanks that side": {cropped, []sim.Outage{{Bearing: math.Pi, Width: 2, Loss: 1}}},
	} {
		t.Run(name, func(t *testing.T) {
			side, behind := c.body.Footprint.HalfWidth()+0.09, -c.body.Footprint.Extent(geom.Vec{X: -1})-0.35
			scenario := inARoom(c.body, geom.Pose{}, geom.Vec{X: -3},
				block(behind, side, 2, side+0.1), block(behind, -side-0.1, 2, -side), block(behind-0.1, -side, behind, side))
			scenario.Outages = c.outages
			result := rig.Start(t, scenario).Drive(scenario.Goal, 20)
			require.Positive(t, result.LeastClearance, result.Verdict())
		})
	}
}

// The cart's front sonar hears the leg from afar, and has lost it long before the corner gets there.
func TestAThinLegIsRememberedWhenItLeavesASonarsCone(t *testing.T) {
	cart := rectangle(t, 0.3, 1, 0.3, robots.Lidar{})
	ring := robots.RangerGroup{Kind: robots.Sonar, Cone: 0.35, MinRange: 0.03, MaxRange: 4, Rate: 10, Noise: 0.01}
	ring.Poses = []geom.Pose{{X: 0.29}, {X: -0.99, Yaw: math.Pi}}
	for _, side := range [...]float64{1, -1} {
		ring.Poses = append(ring.Poses, geom.Pose{X: 0.1, Y: 0.29 * side, Yaw: 0.5 * side}, geom.Pose{X: -0.3, Y: 0.29 * side, Yaw: 1.2 * side})
	}
	cart.Lidars, cart.Rangers = nil, []robots.RangerGroup{ring}
	for _, aside := range []float64{0.24, 0.27, 0.3} {
		leg := sim.Circle(geom.Vec{X: 2.6, Y: aside}, 0.015)
		rig.Start(t, inARoom(cart, geom.Pose{}, geom.Vec{X: 4}, leg)).Reach()
	}
}
