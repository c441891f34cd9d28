package faults

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
	"modnav/test/rig"
)

// A spoiler changes a message, or drops it by returning false. Before is the last good one of its kind.
type spoiler func(message, before any) bool

func drop(_, _ any) bool { return false }

// repeat sends the last good message again.
func repeat(message, before any) bool {
	bus.CopyAny(message, before)
	return true
}

// freeze sends the last good message again, under a new stamp.
func freeze(message, before any) bool {
	header := reflect.ValueOf(message).Elem().FieldByName("Header").Addr().Interface().(*msgs.Header)
	fresh := *header
	bus.CopyAny(message, before)
	*header = fresh
	return true
}

func restamp(seconds float64) spoiler {
	return func(message, _ any) bool {
		visit(reflect.ValueOf(message).Elem(), func(v reflect.Value) {
			if stamp, ok := v.Addr().Interface().(*msgs.Time); ok {
				*stamp = msgs.TimeAt(stamp.Seconds() + seconds)
			}
		})
		return true
	}
}

// poison fills the named fields with NaN or, with none, the whole message.
func poison(fields ...string) spoiler {
	return func(message, _ any) bool {
		part := reflect.ValueOf(message).Elem()
		for _, field := range fields {
			part = part.FieldByName(field)
		}
		visit(part, func(v reflect.Value) {
			if v.CanFloat() {
				v.SetFloat(math.NaN())
			}
		})
		return true
	}
}

func visit(v reflect.Value, do func(reflect.Value)) {
	switch do(v); v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			visit(v.Field(i), do)
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			visit(v.Index(i), do)
		}
	default:
	}
}

// An outage spoils what one node sends on one topic, while it is on.
type outage struct {
	on  bool
	due float64 // when the first spoilt message was sent
}

func (o *outage) begin() { o.on, o.due = true, math.Inf(1) }

func (o *outage) of(from, topic string, spoil spoiler) func(*rig.Rig) {
	return func(r *rig.Rig) {
		var before any
		r.Bus.AddFilter(func(sender string, c topics.Channel, message any) bool {
			switch {
			case sender != from || c.Name != topic:
				return true
			case o.on:
				o.due = min(o.due, r.Time())
				return spoil(message, before)
			case before == nil:
				before = reflect.New(c.Type).Interface()
			}
			bus.CopyAny(before, message)
			return true
		})
	}
}

var (
	pioneer   = []string{"pioneer3"}
	turtlebot = []string{"turtlebot3"}
)

type streamFault struct {
	name        string
	robots      []string
	from, topic string
	spoil       spoiler
	cause       string
}

var streamFaults = []streamFault{
	{"scans stop", lidars, "base", topics.Scan.Name, drop, "lidar_0 has fallen silent"},
	{"scans are old", lidars, "base", topics.Scan.Name, restamp(-2), "lidar_0 is stamped -2.0 s"},
	{"scans are from the future", lidars, "base", topics.Scan.Name, restamp(2), "lidar_0 is stamped 2.0 s"},
	{"one scan repeats", lidars, "base", topics.Scan.Name, repeat, "lidar_0"},
	{"scans freeze under new stamps", lidars, "base", topics.Scan.Name, freeze, "lidar_0 repeats"},
	{"scans measure NaN", lidars, "base", topics.Scan.Name, poison("Ranges"), "lidar_0 has lost all its echoes at once"},
	{"scans are all NaN", lidars, "base", topics.Scan.Name, poison(), "NaN"},
	{"sonars stop", sonars, "base", topics.Ranges.Name, drop, "has fallen silent"},
	{"sonars are old", pioneer, "base", topics.Ranges.Name, restamp(-2), "is stamped -2.0 s"},
	{"sonars measure NaN", pioneer, "base", topics.Ranges.Name, poison("Range"), "reports only NaN"},
	{"sonars are all NaN", pioneer, "base", topics.Ranges.Name, poison(), "NaN"},

	{"odometry stops", everyKind, "base", topics.Odom.Name, drop, "odometry on odom has fallen silent"},
	{"odometry is old", pioneer, "base", topics.Odom.Name, restamp(-2), "odometry on odom is stamped -2.0 s"},
	{"odometry's pose is NaN", pioneer, "base", topics.Odom.Name, poison("Pose"), "odometry on odom holds NaN"},
	{"odometry's velocity is NaN", everyKind, "base", topics.Odom.Name, poison("Twist"), "odometry on odom holds NaN"},
	{"tf stops", everyKind, "base", topics.TF.Name, drop, "tf from odom to base_link"},
	{"tf is NaN", pioneer, "base", topics.TF.Name, poison(), "tf from odom to base_link"},
	{"tf is old", pioneer, "base", topics.TF.Name, restamp(-2), "tf from odom to base_link"},
	{"tf is from the future", everyKind, "base", topics.TF.Name, restamp(60), "tf from odom to base_link"},
	{"the map's tf stops", turtlebot, "localizer", topics.TF.Name, drop, "tf from map to odom"},
	{"the map's tf is NaN", turtlebot, "localizer", topics.TF.Name, poison(), "tf from map to odom"},

	{"surroundings are NaN", everyKind, "fusion", topics.Surroundings.Name, poison(), "fusion"},
	{"directions are NaN", pioneer, "objective", topics.Directions.Name, poison(), "objective"},
	{"avoidance is NaN", pioneer, "obstacle", topics.Avoidance.Name, poison(), "obstacle"},
	{"commands are NaN", everyKind, "coordinator", topics.Command.Name, poison(), "coordinator"},
	{"commands are old", pioneer, "coordinator", topics.Command.Name, restamp(-2), "coordinator"},
	{"the goal is NaN", pioneer, "mission", topics.Goal.Name, poison(), "mission"},
}

func TestASpoiltStreamStopsTheRobot(t *testing.T) {
	for _, fault := range streamFaults {
		fault.run(t)
	}
}

// On a base that publishes no tf, nothing else says where the robot is.
func TestSpoiltOdometryWithNoTFStopsTheRobot(t *testing.T) {
	for _, fault := range []streamFault{
		{"odometry stops", everyKind, "base", topics.Odom.Name, drop, "odometry on odom has fallen silent"},
		{"odometry freezes under new stamps", everyKind, "base", topics.Odom.Name, freeze, "odometry on odom is frozen"},
	} {
		fault.run(t, func(r *rig.Rig) {
			r.Bus.AddFilter(func(from string, c topics.Channel, _ any) bool { return from != "base" || c.Name != topics.TF.Name })
		})
	}
}

// run brings the fault on twice: briefly, after which driving resumes, and then for good, which ends the goal.
func (fault streamFault) run(t *testing.T, prepare ...func(*rig.Rig)) {
	t.Helper()
	t.Run(fault.name, func(t *testing.T) {
		onEach(t, fault.robots, func(t *testing.T, name string) {
			var o outage
			c := newCourse(t, name, slices.Concat(prepare, []func(*rig.Rig){o.of(fault.from, fault.topic, fault.spoil)})...)
			within, lasts := promptly, briefly
			switch fault.from {
			case "base":
				within = finally
			case "localizer":
				within, lasts = unlocalised, unlocalised+0.2
			}
			o.begin()
			c.Run(lasts)
			t.Log(c.expectSlowStop(o.due, within, fault.cause))
			o.on = false
			c.awaitFullSpeed()

			if fault.from != "localizer" { // without which the robot would still arrive from there
				c.nearTheWall()
			}
			o.begin()
			c.Run(longestFault - 0.1)
			t.Log(c.expectSlowStop(o.due, within, fault.cause))
			if c.Ended() {
				t.Fatal("gave up too soon")
			}
			c.GiveUp(within+1.2, fault.cause)
			c.expectLogged(fault.cause)
			o.on = false
			c.expectStill(o.due + within - promptly)
		})
	})
}

// Whichever number of whichever message is NaN for a while, the robot touches nothing, and arrives afterwards.
func TestNaNInAnyFieldLeavesNoTrace(t *testing.T) {
	for _, stream := range []struct {
		from    string
		channel topics.Channel
		robot   string
	}{
		{"base", topics.Scan.Channel(), "turtlebot3"},
		{"base", topics.Ranges.Channel(), "pioneer3"},
		{"fusion", topics.Surroundings.Channel(), "turtlebot3"},
		{"fusion", topics.SensedCells.Channel(), "pioneer3"},
		{"planner", topics.Route.Channel(), "turtlebot3"},
		{"objective", topics.Directions.Channel(), "turtlebot3"},
		{"obstacle", topics.Avoidance.Channel(), "turtlebot3"},
		{"mission", topics.Goal.Channel(), "turtlebot3"},
	} {
		for field := range stream.channel.Type.Fields() {
			if !holdsNumbers(field.Type) {
				continue
			}
			t.Run(stream.channel.Name+"/"+field.Name, func(t *testing.T) {
				t.Parallel()
				var o outage
				c := newCourse(t, stream.robot, o.of(stream.from, stream.channel.Name, poison(field.Name)))
				c.nearTheWall()
				o.begin()
				c.Run(longestFault - 1)
				o.on = false
				c.finish()
				if math.IsInf(o.due, 1) || slices.ContainsFunc(c.Commands, func(c rig.Command) bool { return math.IsNaN(c.Speed + c.TurnRate) }) {
					t.Error("no NaN was sent, or one reached the base")
				}
			})
		}
	}
}

func holdsNumbers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Slice, reflect.Array:
		return holdsNumbers(t.Elem())
	case reflect.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return holdsNumbers(f.Type) })
	default:
		return t.Kind() == reflect.Float32 || t.Kind() == reflect.Float64
	}
}

func TestNaNFromTheOperatorIsRefused(t *testing.T) {
	c := newCourse(t, "turtlebot3")
	operator := c.Bus.Node("careless")
	goal, pose, grid := &msgs.PoseStamped{}, &msgs.PoseWithCovarianceStamped{}, msgs.OccupancyGridOf(msgs.Header{}, c.Scenario.Map)
	for _, message := range []any{goal, pose, grid} {
		poison()(message, nil)
	}
	bus.Advertise(operator, topics.GoalPose).Publish(goal)
	bus.Advertise(operator, topics.InitialPose).Publish(pose)
	bus.Advertise(operator, topics.Map).Publish(grid)
	c.finish()
	c.expectLogged("the goal holds NaN")
	c.expectLogged("initial pose that holds NaN")
	c.expectLogged("the map is not used")
}
