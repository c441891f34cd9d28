package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"unicode"

	"modnav/internal/stack"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bag"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/sensors"
	"modnav/pkg/ros/tf"
)

const maxWarnings = 8

// A tally listens to a replay.
type tally struct {
	config *stack.Config
	node   bus.Node
	suite  *sensors.Set
	// onReading, if set, is also given each reading.
	onReading func(*sensors.Sensor)

	scans, ranges, clouds, readings, decisions int
	asked                                      float64 // the sum of the speeds decided on
	wins                                       map[string]int
	mission                                    msgs.MissionStatus
	missionAt                                  float64
	reachedAt                                  *float64
	final                                      *geom.Pose
	lost                                       bool
	foundAt                                    *float64
	warnings                                   []Warning

	fault               string // the driver's latest
	faultSince, timedTo float64
}

// Warning is a complaint of the nodes.
type Warning struct {
	Time  float64 `json:"time"` // of the first
	Count int     `json:"count"`
	Text  string  `json:"text"`
	// For a fault that stops the robot, the seconds that it lasted: in all, and at a stretch.
	Total   float64 `json:"total,omitempty"`
	Longest float64 `json:"longest,omitempty"`
}

func (t *tally) listen(n bus.Node) {
	c := t.config
	t.node, t.wins = n, map[string]int{}
	t.suite = sensors.Listen(n, c.Sources, &c.Robot, func(s *sensors.Sensor) {
		t.readings++
		if t.onReading != nil {
			t.onReading(s)
		}
	})
	for _, name := range c.ScanTopics {
		bus.Subscribe(n, topics.Scan.Named(name), func(*msgs.LaserScan) { t.scans++ })
	}
	for _, name := range c.RangeTopics {
		bus.Subscribe(n, topics.Ranges.Named(name), func(*msgs.Range) { t.ranges++ })
	}
	for _, name := range c.CloudTopics {
		bus.Subscribe(n, topics.Cloud.Named(name), func(*msgs.PointCloud2) { t.clouds++ })
	}
	for _, name := range c.DepthTopics {
		bus.Subscribe(n, topics.DepthImage.Named(name), func(*msgs.Image) { t.clouds++ })
	}
	bus.Subscribe(n, topics.Odom.Named(c.OdomTopic), func(*msgs.Odometry) { t.notePose() })
	bus.Subscribe(n, topics.Decision, func(m *msgs.Decision) {
		const maxBehaviours = 16
		t.decisions, t.asked = t.decisions+1, t.asked+m.Velocity.Speed
		if m.Winner != "" && len(t.wins) < maxBehaviours {
			t.wins[bag.Printable(m.Winner)]++
		}
	})
	bus.Subscribe(n, topics.DriverStatus, func(m *msgs.DriverStatus) {
		t.timeFault()
		if fault := withoutNumbers(bag.Printable(m.Fault)); fault != t.fault {
			t.fault, t.faultSince = fault, n.Steady()
		}
	})
	bus.Subscribe(n, topics.LocalizerStatus, func(m *msgs.LocalizerStatus) {
		if m.Lost {
			t.foundAt = nil
		} else if t.lost {
			t.foundAt = new(n.Steady())
		}
		t.lost = m.Lost
	})
	bus.Subscribe(n, topics.MissionStatus, func(m *msgs.MissionStatus) {
		if m.State == t.mission.State && m.GoalID == t.mission.GoalID {
			return
		}
		t.mission, t.missionAt = *m, n.Steady()
		if m.State == msgs.MissionReached {
			t.reachedAt = new(t.missionAt)
		}
	})
}

// timeFault adds the time since it was last called to the warning that told of the present fault.
func (t *tally) timeFault() {
	now := t.node.Steady()
	for i := range t.warnings {
		if w := &t.warnings[i]; t.fault != "" && strings.HasSuffix(withoutNumbers(w.Text), ": "+t.fault) {
			// A fault at the start is counted from when it was first complained of.
			w.Total = w.Total + now - max(t.timedTo, w.Time)
			w.Longest = max(w.Longest, now-max(t.faultSince, w.Time))
		}
	}
	t.timedTo = now
}

func withoutNumbers(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "#")
}

// pose returns where the robot is in the map's frame, if that is known.
func (t *tally) pose() (geom.Pose, bool) {
	pose, placed := t.suite.At(t.node.Now())
	odom, located := t.suite.Frames.Pose(t.config.MapFrame, t.config.OdomFrame, tf.Latest)
	pose = odom.Compose(pose)
	return pose, placed && located && geom.Finite(pose.X, pose.Y, pose.Yaw)
}

// notePose keeps the pose at the latest odometry, since a bag may go on long after that ends.
func (t *tally) notePose() {
	if pose, known := t.pose(); known {
		if t.final == nil {
			t.final = &geom.Pose{}
		}
		*t.final = pose
	}
}

// unusable says why the nodes could make nothing of the bag, if they could not.
func (t *tally) unusable() error {
	switch {
	case t.readings == 0:
		return errors.New("no reading could be used: " + cmp.Or(t.suite.Silence(), t.suite.Trouble()))
	case t.final == nil:
		return errors.New("the robot was never located: " + cmp.Or(t.suite.Trouble(), t.suite.Frames.Missing(t.config.MapFrame, t.config.OdomFrame)))
	default:
		return nil
	}
}

// tallyLog keeps the nodes' warnings, and counts as one those that differ only in their numbers.
type tallyLog tally

func (l *tallyLog) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }
func (l *tallyLog) WithAttrs([]slog.Attr) slog.Handler               { return l }
func (l *tallyLog) WithGroup(string) slog.Handler                    { return l }

func (l *tallyLog) Handle(_ context.Context, r slog.Record) error {
	text := r.Message
	r.Attrs(func(a slog.Attr) bool {
		text += fmt.Sprint(" ", a)
		return true
	})
	text = bag.Printable(text)
	if i := slices.IndexFunc(l.warnings, func(w Warning) bool { return withoutNumbers(w.Text) == withoutNumbers(text) }); i >= 0 {
		l.warnings[i].Count++
	} else if len(l.warnings) < maxWarnings && l.node != nil {
		l.warnings = append(l.warnings, Warning{Time: l.node.Steady(), Count: 1, Text: text})
	}
	return nil
}
