package rosnode

import (
	"errors"
	"fmt"

	"modnav/hardware/cmdvel"
	"modnav/hardware/pioneer"
	"modnav/internal/mapfile"
	"modnav/internal/record"
	"modnav/internal/robotfile"
	"modnav/internal/stack"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes/driver"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bus"
)

// startNode declares what only this node needs, and starts it.
func (b *binder) startNode(c *stack.Config) error {
	name := b.node.Name()
	switch name {
	case "localizer":
		err := b.startLocalizer(c)
		if b.localization != external || c.ChangeMap != nil { // or the user's own map server has this name
			b.serveLoadMap(c)
		}
		return err
	case "mapper":
		b.keepMap(c)
	case "obstacle":
		b.output("learn", "A weights file. The network learns from its mistakes between goals, and keeps that there.", &c.Learn)
	case "driver":
		c.Base = b.base(c)
		watchTypes(b.node, &c.Sources)
	case "mission", Recorder:
		// This one may change, since the mission sends it to the others with each goal.
		b.positive(bus.Parameter{Name: "goal_tolerance", Doc: "How near to the goal is near enough, in m.", Live: true}, &c.GoalTolerance)
	}
	if name == "mission" {
		c.NoLocalizer = b.localization != builtIn && !c.ROS1
		b.actions(&c.Settings)
		b.checkSiteDocks(c)
	}
	if name == "mission" && c.ExploreRadius > 0 {
		b.keepExplored(c)
	}
	if name == View {
		return b.startView(c)
	}
	if name == Recorder {
		return b.startRecorder(c)
	}
	c.Map = nil
	if b.err == nil { // the others take it from the topic
		b.err = stack.Start(name, b.node, c)
	}
	if b.err == nil && name == "mission" {
		b.tellMaxSpeed()
		b.inherited.report(b.node, b.robot != nil, c.Robot.MinTurnRadius > 0)
		b.node.Log().Info(b.summary(c))
	}
	return b.err
}

// base connects the driver to what moves the robot.
func (b *binder) base(c *stack.Config) driver.Base {
	commands := cmdvel.Auto
	b.choice("cmd_vel_type", "The message that the base takes.", &commands, cmdvel.Auto, cmdvel.Twist, cmdvel.TwistStamped)
	var portName string
	b.bind(bus.Parameter{Name: "port", Doc: "A Pioneer's serial device or HOST:PORT, to drive it in place of cmd_vel.", Value: &portName})
	if b.err != nil || portName == "" {
		return cmdvel.OfType(b.node, b.commandTopic, commands, c.BaseFrame)
	}
	port, err := pioneer.PortNamed(portName)
	if err == nil {
		err = c.Robot.RequireDifferential("a Pioneer")
	}
	if err != nil {
		b.err = fmt.Errorf("parameter port: %w", err)
		return nil
	}
	c.TeleopTopic = b.commandTopic
	return pioneer.Connect(b.node, port, &c.Robot, c.Sources, robotfile.BuiltIn)
}

func (b *binder) startLocalizer(c *stack.Config) error {
	n := b.node
	b.setting(bus.Parameter{
		Name: "initial_pose", Doc: "Where the robot starts on the map, as x, y, yaw. Without it, a lidar searches the map.",
		Value: &b.initialPose, Check: func() error {
			if len(b.initialPose) != 0 && len(b.initialPose) != 3 {
				return fmt.Errorf("%v is not [x, y, yaw]", b.initialPose)
			}
			return nil
		},
	})
	if b.err == nil && b.mapFile != "" {
		c.Map, b.err = mapfile.Load(b.mapFile)
	}
	if b.err != nil || b.localization == slam {
		return b.err
	}
	if b.localization == none || c.Mapping {
		bus.Subscribe(n, topics.InitialPose, func(*msgs.PoseWithCovarianceStamped) {
			n.Log().Warn("ignored an initial pose: with no saved map, the robot counts from where it started")
		})
		return nil
	}
	if c.Map == nil {
		return nil
	}
	if b.localization == external { // which needs the map, but must be alone in publishing the transform
		maps := bus.Advertise(n, topics.Map)
		c.ChangeMap = func(m *grid.Map) { maps.Publish(msgs.OccupancyGridOf(msgs.HeaderAt(n.Now(), c.MapFrame), m)) }
		c.ChangeMap(c.Map)
		return nil
	}
	if len(b.initialPose) > 0 {
		c.InitialPose = &geom.Pose{X: b.initialPose[0], Y: b.initialPose[1], Yaw: b.initialPose[2]}
	}
	return stack.Start(n.Name(), n, c)
}

func (b *binder) keepMap(c *stack.Config) {
	var path string
	b.output("save_map", "The YAML file to save the map in at shutdown. An existing one is kept, and the name numbered.", &path)
	switch {
	case b.err != nil || path == "":
	case !c.Mapping:
		b.err = fmt.Errorf("parameter save_map is set, but localization is %s, so no map is made", b.localization)
	default:
		c.KeepMap = func(m *grid.Map) (string, error) { return mapfile.SaveNumbered(path, m) }
	}
}

func (b *binder) startRecorder(c *stack.Config) error {
	var path string
	b.output("record", "The MCAP file to write. An existing one is kept, and the name numbered.", &path)
	if b.err != nil {
		return b.err
	}
	if path == "" {
		return errors.New("parameter record is not set; give the recorder a file to write")
	}
	_, err := record.Start(b.node, path, record.Setup{Config: c, Live: true})
	return err
}

func (b *binder) summary(c *stack.Config) string {
	where := map[string]string{
		builtIn:  "on a saved map",
		external: "on someone else's transform from " + c.MapFrame + " to " + c.OdomFrame,
		slam:     "on a map that SLAM is making, in " + c.MapFrame,
		mapping:  "with no saved map, in " + c.MapFrame,
		none:     "with no map, in " + c.OdomFrame,
	}[b.localization]
	if c.Zoned {
		where += ", with zones"
	}
	task := "ready for a goal"
	if c.ExploreRadius > 0 {
		task = "about to explore"
	}
	return fmt.Sprintf("%s: %s at up to %g m/s, %s", task, c.Robot.Name, c.Robot.MaxSpeed, where)
}
