// Package robots describes whole robots, sensors included, for the bodies that stand under the driver. It also holds the
// files of the built-in ones.
package robots

import (
	"embed"

	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

// Files holds a robot file for each built-in robot.
//
//go:embed *.yaml
var Files embed.FS

// Spec is the content of a robot file. The nodes are given its Robot, and none of the rest.
type Spec struct {
	robot.Robot
	CommandTimeout float64 // the silence after which the base stops by itself; 0 if it never does
	Lidars         []Lidar
	Rangers        []RangerGroup
	Cameras        []Camera
	BaseHabits
}

// DefaultSensorHeight is the z of a sensor whose file gives none.
const DefaultSensorHeight = 0.2

// Lidar is a planar scanner whose first and last beams lie on the edges of FOV.
type Lidar struct {
	Pose               geom.Pose
	Z                  float64 // above the floor
	FOV                float64
	Beams              int
	MinRange, MaxRange float64
	Rate               float64
	Noise              float64
	UpsideDown         bool // rolled by π about its x axis
	Clockwise          bool // reports its beams with a negative increment
	// Rings, unless 0, makes it a 3D lidar, whose lowest and highest ring lie on the edges of VerticalFOV.
	Rings       int
	VerticalFOV float64
	LidarHabits
}

// Camera is a depth camera.
type Camera struct {
	Pose               geom.Pose
	Z                  float64 // above the floor
	Pitch              float64 // positive looks down
	FOV, VerticalFOV   float64
	Width, Height      int
	MinRange, MaxRange float64 // along its axis
	Rate               float64
	Noise              float64 // the deviation at 1 m, which grows with the square of the depth
}

// The values of RangerGroup.Kind.
const (
	Sonar    = "sonar"
	Infrared = "infrared"
)

// RangerGroup is a set of like sensors, each of which reads the nearest solid point in its cone.
type RangerGroup struct {
	Kind               string
	Poses              []geom.Pose
	Z                  float64 // above the floor
	Cone               float64 // the full angle
	MinRange, MaxRange float64
	Rate               float64 // of each sensor
	Noise              float64
	Dropout            float64
	MaxIncidence       float64 // a surface turned further than this from facing the sensor gives no echo; 0 if all do
	Multipath          float64 // the share of the echoes lost to MaxIncidence that come back too long
	Speckle            float64 // the share of readings that are false
}

// RangeOnly reports whether the robot has sensors, none of which is a lidar.
func (s *Spec) RangeOnly() bool { return len(s.Lidars) == 0 && len(s.Rangers) > 0 }
