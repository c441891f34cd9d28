package rosnode

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"modnav/internal/dockfile"
	"modnav/internal/paramfile"
	"modnav/msgs"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/live"
	"modnav/pkg/ros/wire"
)

const dockingServer = "docking_server"

// actions declares what only the mission's actions need.
func (b *binder) actions(s *nodes.Settings) {
	s.ROS1 = b.node.Distro() == wire.ROS1
	if s.ROS1 {
		return
	}
	s.StampedTeleop = b.node.Distro() >= wire.Kilted
	b.setting(bus.Parameter{Name: "stamped_teleop", Doc: "assisted_teleop takes TwistStamped, and not Twist.", Value: &s.StampedTeleop})
	b.setting(bus.Parameter{
		Name: "waypoint_pause", Doc: "How long to stand at each pose of follow_waypoints, in s.", Live: true,
		Value: &s.WaypointPause, Check: func() error {
			if s.WaypointPause < 0 {
				return fmt.Errorf("%g is below zero", s.WaypointPause)
			}
			return nil
		},
	})
	var database string
	b.file("dock_database", "A YAML file of docks, as Nav2 has it.", &database)
	if b.err == nil {
		b.err = readDocking(b.inherited.docking, b.node.Distro(), &s.Docking)
	}
	others := s.Docking.Docks // which a reload keeps
	load := func(path string) error {
		docks, err := dockfile.Load(path, &s.Docking)
		if err == nil {
			maps.Copy(docks, others)
			s.Docking.Docks = docks
		}
		return err
	}
	if b.err == nil && database != "" {
		b.err = load(database)
	}
	log := b.node.Log()
	for name, kind := range s.Docking.Types {
		if kind.Unusable != "" {
			log.Warn("docking at a " + name + " will be refused: " + kind.Unusable)
		}
	}
	bus.Serve(b.node, dockingServer+"/reload_database", func(r *msgs.ReloadDockDatabaseRequest, reply func(*msgs.ReloadDockDatabaseResponse)) {
		err := load(paramfile.ExpandHome(r.Filepath))
		if err != nil {
			log.Error("the docks are as they were: " + err.Error())
		}
		reply(&msgs.ReloadDockDatabaseResponse{Success: err == nil})
	})
}

// takePause reads the wait of Nav2's waypoint follower, which is in milliseconds.
func (in *nav2Settings) takePause(follower nav2Node) error {
	for _, o := range follower.matching("*.waypoint_pause_duration") {
		plugin, _, _ := strings.Cut(o.Name, ".")
		var milliseconds float64
		if err := live.Convert(o.Value, &milliseconds); err != nil {
			return o.Blame(fmt.Errorf("parameter %s.%s of Nav2: %w", follower.name, o.Name, err))
		}
		if !follower.isOff(plugin + ".enabled") {
			in.values["waypoint_pause"] = nav2Value{milliseconds / 1000, follower.name + "." + o.Name}
		}
	}
	return nil
}

// A nav2Reader reads a node's parameters into variables that hold their defaults. It keeps the first fault.
type nav2Reader struct {
	nav2Node
	err error
}

func (r *nav2Reader) fail(name string, err error) {
	if r.err == nil && err != nil {
		r.err = r.get(name).Blame(fmt.Errorf("parameter %s.%s of Nav2: %w", r.name, name, err))
	}
}

func (r *nav2Reader) read(name string, variable any) {
	if o := r.get(name); o.Value != "" {
		r.fail(name, live.Convert(o.Value, variable))
	}
}

func (r *nav2Reader) within(name string, variable *float64, low, high float64) {
	r.read(name, variable)
	if *variable < low || *variable > high {
		r.fail(name, fmt.Errorf("%g is not from %g to %g", *variable, low, high))
	}
}

// readDocking adds the kinds of dock, and the docks, that Nav2's docking server is given.
func readDocking(server nav2Node, distro wire.Distro, d *nodes.Docking) error {
	r := &nav2Reader{nav2Node: server}
	types, docks := map[string]nodes.DockType{}, map[string]nodes.Dock{}
	maps.Copy(types, d.Types)
	maps.Copy(docks, d.Docks)
	d.Types, d.Docks = types, docks
	for _, name := range server.words("dock_plugins") {
		types[name] = dockType(server, name+".", distro)
	}
	for _, name := range server.words("docks") {
		var pose []float64
		r.read(name+".pose", &pose)
		if len(pose) != 3 {
			r.fail(name+".pose", errors.New("a dock needs its [x, y, yaw]"))
			break
		}
		docks[name] = nodes.Dock{
			Type: server.text(name + ".type"), Frame: server.text(name + ".frame"), Pose: geom.Pose{X: pose[0], Y: pose[1], Yaw: pose[2]},
		}
		_, err := d.Type(docks[name].Type)
		r.fail(name+".type", err)
	}
	return r.err
}

// dockType reads one of Nav2's two simple docks, whose parameters have a prefix. One that cannot be honoured does not
// stop the start, since the robot can do all else without it.
func dockType(server nav2Node, prefix string, distro wire.Distro) nodes.DockType {
	const longest = 3600
	r := &nav2Reader{nav2Node: server}
	k, plugin := nodes.PlainDock(), r.text(prefix+"plugin")
	k.Charges = strings.HasSuffix(plugin, "::SimpleChargingDock")
	if !k.Charges && !strings.HasSuffix(plugin, "::SimpleNonChargingDock") {
		r.err = r.refuse(prefix+"plugin", fmt.Sprintf("the dock %q", plugin), "use opennav_docking::SimpleChargingDock or SimpleNonChargingDock")
	}
	var stalls bool
	r.read(prefix+"use_stall_detection", &stalls)
	if stalls && r.err == nil {
		r.err = r.refuse(prefix+"use_stall_detection", "the joints' effort", "switch it off: a robot that the dock stops is docked")
	}
	k.Charges = k.Charges && !r.isOff(prefix+"use_battery_status")
	r.read(prefix+"charging_threshold", &k.ChargingCurrent)

	k.Backwards = strings.EqualFold(r.text(prefix+"dock_direction"), "backward")
	r.read("dock_backwards", &k.Backwards)
	r.read(prefix+"rotate_to_dock", &k.TurnsRound)
	offset := -k.Staging
	r.within(prefix+"staging_x_offset", &offset, -10, -0.1)
	k.Staging = -offset
	r.read(prefix+"staging_yaw_offset", &k.StagingYaw)
	r.within(prefix+"docking_threshold", &k.Tolerance, 0.005, 1)
	r.within("controller.v_linear_max", &k.Speed, 0.01, 2)
	r.read("max_retries", &k.Retries)
	r.within("initial_perception_timeout", &k.PerceptionTimeout, 0.1, longest)
	r.within("dock_approach_timeout", &k.ApproachTimeout, 0.1, longest)
	r.within("wait_charge_timeout", &k.ChargeTimeout, 0.1, longest)

	r.read(prefix+"use_external_detection_pose", &k.Detected)
	r.within(prefix+"external_detection_timeout", &k.DetectionTimeout, 0.1, longest)
	r.within(prefix+"filter_coef", &k.Smoothing, 0, 1)
	if k.Smoothing == 0 { // which switches Nav2's filter off
		k.Smoothing = 1
	}
	k.Offset.X = -0.2
	r.read(prefix+"external_detection_translation_x", &k.Offset.X)
	r.read(prefix+"external_detection_translation_y", &k.Offset.Y)
	roll, pitch, yaw := -1.57, 1.57, 0.0
	r.read(prefix+"external_detection_rotation_roll", &roll)
	r.read(prefix+"external_detection_rotation_pitch", &pitch)
	r.read(prefix+"external_detection_rotation_yaw", &yaw)
	k.Heading = turnedX(roll, pitch, yaw, distro)
	if r.err != nil {
		k.Unusable = r.err.Error()
	}
	return k
}

// turnedX is where Nav2's three angles point the x axis. Before Lyrical it turned about z, x and then y.
func turnedX(roll, pitch, yaw float64, distro wire.Distro) [3]float64 {
	r := geom.Unit(roll)
	p := geom.Unit(pitch)
	y := geom.Unit(yaw)
	if distro >= wire.Lyrical {
		return [3]float64{y.X * p.X, y.Y * p.X, -p.Y}
	}
	return [3]float64{p.X*y.X + p.Y*y.Y*r.Y, y.Y * r.X, p.X*y.Y*r.Y - p.Y*y.X}
}
