package sensors

import (
	"math"
	"slices"
	"strings"
	"testing"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
)

// A base stands at the origin of odom, with one sensor in the frame "eye".
type base struct {
	*inproc.Bus
	node  bus.Node
	suite *Set
	speed float64 // along x, if it is not to stand
}

func newBase(mount msgs.Transform) *base {
	b := &base{Bus: inproc.New(1, nil)}
	b.node = b.Node("base")
	sources := Sources{OdomFrame: "odom", BaseFrame: "base_link", OdomTopic: "odom", ScanTopics: []string{"scan"}, RangeTopics: []string{"ranges"}}
	b.suite = Listen(b.Node("user"), sources, &robot.Robot{Footprint: geom.Disc(0.1)}, func(*Sensor) {})
	bus.Advertise(b.node, topics.TFStatic).Publish(&msgs.TFMessage{Transforms: []msgs.TransformStamped{
		{Header: msgs.HeaderAt(0, "base_link"), ChildFrameID: "eye", Transform: mount},
	}})
	odom := bus.Advertise(b.node, topics.Odom)
	b.node.Every(0.02, func() {
		m := msgs.Odometry{Header: msgs.HeaderAt(b.Now(), "odom")}
		m.Pose.Pose.Orientation.W, m.Pose.Pose.Position.X = 1, b.speed*b.node.Steady()
		odom.Publish(&m)
	})
	b.Run(0.1)
	return b
}

func (b *base) scan(m msgs.LaserScan) *Sensor {
	m.Header.Stamp = msgs.HeaderAt(b.Now(), "").Stamp
	bus.Advertise(b.node, topics.Scan).Publish(&m)
	b.Run(0.1)
	return b.suite.Sensors[0]
}

func (b *base) ping(r float64) *Sensor {
	bus.Advertise(b.node, topics.Ranges).Publish(&msgs.Range{
		Header: msgs.HeaderAt(b.Now(), "eye"), FieldOfView: 0.4, MinRange: 0.25, MaxRange: 5, Range: float32(r),
	})
	b.Run(0.1)
	return b.suite.Sensors[0]
}

var upright = msgs.TransformOf(geom.Pose{})

// scanOfPost has a beam for each degree, and a post 2 m away on one of them.
func scanOfPost(firstDegree, step, postDegree int) msgs.LaserScan {
	ranges := slices.Repeat([]float32{float32(math.Inf(1))}, 360)
	ranges[(postDegree-firstDegree)/step] = 2
	return msgs.LaserScan{
		Header: msgs.Header{FrameID: "eye"}, AngleMin: float32(firstDegree) * math.Pi / 180, AngleIncrement: float32(step) * math.Pi / 180,
		RangeMin: 0.1, RangeMax: 10, Ranges: ranges,
	}
}

func TestAPostStaysOnTheLeftHoweverTheLidarIsMounted(t *testing.T) {
	for name, c := range map[string]struct {
		mount msgs.Transform
		scan  msgs.LaserScan
	}{
		"upright":     {upright, scanOfPost(-180, 1, 90)},
		"rear-facing": {msgs.TransformOf(geom.Pose{Yaw: math.Pi}), scanOfPost(-180, 1, -90)},
		"upside down": {msgs.Transform{Rotation: msgs.Quaternion{X: 1}}, scanOfPost(-180, 1, -90)},
		"clockwise":   {upright, scanOfPost(180, -1, 90)},
	} {
		b := newBase(c.mount)
		b.scan(c.scan) // a lone echo needs a second witness
		sensor := b.scan(c.scan)
		points := sensor.Surface(nil, 5, nil)
		if len(points) != 1 || points[0].Dist(geom.Vec{Y: 2}) > 1e-4 {
			t.Errorf("%s: the post is at %v, want (0, 2)", name, points)
		}
		if beam, _ := sensor.Fan.Locate(geom.Vec{Y: 1}); sensor.Rays[int(math.Round(beam))].Range != 2 {
			t.Errorf("%s: beam %.1f looks left, but misses the post", name, beam)
		}
	}
}

func TestEveryDriversWayOfSayingARangeIsMadeOne(t *testing.T) {
	inf := math.Inf(1)
	for raw, want := range map[float64]scan.Evidence{
		2: scan.Echo, 5: scan.Silence, 5.01: scan.Silence, inf: scan.Silence, 0: scan.Silence, 0.1: scan.TooNear, -inf: scan.TooNear,
	} {
		if got := newBase(upright).ping(raw).Rays[0].Evidence; got != want {
			t.Errorf("a reading of %v became %v, want %v", raw, got, want)
		}
	}
}

func TestValidity(t *testing.T) {
	inf := math.Inf(1)
	for name, c := range map[string]struct {
		readings []float64
		valid    bool
	}{
		"steady echoes":     {[]float64{2, 2, 2, 2}, true},
		"steadily no echo":  {[]float64{inf, inf, inf, inf}, true},
		"echoes being lost": {[]float64{2, inf, 2, inf}, false},
		"NaN":               {[]float64{2, 2, math.NaN(), math.NaN()}, false},
	} {
		b := newBase(upright)
		for _, r := range c.readings {
			b.ping(r)
		}
		sensor := b.suite.Sensors[0]
		if share := sensor.Validity(b.Now()); (share > 0.99) != c.valid {
			t.Errorf("%s: the valid share is %v", name, share)
		}
		if b.Run(1.5); sensor.Validity(b.Now()) != 0 || !strings.Contains(b.suite.Silence(), "eye") {
			t.Errorf("%s: after a silence the valid share is %v, and the complaint %q", name, sensor.Validity(b.Now()), b.suite.Silence())
		}
	}
}

func TestANarrowScanIsARanger(t *testing.T) {
	sensor := newBase(upright).scan(msgs.LaserScan{
		Header: msgs.Header{FrameID: "eye"}, AngleMin: -0.25, AngleIncrement: 0.125, RangeMin: 0.1, RangeMax: 5, Ranges: []float32{3, 9, 1.5, 2, 3},
	})
	if sensor.Kind != scan.Sonar || sensor.Cone != 0.5 || sensor.Rays[0].Range != 1.5 {
		t.Errorf("got kind %v, cone %v and ranges %v; want a sonar of 0.5 rad that reads 1.5", sensor.Kind, sensor.Cone, sensor.Rays)
	}
}

func TestAnUnusableScanIsRefusedWithItsCause(t *testing.T) {
	for want, spoil := range map[string]func(*msgs.LaserScan){
		"0 beams":           func(m *msgs.LaserScan) { m.Ranges = nil },
		"20001 beams":       func(m *msgs.LaserScan) { m.Ranges = make([]float32, MaxBeams+1) },
		"steps of NaN":      func(m *msgs.LaserScan) { m.AngleIncrement = float32(math.NaN()) },
		"claims to measure": func(m *msgs.LaserScan) { m.RangeMax = 0 },
		"robot/link/lidar":  func(m *msgs.LaserScan) { m.Header.FrameID = "robot/link/lidar" },
	} {
		b, scan := newBase(upright), scanOfPost(-180, 1, 0)
		spoil(&scan)
		if b.scan(scan); !strings.Contains(b.suite.Silence(), want) {
			t.Errorf("the complaint is %q, want one with %q", b.suite.Silence(), want)
		}
	}
}

func TestAnAbsurdSpeedIsRefused(t *testing.T) {
	b := newBase(upright)
	b.AddFilter(func(_ string, _ topics.Channel, message any) bool {
		if m, ok := message.(*msgs.Odometry); ok {
			m.Twist.Twist.Linear.X = 1e30
		}
		return true
	})
	if b.Run(1); b.suite.Velocity.Speed != 0 || !strings.Contains(b.suite.Trouble(), "no robot has") {
		t.Errorf("the speed is %v, and the complaint %q", b.suite.Velocity.Speed, b.suite.Trouble())
	}
}

func TestAnArcOutlastsTwoLostEchoes(t *testing.T) {
	b := newBase(upright)
	b.ping(1)
	for lost := 1; lost <= 3; lost++ {
		if kept := len(b.ping(math.Inf(1)).Surface(nil, 2, nil)) > 0; kept != (lost < 3) {
			t.Errorf("after %d lost echoes, kept is %v", lost, kept)
		}
	}
}

func TestAWrongTimingDoesNotShutALidarOutForGood(t *testing.T) {
	b := newBase(upright)
	post := scanOfPost(-180, 1, 90)
	sensor := b.scan(post)
	sensor.timing.Correction = 0.7 // as a jump of the odometry may leave it
	b.scan(post)
	sent := b.Now()
	b.scan(post)
	if math.Abs(sensor.Time-sent) > 0.01 {
		t.Errorf("the scan of %.2f s was not used; the latest is of %.2f s", sent, sensor.Time)
	}
}

func TestScansWithinTheIntervalAreOnlySignsOfLife(t *testing.T) {
	b := newBase(upright)
	var used []float64
	b.suite.Interval, b.suite.handle = 0.25, func(s *Sensor) { used = append(used, s.Stamp()) }
	for range 7 {
		b.scan(scanOfPost(-180, 1, 90))
	}
	sensor := b.suite.Sensors[0]
	if len(used) != 3 || math.Abs(used[2]-used[0]-0.6) > 1e-3 {
		t.Errorf("used the scans of %v, want every third", used)
	}
	if sensor.Beats() != 7 || math.Abs(sensor.Period()-0.1) > 1e-3 {
		t.Errorf("heard %d scans %g s apart, want 7 and 0.1", sensor.Beats(), sensor.Period())
	}
}

func TestALidarThatLosesItsLastEchoInASpareScanIsNotTakenForFrozen(t *testing.T) {
	b := newBase(upright)
	b.speed = 1
	used := 0
	b.suite.Interval, b.suite.handle = 0.25, func(*Sensor) { used++ }
	corner, open := scanOfPost(-180, 1, 90), scanOfPost(-180, 1, 90)
	copy(corner.Ranges[200:], []float32{3, 3.05, 3.1})
	open.Ranges[270] = float32(math.Inf(1))
	b.scan(corner)
	for range 6 {
		b.scan(open)
	}
	if used != 3 {
		t.Errorf("used %d scans, want every third of 7", used)
	}
}
