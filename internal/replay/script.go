package replay

import (
	"slices"
	"time"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/tf"
)

// goalRetry is how long after the mission has given up on --goal it is sent again.
const goalRetry = 1.0

// A script is what a replay adds to a bag, or changes in it, so that the nodes can use it.
type script struct {
	mounts []msgs.TransformStamped
	start  *geom.Pose // for the localizer
	goal   *geom.Vec
	// byStamps means that the stamps are not by the recorder's clock, as with a simulator's, so the time is taken
	// from the odometry.
	byStamps bool
	// fromTF means that there is no odometry topic, so its messages are made from the transforms.
	fromTF bool
	// placesOdometry means that the replay says where the odometry's frame is, whatever the bag does.
	placesOdometry bool

	trajectory *trajectory // nil unless one is written

	odometry     msgs.Odometry
	goalSent     bool
	recordedGoal uint32
}

func (s *script) open(p *player) {
	if len(s.mounts) > 0 {
		p.publish(topics.TFStatic.Channel(), &msgs.TFMessage{Transforms: s.mounts})
	}
	if s.start != nil {
		p.publish(topics.InitialPose.Channel(), &msgs.PoseWithCovarianceStamped{
			Header: msgs.HeaderAt(p.node.Now(), p.Config.MapFrame), Pose: msgs.PoseWithCovariance{Pose: msgs.PoseOf(*s.start)},
		})
	}
	p.deliver()
}

func (s *script) play(p *player, logged time.Duration) {
	if !s.byStamps {
		p.advance(logged)
	}
	for _, c := range p.instant {
		if !c.decode(c.data) {
			continue
		}
		switch m := c.message.(type) {
		case *msgs.Odometry:
			s.followStamp(p, m.Header.Stamp)
			p.publish(c.channel, m)
		case *msgs.TFMessage:
			s.playTransforms(p, c, m)
		case *msgs.Goal:
			s.repeatGoal(p, m)
		default:
			p.publish(c.channel, m)
		}
		p.deliver()
		if stamp, is := scanStamp(p, c.message); is && s.trajectory != nil {
			s.trajectory.add(stamp.Seconds())
		}
	}
	s.sendGoal(p)
}

// scanStamp returns the stamp of a message that the robot may be located by.
func scanStamp(p *player, message any) (stamp msgs.Time, is bool) {
	switch m := message.(type) {
	case *msgs.LaserScan:
		return m.Header.Stamp, true
	case *msgs.PointCloud2:
		return m.Header.Stamp, p.tally.scans == 0
	}
	return stamp, false
}

func stampOf(t msgs.Time) time.Duration {
	return time.Duration(t.Sec)*time.Second + time.Duration(t.Nanosec)
}

func (s *script) followStamp(p *player, stamp msgs.Time) {
	if s.byStamps {
		p.advance(max(0, stampOf(stamp)))
	}
}

func (s *script) playTransforms(p *player, c dueMessage, m *msgs.TFMessage) {
	if s.placesOdometry {
		m.Transforms = slices.DeleteFunc(m.Transforms, p.placesOdometry)
	}
	moved := slices.IndexFunc(m.Transforms, func(t msgs.TransformStamped) bool {
		return s.fromTF && tf.Frame(t.ChildFrameID) == p.Config.BaseFrame && t.Header.Stamp != s.odometry.Header.Stamp
	})
	if moved >= 0 {
		s.followStamp(p, m.Transforms[moved].Header.Stamp)
	}
	if len(m.Transforms) > 0 {
		p.publish(c.channel, m)
	}
	if moved >= 0 {
		s.deriveOdometry(&m.Transforms[moved])
		p.publish(topics.Odom.Channel(), &s.odometry)
	}
}

func poseIn(t *msgs.TransformStamped) msgs.Pose {
	return msgs.Pose{Position: msgs.Point(t.Transform.Translation), Orientation: t.Transform.Rotation}
}

func (s *script) deriveOdometry(t *msgs.TransformStamped) {
	o, velocity := &s.odometry, geom.Velocity{}
	if seconds := (stampOf(t.Header.Stamp) - stampOf(o.Header.Stamp)).Seconds(); o.ChildFrameID != "" && seconds > 0 {
		step := o.Pose.Pose.Planar().Inverse().Compose(poseIn(t).Planar())
		velocity = geom.Velocity{Speed: step.X / seconds, Side: step.Y / seconds, TurnRate: step.Yaw / seconds}
	}
	o.Header, o.ChildFrameID, o.Pose.Pose, o.Twist.Twist = t.Header, t.ChildFrameID, poseIn(t), msgs.TwistOf(velocity)
}

// repeatGoal asks again for a goal that the recorded mission pursued, which may have come by an action. One with a speed
// limit was only a lost robot's lookout, and one that was not planned for cannot be asked for by its pose.
func (s *script) repeatGoal(p *player, g *msgs.Goal) {
	if g.Active && g.SpeedLimit == 0 && g.Way == msgs.WayPlanned && g.ID != s.recordedGoal {
		s.recordedGoal = g.ID
		request(p, g.Pose, g.HasYaw)
	}
}

// sendGoal keeps --goal before the nodes until it is reached. The robot does not obey them, so they may well give up.
func (s *script) sendGoal(p *player) {
	if s.goal == nil {
		return
	}
	t := p.tally
	if s.goalSent && (t.mission.State != msgs.MissionGaveUp || t.node.Steady()-t.missionAt < goalRetry) {
		return
	}
	if _, located := t.pose(); located && t.readings > 0 {
		s.goalSent = true
		request(p, geom.At(*s.goal, 0), false)
		p.deliver()
	}
}

func request(p *player, pose geom.Pose, hasYaw bool) {
	goal := msgs.PoseStamped{Header: msgs.HeaderAt(p.node.Now(), p.Config.MapFrame), Pose: msgs.PoseOf(pose)}
	if !hasYaw {
		goal.Pose.Orientation = msgs.Quaternion{}
	}
	p.publish(topics.GoalPose.Channel(), &goal)
}
