// Package topics names every topic once, with its type and its quality of service. Nodes publish and subscribe
// only through these values, so both ends of a topic agree, on every transport.
package topics

import (
	"modnav/msgs"
	"modnav/pkg/site"
)

var (
	newest  = QoS{Depth: 1}
	every   = QoS{Depth: 20}
	latched = QoS{Depth: 1, Latched: true}
	// The next tick comes sooner than a lost one could be sent again, and acknowledging each is costly.
	tick = QoS{Depth: 1, BestEffort: true, Sole: true}
	// A ring of rangers may share one topic, so the queue holds a whole round of them.
	sensor = QoS{Depth: 64, BestEffort: true}
)

// What a base gives and takes.
var (
	Scan          = Topic[msgs.LaserScan]{Name: "scan", QoS: sensor}
	Ranges        = Topic[msgs.Range]{Name: "ranges", QoS: sensor}
	Odom          = Topic[msgs.Odometry]{Name: "odom", QoS: sensor}
	TF            = Topic[msgs.TFMessage]{Name: "/tf", QoS: QoS{Depth: 100}}
	TFStatic      = Topic[msgs.TFMessage]{Name: "/tf_static", QoS: QoS{Depth: 100, Latched: true}}
	Clock         = Topic[msgs.Clock]{Name: "/clock", QoS: QoS{Depth: 1, BestEffort: true}}
	CmdVel        = Topic[msgs.Twist]{Name: "cmd_vel", QoS: newest}
	CmdVelStamped = Topic[msgs.TwistStamped]{Name: "cmd_vel", QoS: newest}
)

// What a Nav2 user expects.
var (
	Map         = Topic[msgs.OccupancyGrid]{Name: "map", QoS: latched}
	GoalPose    = Topic[msgs.PoseStamped]{Name: "goal_pose", QoS: every}
	InitialPose = Topic[msgs.PoseWithCovarianceStamped]{Name: "initialpose", QoS: every}
	AMCLPose    = Topic[msgs.PoseWithCovarianceStamped]{Name: "amcl_pose", QoS: latched}
	Plan        = Topic[msgs.Path]{Name: "plan", QoS: newest}

	GlobalCostmap = Map.Named("global_costmap/costmap")
	LocalCostmap  = Map.Named("local_costmap/costmap")
)

// Zones and speed limits.
var (
	SpeedLimit = Topic[msgs.SpeedLimit]{Name: "speed_limit", QoS: every}
	FilterInfo = Topic[msgs.CostmapFilterInfo]{Name: "costmap_filter_info", QoS: latched}
	MaxSpeed   = Topic[msgs.MaxSpeed]{Name: "max_speed", QoS: latched}
	Zones      = Topic[msgs.Zones]{Name: "zones", QoS: latched}
	Site       = Topic[site.Site]{Name: "site", QoS: latched} // of a map that has replaced the first
)

// For people and their tools.
var (
	CancelGoal     = Topic[msgs.Empty]{Name: "cancel_goal", QoS: every}
	GoalName       = Topic[msgs.String]{Name: "goal_name", QoS: every}
	Errand         = Topic[msgs.Errand]{Name: "errand", QoS: latched}
	Lesson         = Topic[msgs.String]{Name: "lesson", QoS: every}
	Diagnostics    = Topic[msgs.DiagnosticArray]{Name: "/diagnostics", QoS: every}
	Footprint      = Topic[msgs.PolygonStamped]{Name: "footprint", QoS: newest}
	RoadmapView    = Topic[msgs.MarkerArray]{Name: "view/roadmap", QoS: newest}
	GoalView       = Topic[msgs.MarkerArray]{Name: "view/goal", QoS: newest}
	SectorsView    = Topic[msgs.MarkerArray]{Name: "view/sectors", QoS: newest}
	ObstaclesView  = Topic[msgs.MarkerArray]{Name: "view/obstacles", QoS: newest}
	BehavioursView = Topic[msgs.MarkerArray]{Name: "view/behaviours", QoS: newest}
	WhyView        = Topic[msgs.MarkerArray]{Name: "view/why", QoS: newest}
)

// Between the nodes.
var (
	Surroundings  = Topic[msgs.Surroundings]{Name: "surroundings", QoS: tick}
	SensedCells   = Topic[msgs.SensedCells]{Name: "sensed_cells", QoS: every}
	Recheck       = Topic[msgs.Recheck]{Name: "recheck", QoS: every}
	Goal          = Topic[msgs.Goal]{Name: "goal", QoS: latched}
	Route         = Topic[msgs.Route]{Name: "route", QoS: newest}
	Roadmap       = Topic[msgs.Roadmap]{Name: "roadmap", QoS: newest}
	Directions    = Topic[msgs.Directions]{Name: "directions", QoS: tick}
	Avoidance     = Topic[msgs.Avoidance]{Name: "avoidance", QoS: tick}
	Command       = Topic[msgs.Command]{Name: "command", QoS: tick}
	Stall         = Topic[msgs.Stall]{Name: "stall", QoS: tick}
	Decision      = Topic[msgs.Decision]{Name: "decision", QoS: every}
	Sent          = Topic[msgs.Twist]{Name: "cmd_vel_sent", QoS: every}
	DriverStatus  = Topic[msgs.DriverStatus]{Name: "driver_status", QoS: every}
	MissionStatus = Topic[msgs.MissionStatus]{Name: "mission_status", QoS: latched}

	MapShifts       = Topic[msgs.MapShifts]{Name: "map_shifts", QoS: every}
	LocalizerStatus = Topic[msgs.LocalizerStatus]{Name: "localizer_status", QoS: latched}
)
