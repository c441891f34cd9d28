// Package nodes holds what every node is told when it starts. Each node is a package below this one, with
// a function Start(bus.Node, *Settings, ...), and knows the others only through topics.
package nodes

import (
	"cmp"
	"fmt"

	"modnav/msgs/topics"
	"modnav/pkg/control/behavior"
	"modnav/pkg/fdes"
	"modnav/pkg/mnn"
	"modnav/pkg/robot"
	"modnav/pkg/ros/sensors"
	"modnav/pkg/site"
)

// Method is a way of navigating.
type Method string

// The methods.
const (
	Full Method = "full" // trajectories along a live route, priced by behaviours that FDES weighs
	MNN  Method = "mnn"  // Silva and Ribeiro 2003
	FDES Method = "fdes" // Huq, Mann and Gosine 2006
)

// Part is a piece of `full` that an experiment can leave out, to measure what it earns.
type Part string

// The parts.
const (
	WithoutNetwork   Part = "network"   // avoid-obstacle prices by clearance alone, even if there are weights
	WithoutAvoidance Part = "avoidance" // avoid-obstacle is silent
	WithoutPlanner   Part = "planner"
)

// Settings is the whole configuration. On ROS each node has a copy, bound to its parameters.
type Settings struct {
	Robot       robot.Robot
	Method      Method
	Coordinator string // one of Coordinators
	Without     Part   // empty, except in an ablation

	sensors.Sources
	// TeleopTopic is where a person's commands arrive, for a base that only the driver can reach. It is empty otherwise.
	TeleopTopic string `json:"-"`
	// MapFrame is the frame that goals and routes are kept in. With no map it equals OdomFrame.
	MapFrame string
	// SLAM says that the map is still being made, so that what it does not show may be open.
	SLAM bool
	// Mapping says that our own mapper runs, and that MapFrame is its frame.
	Mapping bool `json:",omitempty"`
	// NoLocalizer says that on ROS 2 our localizer is not there to answer those who wait for AMCL.
	NoLocalizer bool `json:"-"`
	// ExploreRadius, unless it is 0, has the robot map the floor within that distance of its start, and come back.
	ExploreRadius float64 `json:",omitempty"`

	GoalTolerance, YawTolerance float64
	// Patience is for how many seconds a way that is shut only by something sensed is waited for.
	Patience float64
	// WaypointPause is for how many seconds the robot stands at each pose of follow_waypoints.
	WaypointPause float64 `json:",omitempty"`
	Docking       Docking `json:",omitzero"`
	// StampedTeleop says that assisted_teleop takes TwistStamped.
	StampedTeleop bool `json:"-"`
	// ROS1 says that the clients are those of move_base, not Nav2's.
	ROS1 bool `json:"-"`
	// People says that there are some about, so that the robot need not see one to take care at blind corners.
	People bool `json:",omitempty"`

	// Site has the names that a goal may be given by.
	Site site.Site `json:",omitzero"`
	// Zoned says that zones are switched on, so that the robot stands until it has them.
	Zoned bool `json:",omitempty"`

	// Weights is a file from `modnav train`, or EmbeddedWeights. With none, mnn runs the embedded networks and full runs none.
	Weights string
	// Learn is the weights file that the robot starts from if it is there, and keeps its lessons in. A replay must not.
	Learn  string `json:"-"`
	Papers Papers
	// Avoider, if set, takes the place of avoid-obstacle. Only training sets it: it is no parameter.
	Avoider behavior.Behaviour `json:"-"`
	// Behaviours are added to those of the method full, in rising priority. Only a Go program can set them.
	Behaviours []behavior.Behaviour `json:"-"`
	// Modulation, unless nil, replaces the coordinator's own constants. Only the search for them sets it.
	Modulation *Modulation `json:"-"`
	// Unguarded passes every command unchecked, for experiments. Only the simulator's runner sets it: it is no parameter.
	Unguarded bool
}

// EmbeddedWeights stands for the weights that the program was built with, in place of a file.
const EmbeddedWeights = "embedded"

// PlannerPatience is how long the planner may be silent before the robot carries on without it, and warns of that.
// It repeats its route twice a second, but may be building a roadmap.
const PlannerPatience = 1.5

const (
	// UsualExploreRadius holds most buildings, and ends the journey of a robot that has found the front door open.
	UsualExploreRadius = 60.0
	// MaxExploreRadius keeps the map under grid.MaxCells.
	MaxExploreRadius = 200.0
)

// TeleopLife is for how long a person's command is obeyed.
const TeleopLife = 0.5

// MovedOn is how far a robot must drive from where it waited, for the next wait to be a new one.
const MovedOn = 1.0

// Plans reports whether the planner runs.
func (s *Settings) Plans() bool { return s.Method != MNN && s.Without != WithoutPlanner }

// Validate reports settings that the nodes cannot run with.
func (s *Settings) Validate() error {
	if s.Method != Full && s.Robot.Drive() == robot.Car {
		return fmt.Errorf("the method %s turns on the spot, which %s cannot do with its min_turn_radius; use the method %s",
			s.Method, s.Robot.Name, Full)
	}
	if s.ExploreRadius > 0 && (s.Method != Full || !s.Plans()) {
		return fmt.Errorf("exploring needs the method %s, with its planner", Full)
	}
	if s.Zoned && (s.Method != Full || !s.Plans()) {
		return fmt.Errorf("zones are obeyed only by the method %s, with its planner; choose that, or give no zones", Full)
	}
	if s.Learn != "" && (s.Method != Full || s.Without != "") {
		return fmt.Errorf("only the method %s learns, with none of its parts left out", Full)
	}
	return cmp.Or(CheckCoordinator(s.Method, s.Coordinator), s.Papers.Validate())
}

// Defaults returns the settings for a robot with no map.
func Defaults(r robot.Robot) Settings {
	return Settings{
		Robot:       r,
		Method:      Full,
		Coordinator: "fdes",
		Sources: sensors.Sources{
			OdomFrame:   "odom",
			BaseFrame:   "base_link",
			OdomTopic:   topics.Odom.Name,
			ScanTopics:  []string{topics.Scan.Name},
			RangeTopics: []string{topics.Ranges.Name},
		},
		MapFrame:      "odom",
		GoalTolerance: 0.25,
		YawTolerance:  0.25,
		Patience:      30,
		Papers:        Papers{MNN: mnn.DefaultConstants(), FDES: fdes.DefaultTuning()},
	}
}
