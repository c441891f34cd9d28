package sensors

import (
	"fmt"
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/perception/scan"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/tf"
)

// MaxPoints is the most points in a cloud, and pixels in a depth image. Anything larger is refused.
const MaxPoints = 1 << 22

// patchAngle is the most that neighbouring points or pixels may span, of which only the nearest is kept.
const patchAngle = 0.0125

// groundFrame lies on the floor under the robot, by REP 120. Without it the floor is sought near the base frame.
const groundFrame = "base_footprint"

func (s *Set) listenInDepth() {
	for _, name := range s.sources.CloudTopics {
		bus.Subscribe(s.node, topics.Cloud.Named(name), func(m *msgs.PointCloud2) { s.onCloud(name, m) })
	}
	for _, name := range s.sources.DepthTopics {
		var info msgs.CameraInfo
		bus.Subscribe(s.node, topics.CameraInfoOf(name), func(m *msgs.CameraInfo) { bus.Copy(&info, m) })
		bus.Subscribe(s.node, topics.DepthImage.Named(name), func(m *msgs.Image) { s.onImage(name, m, &info) })
	}
}

func (s *Set) onCloud(topic string, m *msgs.PointCloud2) {
	layout, err := layoutOf(m)
	s.acceptDepth(topic, m.Header, err, func(sensor *Sensor, axes *axes) {
		first, last := layout.times(sensor.Period())
		s.cloud.Time = sensor.firstBeamAt(last-first, s.Odometry) + (last-first)/2
		s.cloud.Points = layout.read(s.cloud.Points[:0], axes, s.skew((first+last)/2, last-first))
	})
}

func (s *Set) onImage(topic string, m *msgs.Image, info *msgs.CameraInfo) {
	err := s.image.open(m, info, topic)
	s.acceptDepth(topic, m.Header, err, func(sensor *Sensor, axes *axes) {
		s.cloud.Time = sensor.firstBeamAt(0, s.Odometry)
		s.cloud.Points, s.cloud.Edge = s.image.read(s.cloud.Points[:0], axes), s.image.edge(s.cloud.Edge, axes)
	})
}

// acceptDepth takes in a message, unless it is malformed. Read fills in the time and the points of the set's cloud.
func (s *Set) acceptDepth(topic string, h msgs.Header, malformed error, read func(*Sensor, *axes)) {
	sensor := s.sensor(topic, h.FrameID)
	if sensor == nil {
		return
	}
	sensor.deep = true
	if malformed != nil {
		sensor.refusal, sensor.Blind = malformed.Error(), true
		return
	}
	stamp := h.Stamp.Seconds()
	mount, mounted := s.mountOf(sensor, stamp)
	if !mounted || !sensor.Beat(s.node.Now(), stamp) {
		return
	}
	c := &s.cloud
	s.axes = axesOf(mount)
	c.Mount = mount.Position()
	c.Height = mount.Height()
	c.Aim = s.axes.turn(1, 1, 1)
	c.Edge = c.Edge[:0]
	ground, _, grounded := s.Frames.Lookup(s.sources.BaseFrame, groundFrame, tf.Latest)
	c.Grounded = grounded
	c.Ground = ground.Height()
	c.Level = !s.hasPlanarLidar()
	read(sensor, &s.axes)
	switch {
	case len(c.Points) == 0:
		sensor.refusal = "has no return at all: every point is NaN, 0 or infinite"
		sensor.Blind = true
	case s.placeable(sensor, c.Time):
		sensor.AddCloud(c, s.Odometry)
		s.deliver(sensor)
	}
}

// hasPlanarLidar reports whether one has been heard. Maps are made at its height, so a 3D lidar does not stand in for it.
func (s *Set) hasPlanarLidar() bool {
	for _, sensor := range s.Sensors {
		if !sensor.deep && len(sensor.Rays) > 1 {
			return true
		}
	}
	return false
}

// skew returns how the sensor moved through a sweep about the cloud's time.
func (s *Set) skew(middle, sweep float64) skew {
	if sweep == 0 {
		return skew{}
	}
	c := &s.cloud
	base := s.PoseAt(c.Time).Inverse()
	before := s.PoseAt(c.Time - sweep/2)
	after := s.PoseAt(c.Time + sweep/2)
	before, after = base.Compose(before), base.Compose(after)
	velocity := after.Apply(c.Mount).Sub(before.Apply(c.Mount)).Scale(1 / sweep)
	return skew{
		middle: middle, half: float32(sweep / 2),
		x: float32(velocity.X), y: float32(velocity.Y), turn: float32((after.Yaw - before.Yaw) / sweep),
	}
}

// axes are those of a sensor's frame, in the base frame.
type axes [3]scan.Point

func axesOf(mount tf.Transform) (a axes) {
	for i, axis := range mount.Axes() {
		a[i] = scan.Point{X: float32(axis.X), Y: float32(axis.Y), Z: float32(axis.Z)}
	}
	return a
}

func (a *axes) turn(x, y, z float32) scan.Point {
	return scan.Point{X: a[0].X*x + a[1].X*y + a[2].X*z, Y: a[0].Y*x + a[1].Y*y + a[2].Y*z, Z: a[0].Z*x + a[1].Z*y + a[2].Z*z}
}

// isReturn refuses every spelling of no return: NaN, infinity and the sensor's own origin.
func isReturn(x, y, z float32) bool {
	square := x*x + y*y + z*z
	return square > 1e-4 && square < maxUsefulRange*maxUsefulRange
}

// checkSize refuses a grid of items that is too large, or that its bytes cannot hold.
func checkSize(what string, width, height, itemStep, rowStep uint32, bytes int) error {
	w, h := uint64(width), uint64(height)
	switch {
	case w*h == 0:
		return fmt.Errorf("sends an empty %s", what)
	case w*h > MaxPoints:
		return fmt.Errorf("sends a %s of %d by %d points, and the limit is %d in all", what, w, h, MaxPoints)
	case h > 1 && uint64(rowStep) < w*uint64(itemStep) || (h-1)*uint64(rowStep)+w*uint64(itemStep) > uint64(bytes):
		return fmt.Errorf("sends a malformed %s: %d by %d points of %d bytes, in rows of %d, do not fit its %d bytes",
			what, w, h, itemStep, rowStep, bytes)
	}
	return nil
}

// DepthTrouble says in a sentence which camera or 3D lidar has failed, and is empty if none has. No other sensor sees
// what they do, so the robot may not go on without one.
func (s *Set) DepthTrouble() string {
	now := s.node.Now()
	for _, sensor := range s.Sensors {
		if sensor.deep && !sensor.Alive(now) && !s.renamed(sensor, now) {
			return sensor.Trouble(now)
		}
	}
	return ""
}

// renamed reports whether a sensor that never worked was only a stray message on the topic of one that does.
func (s *Set) renamed(stray *Sensor, now float64) bool {
	for _, sensor := range s.Sensors {
		if stray.measured == never && sensor.Topic == stray.Topic && sensor.Alive(now) {
			return true
		}
	}
	return false
}

// DepthLate is how long past due the latest camera or 3D lidar is, and how late it may be.
func (s *Set) DepthLate() (late, patience float64) {
	late, patience = math.Inf(-1), leastPatience
	for _, sensor := range s.Sensors {
		if its := sensor.Late(s.node.Now()); sensor.Relief != nil && its > late {
			late, patience = its, sensor.Patience()
		}
	}
	return late, patience
}

// Floorless says in a sentence which camera looks at the floor and has yet to find it, and is empty if none does.
func (s *Set) Floorless() string {
	for _, sensor := range s.Sensors {
		if v := sensor.Relief; v != nil && v.WatchesFloor && !v.Floor.Found {
			return "sensor " + sensor.Frame + " has not found the floor: check its height and tilt in tf, from " +
				groundFrame + " or else " + s.sources.BaseFrame
		}
	}
	return ""
}
