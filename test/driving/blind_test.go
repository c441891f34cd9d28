package driving

import (
	"testing"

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
