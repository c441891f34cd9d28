package sim

import (
	"fmt"

	"modnav/hardware/robots"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
)

// The frames that the simulated base publishes. Its sensors are lidar_0, sonar_0, infrared_0 and so on.
const (
	OdomFrame = "odom"
	BaseFrame = "base_link"
)

const odometryPeriod = 0.02

type node struct {
	bus.Node
	body   *Body
	epoch  float64 // the steady clock when the body's was zero
	mounts msgs.TFMessage
}

// Start runs a body on a bus. It obeys cmd_vel, and publishes odom, scan, ranges, tf, tf_static and
// its DepthTopics.
func Start(n bus.Node, body *Body) {
	s := &node{Node: n, body: body, epoch: n.Steady() - body.Time()}
	bus.Subscribe(n, topics.CmdVel, func(m *msgs.Twist) {
		s.catchUp()
		body.Command(m.Planar())
	})
	s.startOdometry()
	for i, lidar := range body.Robot.Lidars {
		if lidar.Rings > 0 {
			s.startLidar3D(i)
		} else {
			s.startLidar(i)
		}
	}
	for i := range body.Robot.Cameras {
		s.startCamera(i)
	}
	counts := map[string]int{}
	for i, group := range body.Robot.Rangers {
		s.startRangers(i, counts[group.Kind])
		counts[group.Kind] += len(group.Poses)
	}
	bus.Advertise(n, topics.TFStatic).Publish(&s.mounts)
}

// Physics follows the steady clock, so that a jump in the stamps does not move the robot.
func (s *node) catchUp() { s.body.AdvanceTo(s.Steady() - s.epoch) }

// stamp is the time by the robot's own clock.
func (s *node) stamp() float64 { return s.Now() + s.body.Robot.ClockOffset }

// every calls publish as soon as the bus runs, and then periodically.
func (s *node) every(period float64, publish func(stamp float64)) {
	tick := func() {
		s.catchUp()
		publish(s.stamp())
	}
	s.Post(tick)
	s.EverySteady(period, tick)
}

func (s *node) mount(frame string, transform msgs.Transform, z float64) {
	transform.Translation.Z = z
	s.mounts.Transforms = append(s.mounts.Transforms,
		msgs.TransformStamped{Header: msgs.HeaderAt(s.stamp(), BaseFrame), ChildFrameID: frame, Transform: transform})
}

func (s *node) startOdometry() {
	odomOut := bus.Advertise(s.Node, topics.Odom)
	tfOut := bus.Advertise(s.Node, topics.TF)
	odom := msgs.Odometry{ChildFrameID: BaseFrame}
	tf := msgs.TFMessage{Transforms: make([]msgs.TransformStamped, 1)}
	s.every(odometryPeriod, func(stamp float64) {
		pose, velocity := s.body.Odometry()
		odom.Header = msgs.HeaderAt(stamp, OdomFrame)
		odom.Pose.Pose, odom.Twist.Twist = msgs.PoseOf(pose), msgs.TwistOf(velocity)
		tf.Transforms[0] = msgs.TransformStamped{Header: odom.Header, ChildFrameID: BaseFrame, Transform: msgs.TransformOf(pose)}
		tfOut.Publish(&tf)
		odomOut.Publish(&odom)
	})
}

func lidarFrame(index int) string { return fmt.Sprintf("lidar_%d", index) }

func (s *node) startLidar(index int) {
	lidar := &s.body.Robot.Lidars[index]
	send := s.link(lidar, bus.Advertise(s.Node, topics.Scan).Publish)
	sweep := lidar.FOV
	if lidar.Clockwise {
		sweep = -sweep
	}
	scan := msgs.LaserScan{
		Header:   msgs.Header{FrameID: lidarFrame(index)},
		AngleMin: float32(-sweep / 2), AngleMax: float32(sweep / 2), AngleIncrement: float32(sweep / float64(lidar.Beams-1)),
		ScanTime: float32(1 / lidar.Rate), TimeIncrement: float32(sweepTime(lidar) / float64(lidar.Beams-1)),
		RangeMin: float32(lidar.MinRange), RangeMax: float32(lidar.MaxRange),
		Ranges: make([]float32, lidar.Beams),
	}
	s.mount(scan.Header.FrameID, msgs.MountOf(lidar.Pose, lidar.UpsideDown), lidar.Z)
	s.every(1/lidar.Rate, func(stamp float64) {
		if lidar.Sweep == robots.StampAtStart {
			stamp -= sweepTime(lidar)
		}
		scan.Header.Stamp = msgs.TimeAt(stamp)
		s.body.Scan(index, scan.Ranges)
		send(&scan)
	})
}

// startRangers fires a group's sensors in turn, and numbers their frames on from first.
func (s *node) startRangers(index, first int) {
	group, out := s.body.Robot.Rangers[index], bus.Advertise(s.Node, topics.Ranges)
	reading := msgs.Range{
		RadiationType: msgs.Ultrasound, FieldOfView: float32(group.Cone),
		MinRange: float32(group.MinRange), MaxRange: float32(group.MaxRange),
	}
	if group.Kind == robots.Infrared {
		reading.RadiationType = msgs.Infrared
	}
	frames := make([]string, len(group.Poses))
	for i, pose := range group.Poses {
		frames[i] = fmt.Sprintf("%s_%d", group.Kind, first+i)
		s.mount(frames[i], msgs.TransformOf(pose), group.Z)
	}
	turn := 0
	s.every(1/(group.Rate*float64(len(frames))), func(stamp float64) {
		reading.Header = msgs.HeaderAt(stamp, frames[turn])
		reading.Range = float32(s.body.Range(index, turn))
		out.Publish(&reading)
		turn = (turn + 1) % len(frames)
	})
}
