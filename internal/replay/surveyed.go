package replay

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"modnav/hardware/robots"
	"modnav/internal/record"
	"modnav/internal/robotfile"
	"modnav/internal/stack"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bag"
	"modnav/pkg/ros/tf"
)

// DefaultRobot is the body and the limits for a bag that does not say whose it is.
const DefaultRobot = "turtlebot3"

// The beginnings of the notes that matter only where nodes run.
const (
	assumedBody = "the body and the limits are those of"
	placedByBag = "the robot is where the bag's transform"
)

// planFromSurvey plays anyone's bag. Setup is nil unless modnav recorded it.
func planFromSurvey(b *bag.Bag, setup *record.Setup, o *Options) (*plan, error) {
	c, err := choose(b, o)
	if err != nil {
		return nil, err
	}
	s, err := look(b, c)
	if err != nil {
		return nil, err
	}
	odometry := cmp.Or(s.odometry, s.odometryInTF())
	if odometry == nil || len(s.sensors) == 0 && !o.mayBeBlind {
		return nil, lacking(b, odometry != nil, len(s.sensors) > 0)
	}
	p := &plan{nodes: stack.Names, feeds: map[*bag.Topic]*feed{}, script: &script{goal: o.Goal, fromTF: s.odometry == nil}}
	if err := p.configure(setup, o); err != nil {
		return nil, err
	}
	p.notes = append(p.notes, b.Notes...)
	p.chooseClock(b, odometry)
	if setup == nil {
		p.chooseFrames(s, odometry, slices.Concat(c.scans, c.depth))
	}
	if len(o.Scans) == 0 {
		c.scans = p.dropRepeats(s, c.scans, "--scan")
	}
	if len(o.Ranges) == 0 {
		c.ranges = p.dropRepeats(s, c.ranges, "--range")
	}
	if o.Depth == nil {
		c.depth = p.ownDepth(s, &c)
	}
	if p.Config.DepthTopics, p.Config.CloudTopics, err = p.addDepth(b, c.depth); err != nil {
		return nil, err
	}
	p.assumeMounts(s, c.scans, o.Robot)
	if err := p.localise(b, s, odometry, &c, o); err != nil {
		return nil, err
	}
	goals := topics.GoalPose.Channel()
	if o.Goal != nil {
		c.goals = nil
	} else if setup != nil {
		goals = topics.Goal.Channel()
		c.goals = called(b, goals, "/", goals.Name)
	}
	return p, cmp.Or(
		p.addAll(c.odom, topics.Odom.Channel()), p.addAll(c.scans, topics.Scan.Channel()), p.addAll(c.ranges, topics.Ranges.Channel()),
		p.addAll(c.tf, topics.TF.Channel()), p.addAll(c.tfStatic, topics.TFStatic.Channel()),
		p.addAll(c.maps, topics.Map.Channel()), p.addAll(c.initial, topics.InitialPose.Channel()), p.addAll(c.goals, goals),
	)
}

func (p *plan) notef(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}

func (p *plan) configure(setup *record.Setup, o *Options) error {
	p.Seed, p.Config = 1, &stack.Config{}
	switch {
	case setup != nil:
		usual := nodes.Defaults(setup.Config.Robot)
		p.Config.Settings = setup.Config.Settings
		p.Config.OdomTopic = usual.OdomTopic
		p.Config.ScanTopics = usual.ScanTopics
		p.Config.RangeTopics = usual.RangeTopics
		p.Config.Required = nil // every sensor is played on the usual topics
	case o.Robot != nil:
		p.Config.Settings = nodes.Defaults(o.Robot.Robot)
	default:
		r, err := robotfile.BuiltIn(DefaultRobot)
		if err != nil {
			return err
		}
		p.Config.Settings = nodes.Defaults(r.Robot)
		p.notef(assumedBody+" %s; give yours with --robot", DefaultRobot)
	}
	return nil
}

func (p *plan) chooseClock(b *bag.Bag, odometry *link) {
	p.Start = time.Duration(b.Start)
	p.script.byStamps = odometry.lag > maxLag
	if p.script.byStamps {
		p.Start = max(0, odometry.stamp)
		p.notef("the stamps are %.1f s from the recorder's clock, so the time is taken from the odometry", odometry.lag.Seconds())
	}
	p.Start = p.Start.Truncate(time.Millisecond)
}

// chooseFrames takes the odometry's own, unless tf knows the base by another of its usual names.
func (p *plan) chooseFrames(s *survey, odometry *link, scans []*bag.Topic) {
	c := p.Config
	bases := []string{cmp.Or(odometry.child, c.BaseFrame), "base_link", "base_footprint"}
	c.OdomFrame, c.BaseFrame = cmp.Or(odometry.parent, c.OdomFrame), bases[0]
	if len(scans) > 0 {
		c.BaseFrame = bases[max(0, slices.IndexFunc(bases, func(base string) bool { return s.connects(base, s.sensors[scans[0]]) }))]
	}
}

// dropRepeats keeps one topic for each sensor: robots often publish their scans both raw and filtered.
func (p *plan) dropRepeats(s *survey, all []*bag.Topic, flag string) []*bag.Topic {
	first := map[string]string{}
	return filter(all, func(t *bag.Topic) bool {
		frame, readable := s.sensors[t]
		if readable && first[frame] == "" {
			first[frame] = t.Name
		}
		if readable && first[frame] != t.Name {
			p.notef("%s is passed over, as it comes from the same frame as %s; choose with %s", t.Name, first[frame], flag)
		}
		return !readable || first[frame] == t.Name
	})
}

// assumeMounts places a robot's only lidar, if the bag never does. Several sensors cannot be guessed at.
func (p *plan) assumeMounts(s *survey, scans []*bag.Topic, described *robots.Spec) {
	c := p.Config
	var lidars []robots.Lidar
	if described != nil {
		lidars = described.Lidars
	}
	if len(names(scans)) != 1 || len(lidars) > 1 {
		return
	}
	frame := s.sensors[scans[0]]
	if s.connects(c.BaseFrame, frame) || s.links[frame] != nil {
		return
	}
	mount := msgs.TransformOf(geom.Pose{})
	where := "at the robot's centre, facing forward; to say otherwise, give --robot a file with its pose"
	if len(lidars) == 1 {
		mount = msgs.MountOf(lidars[0].Pose, lidars[0].UpsideDown)
		where = "where the robot file has it"
	}
	p.script.mounts = append(p.script.mounts, msgs.TransformStamped{Header: msgs.Header{FrameID: c.BaseFrame}, ChildFrameID: frame, Transform: mount})
	p.notef("the bag has no transform from %q to %q, so the lidar is taken to be %s", frame, c.BaseFrame, where)
}

// localise decides who says where the robot is: our localizer, the bag's, or our mapper.
func (p *plan) localise(b *bag.Bag, s *survey, odometry *link, c *choice, o *Options) (err error) {
	config, placed := p.Config, s.links[p.Config.OdomFrame]
	if config.Mapping { // its map and its transform are made anew
		config.Mapping = false
		c.maps = nil
		placed = nil
	}
	config.Map = o.Map
	if config.Map == nil && o.Start != nil && len(c.maps) > 0 {
		if config.Map, err = firstMap(b, c.maps[0]); err != nil {
			return err
		}
	}
	config.MapFrame = "map"
	if config.OdomFrame == config.MapFrame {
		config.MapFrame = "saved_map"
	}
	switch {
	case config.Map != nil:
		c.maps = nil
		return p.chooseStart(odometry, placed, c, o)
	case o.Start != nil:
		p.script.placesOdometry = true
		p.script.mounts = append(p.script.mounts, msgs.TransformStamped{
			Header: msgs.Header{FrameID: config.MapFrame}, ChildFrameID: config.OdomFrame, Transform: msgs.TransformOf(o.Start.Compose(odometry.pose.Inverse())),
		})
	case placed != nil && (len(c.maps) > 0 || path.Base(placed.parent) == "map"):
		config.MapFrame = tf.Frame(placed.parent)
		p.notef(placedByBag+" from %s to %s puts it; to localise afresh, give --map or --start", config.MapFrame, config.OdomFrame)
	default:
		config.Mapping = true
		p.script.placesOdometry = true
		c.maps = nil
	}
	c.initial = nil
	return nil
}

func (p *plan) chooseStart(odometry, placed *link, c *choice, o *Options) error {
	p.script.placesOdometry = true
	switch saved := p.Config.Map; {
	case o.Start != nil && !saved.Contains(saved.Cell(o.Start.Position())):
		return fmt.Errorf("--start (%g, %g) is off the map", o.Start.X, o.Start.Y)
	case o.Start != nil:
		p.script.start, c.initial = o.Start, nil
	case placed != nil:
		p.script.start = new(placed.pose.Compose(odometry.pose))
	case len(c.initial)+len(c.scans)+len(p.Config.CloudTopics) == 0:
		return errors.New("it does not say where on the map the robot began, and has no scans to find it by; give --start=X,Y,YAW")
	}
	return nil
}
