// Package topics names every topic once, with its type and its quality of service. Nodes publish and subscribe
// only through these values, so both ends of a topic agree, on every transport.
package topics

import (
	"modnav/msgs"
	"modnav/pkg/bus"
)

var (
	newest  = bus.QoS{Depth: 1}
	every   = bus.QoS{Depth: 20}
	latched = bus.QoS{Depth: 1, Latched: true}
	// The next tick comes sooner than a lost one could be sent again, and acknowledging each is costly.
	tick = bus.QoS{Depth: 1, BestEffort: true}
	// A ring of rangers may share one topic, so the queue holds a whole round of them.
	sensor = bus.QoS{Depth: 64, BestEffort: true}
)

// What a base gives and takes.
var (
	Scan          = bus.Topic[msgs.LaserScan]{Name: "scan", QoS: sensor}
	Ranges        = bus.Topic[msgs.Range]{Name: "ranges", QoS: sensor}
	Odom          = bus.Topic[msgs.Odometry]{Name: "odom", QoS: sensor}
	TF            = bus.Topic[msgs.TFMessage]{Name: "/tf", QoS: bus.QoS{Depth: 100}}
	TFStatic      = bus.Topic[msgs.TFMessage]{Name: "/tf_static", QoS: bus.QoS{Depth: 100, Latched: true}}
	Clock         = bus.Topic[msgs.Clock]{Name: "/clock", QoS: bus.QoS{Depth: 1, BestEffort: true}}
	CmdVel        = bus.Topic[msgs.Twist]{Name: "cmd_vel", QoS: newest}
	CmdVelStamped = bus.Topic[msgs.TwistStamped]{Name: "cmd_vel", QoS: newest}
)

// What a Nav2 user expects.
var (
	Map         = bus.Topic[msgs.OccupancyGrid]{Name: "map", QoS: latched}
	GoalPose    = bus.Topic[msgs.PoseStamped]{Name: "goal_pose", QoS: every}
	InitialPose = bus.Topic[msgs.PoseWithCovarianceStamped]{Name: "initialpose", QoS: every}
	AMCLPose    = bus.Topic[msgs.PoseWithCovarianceStamped]{Name: "amcl_pose", QoS: latched}
	Plan        = bus.Topic[msgs.Path]{Name: "plan", QoS: newest}
)

// For people and their tools.
var (
	CancelGoal     = bus.Topic[msgs.Empty]{Name: "cancel_goal", QoS: every}
	Diagnostics    = bus.Topic[msgs.DiagnosticArray]{Name: "/diagnostics", QoS: every}
	Footprint      = bus.Topic[msgs.PolygonStamped]{Name: "footprint", QoS: newest}
	RoadmapView    = bus.Topic[msgs.MarkerArray]{Name: "view/roadmap", QoS: newest}
	GoalView       = bus.Topic[msgs.MarkerArray]{Name: "view/goal", QoS: newest}
	SectorsView    = bus.Topic[msgs.MarkerArray]{Name: "view/sectors", QoS: newest}
	ObstaclesView  = bus.Topic[msgs.MarkerArray]{Name: "view/obstacles", QoS: newest}
	BehavioursView = bus.Topic[msgs.MarkerArray]{Name: "view/behaviours", QoS: newest}
)

// Between the nodes.
var (
	Surroundings  = bus.Topic[msgs.Surroundings]{Name: "surroundings", QoS: tick}
	SensedCells   = bus.Topic[msgs.SensedCells]{Name: "sensed_cells", QoS: every}
	Recheck       = bus.Topic[msgs.Recheck]{Name: "recheck", QoS: every}
	Goal          = bus.Topic[msgs.Goal]{Name: "goal", QoS: latched}
	Route         = bus.Topic[msgs.Route]{Name: "route", QoS: newest}
	Roadmap       = bus.Topic[msgs.Roadmap]{Name: "roadmap", QoS: newest}
	Directions    = bus.Topic[msgs.Directions]{Name: "directions", QoS: tick}
	Avoidance     = bus.Topic[msgs.Avoidance]{Name: "avoidance", QoS: tick}
	Command       = bus.Topic[msgs.Command]{Name: "command", QoS: tick}
	Stall         = bus.Topic[msgs.Stall]{Name: "stall", QoS: tick}
	Decision      = bus.Topic[msgs.Decision]{Name: "decision", QoS: every}
	Sent          = bus.Topic[msgs.Twist]{Name: "cmd_vel_sent", QoS: every}
	DriverStatus  = bus.Topic[msgs.DriverStatus]{Name: "driver_status", QoS: every}
	MissionStatus = bus.Topic[msgs.MissionStatus]{Name: "mission_status", QoS: latched}

	LocalizerStatus = bus.Topic[msgs.LocalizerStatus]{Name: "localizer_status", QoS: latched}
)
