package topics

import "modnav/pkg/bus"

// All lists every topic. The .msg files and the types that a recording can hold follow from it.
var All = []bus.Channel{
	Scan.Channel(),
	Ranges.Channel(),
	Odom.Channel(),
	TF.Channel(),
	TFStatic.Channel(),
	Clock.Channel(),
	CmdVel.Channel(),
	CmdVelStamped.Channel(),
	Map.Channel(),
	GoalPose.Channel(),
	InitialPose.Channel(),
	AMCLPose.Channel(),
	Plan.Channel(),
	Diagnostics.Channel(),
	Footprint.Channel(),
	RoadmapView.Channel(),
	SectorsView.Channel(),
	ObstaclesView.Channel(),
	BehavioursView.Channel(),
	Surroundings.Channel(),
	SensedCells.Channel(),
	Recheck.Channel(),
	Goal.Channel(),
	Route.Channel(),
	Roadmap.Channel(),
	Directions.Channel(),
	Avoidance.Channel(),
	Command.Channel(),
	Decision.Channel(),
	Sent.Channel(),
	DriverStatus.Channel(),
	MissionStatus.Channel(),
}
