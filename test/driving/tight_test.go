package driving

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/robot"
	"modnav/test/rig"
)

func rectangle(t *testing.T, front, back, halfWidth float64, lidar robots.Lidar) robots.Spec {
	t.Helper()
	footprint, err := geom.Polygon([]geom.Vec{{X: front, Y: halfWidth}, {X: -back, Y: halfWidth}, {X: -back, Y: -halfWidth}, {X: front, Y: -halfWidth}})
	require.NoError(t, err)
	return robots.Spec{
		Robot: robot.Robot{
			Footprint: footprint, MaxSpeed: 1, MaxReverseSpeed: 0.3, MaxTurnRate: 1.5, MaxAcceleration: 1, MaxTurnAcceleration: 2.5,
			CommandDelay: 0.08, OdometryDrift: 0.005,
		},
		Lidars: []robots.Lidar{lidar},
	}
}

func lidar(x, fov float64, beams int) robots.Lidar {
	return robots.Lidar{Pose: geom.Pose{X: x}, FOV: fov, Beams: beams, MinRange: 0.05, MaxRange: 12, Rate: 15, Noise: 0.01}
}

func block(left, bottom, right, top float64) sim.Obstacle {
	return sim.Box(geom.Pose{X: (left + right) / 2, Y: (bottom + top) / 2}, right-left, top-bottom)
}

func inARoom(r robots.Spec, start geom.Pose, goal geom.Vec, obstacles ...sim.Obstacle) *sim.Scenario {
	walls := rig.Enclosure(-5, -4, 5, 4)
	return &sim.Scenario{
		Robot: r, Start: start, Goal: sim.Goal{Pose: geom.At(goal, 0), Tolerance: 0.3}, TimeLimit: 90, Obstacles: append(walls, obstacles...),
	}
}

func TestAwkwardBodiesPassADoorThatTheyFit(t *testing.T) {
	for name, r := range map[string]robots.Spec{
		"long":      rectangle(t, 0.5, 0.5, 0.22, lidar(0, 6.27, 360)),
		"wide":      rectangle(t, 0.2, 0.2, 0.45, lidar(0, 6.27, 360)),
		"long nose": rectangle(t, 0.8, 0.2, 0.28, lidar(0.6, 4.7, 360)),
		"long tail": rectangle(t, 0.2, 0.7, 0.25, lidar(0.1, 4.7, 360)),
	} {
		t.Run(name, func(t *testing.T) {
			jamb := r.Footprint.HalfWidth() + 0.09
			rig.Start(t, inARoom(r, geom.Pose{X: -1.5, Y: -2.5, Yaw: math.Pi / 2}, geom.Vec{X: 1.5, Y: 2.5},
				block(0, jamb, 0.15, 4), block(0, -4, 0.15, -jamb))).Reach()
		})
	}
}

func deadEnd(r robots.Spec) []sim.Obstacle {
	side := r.Footprint.HalfWidth() + 0.09
	return []sim.Obstacle{block(-1.5, side, 2, side+0.1), block(-1.5, -side-0.1, 2, -side), block(2, -side, 2.1, side)}
}

func TestARobotWithABlindRearReversesOutOfADeadEndThatItHasSeen(t *testing.T) {
	jackal := rig.Robot(t, "jackal")
	r := rig.Start(t, inARoom(jackal, geom.Pose{X: -3}, geom.Vec{X: 1.2}, deadEnd(jackal)...))
	r.Reach()
	out := sim.Goal{Pose: geom.Pose{X: -4, Y: 2}, Tolerance: 0.3}
	r.Send(out)
	r.Arrive(40, out)
}

func TestARobotSwitchedOnInADeadEndDoesNotReverseIntoTheUnseen(t *testing.T) {
	for _, body := range []robots.Spec{rectangle(t, 0.5, 0.5, 0.34, lidar(0.4, 4.7, 360)), rectangle(t, 0.8, 0.2, 0.28, lidar(0.6, 4.7, 360))} {
		r := rig.Start(t, inARoom(body, geom.Pose{X: 0.5}, geom.Vec{X: -4, Y: 2}, deadEnd(body)...))
		r.Send(r.Scenario.Goal)
		r.GiveUp(60, "no passage fits")
		require.Greater(t, r.Body.Pose().X, 0.25)
	}
}

// twoRooms has a door 0.7 m wide at the origin and, if asked, a wider one at y = 2.
func twoRooms(secondDoor bool) *grid.Map {
	return rig.FloorPlan(8, 6, geom.Pose{X: -4, Y: -3}, func(x, y float64) bool {
		door := rig.Within(y, 2.65, 3.35) || secondDoor && rig.Within(y, 4.5, 5.5)
		return rig.Within(x, 0.05, 7.95) && rig.Within(y, 0.05, 5.95) && (door || !rig.Within(x, 4, 4.1))
	})
}

func TestADoorFoundShutIsTriedAgainForALaterGoal(t *testing.T) {
	door := block(0, -0.35, 0.1, 0.35)
	door.Until = 35
	r := rig.Start(t, &sim.Scenario{
		Robot: rig.Robot(t, "turtlebot3"), Map: twoRooms(false), Start: geom.Pose{X: -1.5},
		Goal: sim.Goal{Pose: geom.Pose{X: 1.5}, Tolerance: 0.3}, TimeLimit: 60, Obstacles: []sim.Obstacle{door},
	})
	r.Config.Patience = 0
	r.Send(r.Scenario.Goal)
	r.GiveUp(10, "no passage")
	outOfSight := sim.Goal{Pose: geom.Pose{X: -3.4, Y: 2.4}, Tolerance: 0.3}
	r.Send(outOfSight)
	r.Arrive(24, outOfSight)
	r.Run(door.Until - r.Time())
	r.Reach()
}

func TestADoorThatIsNarrowerThanOnTheMapIsLeftForAnother(t *testing.T) {
	// Each post is so near a mapped jamb that it could be that jamb, seen from a pose that is a little off.
	rig.Start(t, &sim.Scenario{
		Robot: rig.Robot(t, "turtlebot3"), Map: twoRooms(true), Start: geom.Pose{X: -1.5}, Goal: sim.Goal{Pose: geom.Pose{X: 1.5}, Tolerance: 0.3},
		TimeLimit: 90, Obstacles: []sim.Obstacle{block(0, 0.24, 0.1, 0.35), block(0, -0.35, 0.1, -0.24)},
	}).Reach()
}

func TestSpaceBetweenFarApartBeamsIsNotTakenForFree(t *testing.T) {
	body := rectangle(t, 0.2, 0.2, 0.2, lidar(0, 6.28, 2)) // both beams look backwards
	r := rig.Start(t, inARoom(body, geom.Pose{}, geom.Vec{X: 4}, sim.Circle(geom.Vec{X: 2}, 0.3)))
	r.Send(r.Scenario.Goal)
	r.GiveUp(30, "no progress")
}

func TestSonarFindsItsWayOutOfAnAlleyOfSmoothWalls(t *testing.T) {
	nomad := rig.Robot(t, "nomad200")
	nomad.Rangers[0].MaxIncidence = 40 * math.Pi / 180
	scenario := inARoom(nomad, geom.Pose{X: -2, Y: 0.2, Yaw: 0.2}, geom.Vec{X: 4},
		sim.Walls(0.15, geom.Vec{X: -2.5, Y: 1}, geom.Vec{X: 1.5, Y: 1}, geom.Vec{X: 1.5, Y: -1}, geom.Vec{X: -2.5, Y: -1})...)
	rig.Start(t, scenario).Reach()
}
