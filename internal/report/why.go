package report

import (
	"fmt"
	"math"
	"strings"

	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
	"modnav/pkg/robot"
	"modnav/pkg/ros/sensors"
)

const (
	standing   = 0.02 // in m/s and rad/s
	fullShare  = 0.95 // of the top speed
	soundShare = 0.9  // of valid readings; a sensor with fewer is named
	maxText    = 300  // characters of a sentence, whatever names a bag holds
)

// A mood is the kind of a moment, which colours the page's time line.
type mood string

const (
	idle     mood = "idle"
	cruising mood = "cruising"
	slowed   mood = "slowed"
	guarded  mood = "guarded"
	stopped  mood = "stopped"
	faulty   mood = "fault"
)

// A situation is the latest word of each node.
type situation struct {
	robot    *robot.Robot
	picture  msgs.Surroundings
	goal     msgs.Goal
	mission  msgs.MissionStatus
	driver   msgs.DriverStatus
	decision msgs.Decision
	decided  bool // since the goal became active
	sent     geom.Velocity
	noRoute  string
}

// why says in a sentence what the robot is doing and for what reasons, the weightiest first.
func (s *situation) why(all []*sensors.Sensor) (mood, string) {
	kind, doing, reasons := s.reasons()
	if doubt := s.doubt(all); doubt != "" && kind != faulty {
		reasons = append(reasons, doubt)
	}
	if len(reasons) > 0 {
		doing += ": " + strings.Join(reasons, ", ")
	}
	return kind, shorten(doing)
}

func (s *situation) reasons() (kind mood, doing string, reasons []string) {
	switch {
	case !s.goal.Active && s.mission.State == msgs.MissionGaveUp:
		return faulty, s.ending(), nil
	case !s.goal.Active && s.mission.State > msgs.MissionActive:
		return idle, s.ending(), nil
	case s.driver.Fault != "":
		return faulty, "stopped", []string{s.driver.Fault}
	case !s.goal.Active:
		return idle, "idle", []string{"there is no goal"}
	case !s.decided:
		return stopped, "waiting", []string{"the coordinator has not decided yet"}
	}
	asked := s.decision.Velocity
	kind, doing = s.motion()
	if s.decision.Winner != "" {
		reasons = append(reasons, s.decision.Winner+" leads")
	}
	switch cut := asked.Linear().Len() - s.sent.Linear().Len(); {
	case kind == stopped && (asked.Linear().Len() >= standing || math.Abs(asked.TurnRate) >= standing):
		return guarded, doing, append(reasons, "but the guard refuses to move")
	case cut >= standing:
		return guarded, doing, append(reasons, fmt.Sprintf("the guard cut %.2f m/s to %.2f", asked.Speed, s.sent.Speed))
	case s.noRoute != "":
		reasons = append(reasons, "there is no route ("+s.noRoute+")")
	case s.decision.Limit == "full speed" && kind == slowed:
		doing = "driving"
	case s.decision.Limit != "" && kind != cruising:
		reasons = append(reasons, s.decision.Limit)
	}
	return kind, doing, reasons
}

// motion names what the base was told to do.
func (s *situation) motion() (mood, string) {
	switch v := s.sent; {
	case v.Speed >= fullShare*s.robot.MaxSpeed:
		return cruising, "full speed"
	case math.Abs(v.Side) >= max(standing, math.Abs(v.Speed)):
		return slowed, "moving sideways"
	case v.Speed >= standing:
		return slowed, "slowed"
	case v.Speed <= -standing:
		return slowed, "backing"
	case v.TurnRate >= standing:
		return slowed, "turning left on the spot"
	case v.TurnRate <= -standing:
		return slowed, "turning right on the spot"
	default:
		return stopped, "standing"
	}
}

func (s *situation) ending() string {
	switch s.mission.State {
	case msgs.MissionReached:
		return "arrived at the goal"
	case msgs.MissionCancelled:
		return "cancelled: " + s.mission.Reason
	default:
		return "gave up: " + s.mission.Reason
	}
}

// doubt names the least valid group of sensors, such as "left sonars 60% valid", unless all are sound.
func (s *situation) doubt(all []*sensors.Sensor) string {
	type group struct{ sum, count float64 }
	var groups [scan.Infrared + 1][len(sides)]group
	worst, text := soundShare, ""
	for _, health := range s.picture.Sensors {
		for _, sensor := range all {
			switch {
			case sensor.Frame != health.Frame || len(sensor.Rays) == 0:
			case sensor.Kind == scan.Depth:
				if health.Valid < worst {
					worst, text = health.Valid, "camera "+sensor.Frame
				}
			case sensor.Kind != scan.Lidar:
				g := &groups[sensor.Kind][side(geom.Wrap(sensor.Bearing))]
				g.sum, g.count = g.sum+health.Valid, g.count+1
			case health.Valid < worst:
				worst, text = health.Valid, "lidar "+sensor.Frame
			}
		}
	}
	for kind, name := range [...]string{scan.Sonar: "sonar", scan.Infrared: "infrared sensor"} {
		for i, g := range groups[kind] {
			if g.count > 0 && g.sum/g.count < worst {
				if worst, text = g.sum/g.count, sides[i]+" "+name; g.count > 1 {
					text += "s"
				}
			}
		}
	}
	if text == "" {
		return ""
	}
	return fmt.Sprintf("%s %.0f%% valid", text, 100*worst)
}

var sides = [...]string{"front", "left", "rear", "right"}

func side(bearing float64) int { return int(math.Round(bearing/(math.Pi/2))) & 3 }

func describeGoal(g *msgs.Goal) string {
	return fmt.Sprintf("set out for (%.2f, %.2f)", g.Pose.X, g.Pose.Y)
}

func shorten(text string) string {
	if len(text) <= maxText {
		return text
	}
	return strings.ToValidUTF8(text[:maxText], "") + "…"
}
