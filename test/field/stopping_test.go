package field

import (
	"testing"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/test/rig"
)

// speeding returns a Jackal at full speed in a long room.
func speeding(t *testing.T) *rig.Rig {
	t.Helper()
	r := rig.Start(t, trip(rig.Robot(t, "jackal"), vec(7, 0), room(-1, -2, 8, 2)...))
	r.Send(r.Scenario.Goal)
	r.Await(3, "full speed", func() bool { return r.Speed() > 1.95 })
	return r
}

func TestFieldReport01MissingOrOldScansStopTheRobot(t *testing.T) {
	each(t, map[string]func(*msgs.LaserScan) bool{
		"missing": func(*msgs.LaserScan) bool { return false },
		"old": func(m *msgs.LaserScan) bool {
			m.Header.Stamp.Sec -= 2
			return true
		},
	}, func(t *testing.T, spoil func(*msgs.LaserScan) bool) {
		r := speeding(t)
		rig.Tamper(r, topics.Scan, spoil)
		r.Await(0.3+r.Speed()/r.Body.Robot.MaxAcceleration, "a standstill", func() bool { return r.Speed() == 0 })
		expectWords(t, r.Driver.Fault, "lidar_0")
	})
}

func TestFieldReport02TheLastCommandIsZeroHoweverTheGoalEnds(t *testing.T) {
	type ending struct {
		cause func(*rig.Rig)
		state uint8
	}
	each(t, map[string]ending{
		"success": {func(*rig.Rig) {}, msgs.MissionReached},
		"cancel": {func(r *rig.Rig) {
			bus.Advertise(r.Bus.Node("user"), topics.CancelGoal).Publish(&msgs.Empty{})
		}, msgs.MissionCancelled},
		"abort": {func(r *rig.Rig) {
			bus.Advertise(r.Bus.Node("base"), topics.DriverStatus).Publish(&msgs.DriverStatus{Fault: "a bumper is pressed", Fatal: true})
		}, msgs.MissionGaveUp},
		"signal": {func(r *rig.Rig) {
			r.Bus.Shutdown()
			r.Bus.Kill("driver")
		}, msgs.MissionGaveUp},
	}, func(t *testing.T, e ending) {
		r := speeding(t)
		e.cause(r)
		r.Await(10, "the goal to end", r.Ended)
		r.Run(1.5)
		if last := r.Commands[len(r.Commands)-1]; r.Mission.State != e.state || last.Velocity != (geom.Velocity{}) || r.Speed() != 0 {
			t.Errorf("ended in state %d, at %g m/s, with the command %v", r.Mission.State, r.Speed(), last)
		}
	})
}

func TestFieldReport04ASealedRoomEndsTheGoalWithoutContact(t *testing.T) {
	type sealed struct {
		robot  string
		smooth bool // the walls give no echo beyond 40° of incidence
		mapped bool
		within float64
	}
	each(t, map[string]sealed{
		"lidar":         {robot: "jackal", within: 6},
		"slow lidar":    {robot: "turtlebot3", within: 6},
		"lidar and map": {robot: "turtlebot3", mapped: true, within: 1},
		"sonar and map": {robot: "pioneer3", mapped: true, within: 1},
		// Sonar must go along the walls to be sure that there is no door, and again if they are silent at a slant.
		"sonar":                          {robot: "nomad200", within: 40},
		"wide, slow sonar":               {robot: "pioneer3", within: 60},
		"sonar, smooth walls":            {robot: "nomad200", smooth: true, within: 90},
		"wide, slow sonar, smooth walls": {robot: "pioneer3", smooth: true, within: 200},
	}, func(t *testing.T, c sealed) {
		scenario := trip(rig.Robot(t, c.robot), vec(3, 0), room(-1.5, -1.5, 1.5, 1.5)...)
		if c.smooth {
			scenario.Robot.Rangers[0].MaxIncidence = 0.698
		}
		if c.mapped {
			scenario.Map = rig.FloorPlan(6, 3.2, geom.Pose{X: -1.6, Y: -1.6}, func(x, y float64) bool {
				return rig.Within(y, 0.1, 3.1) && (rig.Within(x, 0.1, 3.1) || rig.Within(x, 3.2, 5.9))
			})
		}
		r := rig.Start(t, scenario)
		r.Send(scenario.Goal)
		if !c.mapped {
			c.within += r.Config.Patience
		}
		r.GiveUp(c.within, "no passage")
		t.Logf("gave up at %.0f s", r.Time())
	})
}
