package field

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/test/rig"
)

func TestFieldReport05AReadingOfMaxRangeIsNoObstacle(t *testing.T) {
	each(t, builtIn(t, "pioneer3", "nomad200"), func(t *testing.T, body robots.Spec) {
		body.OdometryDrift = 0
		r := rig.Start(t, trip(body, vec(8, 0)))
		rig.Tamper(r, topics.Ranges, func(m *msgs.Range) bool {
			m.MaxRange = min(m.MaxRange, 1) // near enough to matter, were it taken for an echo
			m.Range = m.MaxRange
			return true
		})
		r.Reach()
		if offset := widestOffset(r, 0, 8); offset > 0.02 || r.Time() > 8/body.MaxSpeed+3 {
			t.Errorf("strayed %.3f m, and took %.1f s", offset, r.Time())
		}
	})
}

func TestFieldReport06OnlyARunOfEmptyReadingsClearsAnEcho(t *testing.T) {
	type silence struct {
		reading float64
		clears  bool
	}
	each(t, map[string]silence{"over the maximum": {5.01, true}, "+Inf": {math.Inf(1), true}, "NaN": {math.NaN(), false}}, func(t *testing.T, s silence) {
		body := rig.Robot(t, "pioneer3")
		r, readings := rig.Start(t, trip(body, vec(3, 0))), 0
		marked, place := watchPoints(r), body.Rangers[0].Poses[3].Apply(vec(0.5, 0))
		r.Run(2)
		rig.Tamper(r, topics.Ranges, func(m *msgs.Range) bool {
			if m.Header.FrameID == "sonar_3" {
				if m.Range = float32(s.reading); readings == 0 {
					m.Range = 0.5
				}
				readings++
			}
			return true
		})
		r.Await(1, "the echo and one empty reading", func() bool { return readings == 2 })
		if r.Run(0.2); !marked(place) {
			t.Error("one lost echo has cleared the mark")
		}
		if r.Run(3); marked(place) == s.clears {
			t.Errorf("after %d such readings, marked is %v", readings-1, marked(place))
		}
	})
}

func TestFieldReport06TooNearToMeasureBlocks(t *testing.T) {
	r := rig.Start(t, trip(rig.Robot(t, "pioneer3"), vec(3, 0)))
	rig.Tamper(r, topics.Ranges, func(m *msgs.Range) bool {
		if m.Header.FrameID == "sonar_3" || m.Header.FrameID == "sonar_4" {
			m.Range = float32(math.Inf(-1))
		}
		return true
	})
	r.Run(1)
	r.Send(r.Scenario.Goal)
	r.Run(10)
	for _, command := range r.Commands {
		if command.Speed > 0 {
			t.Fatalf("drove forward at %.1f s", command.Time)
		}
	}
}

func TestFieldReport07GlassStaysUntilItIsTakenAway(t *testing.T) {
	const removedAt = 60
	pane := sim.Box(geom.Pose{X: 1.5}, 0.02, 1.2)
	pane.Glass, pane.Until = true, removedAt
	r := rig.Start(t, trip(withLidar(t), vec(3, 0), append(room(-1, -0.6, 4, 0.6), pane)...))
	marked := watchPoints(r)
	r.Send(r.Scenario.Goal)
	r.GiveUp(removedAt-5, "no passage")
	r.Send(sim.Goal{Pose: geom.Pose{X: 0.7}, HasYaw: true, Tolerance: 0.25})
	if r.Run(removedAt - r.Time() - 0.1); !marked(vec(1.5, 0)) {
		t.Error("the lidar has erased the pane")
	}
	if r.Run(3); marked(vec(1.5, 0)) {
		t.Error("the pane has left a mark")
	}
	r.Reach()
}

func TestFieldReport08NavigationOutlivesASensor(t *testing.T) {
	course := func(t *testing.T, body robots.Spec, prepare ...func(*rig.Rig)) *rig.Rig {
		t.Helper()
		r := rig.Start(t, trip(body, vec(6, 0), append(room(-1, -2, 7, 2), sim.Circle(vec(4, 0), 0.3))...), prepare...)
		r.Send(r.Scenario.Goal)
		r.Run(1.5)
		return r
	}
	t.Run("the sonars are left out", func(t *testing.T) {
		r := course(t, withLidar(t), func(r *rig.Rig) { r.Config.RangeTopics = nil })
		if r.Arrive(20, r.Scenario.Goal); strings.Contains(r.Log.String(), "sonar") {
			t.Error("complained of a sensor that was left out on purpose")
		}
	})
	t.Run("the sonars are switched off", func(t *testing.T) {
		r := course(t, withLidar(t))
		rig.Tamper(r, topics.Ranges, func(*msgs.Range) bool { return false })
		r.Arrive(40, r.Scenario.Goal)
	})
	t.Run("one of 16 fails", func(t *testing.T) {
		r := course(t, rig.Robot(t, "pioneer3"))
		rig.Tamper(r, topics.Ranges, func(m *msgs.Range) bool { return m.Header.FrameID != "sonar_4" })
		r.Run(1.7)
		expectWords(t, r.Driver.Warning, "sonar_4")
		noticed := len(r.Trace)
		r.Arrive(40, r.Scenario.Goal)
		for _, sample := range r.Trace[noticed:] {
			if sample.Velocity.Speed > r.Body.Robot.MaxSpeed/2+0.001 {
				t.Fatalf("drove towards it at %.2f m/s", sample.Velocity.Speed)
			}
		}
	})
}

func TestFieldReport09APostOnTheLeftStaysOnTheLeft(t *testing.T) {
	each(t, map[string]func(*robots.Lidar){
		"upright":            func(*robots.Lidar) {},
		"yaw π":              func(l *robots.Lidar) { l.Pose.Yaw = math.Pi },
		"roll π":             func(l *robots.Lidar) { l.UpsideDown = true },
		"negative increment": func(l *robots.Lidar) { l.Clockwise = true },
		"all three":          func(l *robots.Lidar) { l.Pose.Yaw, l.UpsideDown, l.Clockwise = math.Pi, true, true },
	}, func(t *testing.T, mount func(*robots.Lidar)) {
		body := rig.Robot(t, "turtlebot3")
		mount(&body.Lidars[0])
		r := rig.Start(t, trip(body, vec(1.6, 1.2), sim.Circle(vec(0.8, 0.6), 0.1)))
		marked := watchPoints(r)
		if r.Run(1); !marked(vec(0.8, 0.6)) || marked(vec(0.8, -0.6)) || marked(vec(-0.8, 0.6)) || marked(vec(-0.8, -0.6)) {
			t.Error("the post is not where it stands, or is somewhere else too")
		}
		r.Reach()
	})
}

func TestFieldReport28FiveBeamScansMakeASonarRing(t *testing.T) {
	body := rig.Robot(t, "pioneer3")
	sonars := body.Rangers[0]
	body.Rangers = nil
	for _, pose := range sonars.Poses {
		body.Lidars = append(body.Lidars, robots.Lidar{
			Pose: pose, FOV: sonars.Cone, Beams: 5, MinRange: sonars.MinRange, MaxRange: sonars.MaxRange, Rate: sonars.Rate, Noise: sonars.Noise,
		})
	}
	obstacles := append(room(-1, -2, 7, 2), sim.Box(geom.Pose{X: 2, Y: 0.6}, 0.4, 2.8), sim.Box(geom.Pose{X: 4.2, Y: -0.6}, 0.4, 2.8))
	rig.Start(t, trip(body, vec(6, 0), obstacles...), func(r *rig.Rig) {
		// As through a bridge, each has a topic of its own, and the robot file says nothing of sensors.
		r.Config.ScanTopics = nil
		bridge, outlets := r.Bus.Node("bridge"), map[string]bus.Publisher[msgs.LaserScan]{}
		for i := range body.Lidars {
			topic := topics.Scan.Named(fmt.Sprintf("sonar_%d", i))
			r.Config.ScanTopics = append(r.Config.ScanTopics, topic.Name)
			outlets[fmt.Sprintf("lidar_%d", i)] = bus.Advertise(bridge, topic)
		}
		rig.Watch(r, topics.Scan, func(m *msgs.LaserScan) { outlets[m.Header.FrameID].Publish(m) })
	}).Reach()
}
