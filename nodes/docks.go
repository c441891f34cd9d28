package nodes

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"modnav/pkg/geom"
)

// Docking is what is known of the docks.
type Docking struct {
	Docks map[string]Dock `json:",omitempty"` // by name
	// Types holds the kinds of dock by name. While it is empty, every dock is of the PlainDock kind.
	Types map[string]DockType `json:",omitempty"`
}

// Dock is one dock.
type Dock struct {
	Type  string // may be empty where there is only one
	Frame string // empty for the map's
	// Pose is where the robot's turning centre stands when it is docked. It heads into the dock, so that a robot
	// which docks backwards faces the other way.
	Pose      geom.Pose
	Backwards bool // whatever its type says
}

// DockType is how to dock at one kind of dock. Times are in seconds.
type DockType struct {
	// Unusable, unless it is empty, says why the robot cannot dock there.
	Unusable string `json:",omitempty"`

	Backwards bool
	// Staging is how far before the dock the approach begins, and StagingYaw how the robot is turned from the dock's
	// heading there.
	Staging, StagingYaw float64
	// TurnsRound says that the robot looks at the dock from there, and then backs in without seeing it.
	TurnsRound bool
	Speed      float64
	// Tolerance is how far from the dock's pose the robot may come to rest.
	Tolerance float64
	Retries   int

	// Detected says that detected_dock_pose gives the pose of a marker, in whose frame Heading is the dock's heading.
	// Offset leads from the marker to the dock's pose, along that heading and to its left.
	Detected bool
	Heading  [3]float64
	Offset   geom.Vec
	// Smoothing is the weight of each new detection.
	Smoothing float64

	// Charges says that a current over ChargingCurrent, on battery_state, confirms the docking.
	Charges         bool
	ChargingCurrent float64

	PerceptionTimeout, DetectionTimeout, ApproachTimeout, ChargeTimeout float64
}

// PlainDock returns the kind of dock that is found by the map alone, and entered forwards. Its numbers are Nav2's defaults.
func PlainDock() DockType {
	return DockType{
		Staging: 0.7, Speed: 0.15, Tolerance: 0.05, Retries: 3, Heading: [3]float64{1, 0, 0}, Smoothing: 0.1, ChargingCurrent: 0.5,
		PerceptionTimeout: 5, DetectionTimeout: 1, ApproachTimeout: 30, ChargeTimeout: 5,
	}
}

// Type returns the kind of dock with a name. The only kind needs none.
func (d *Docking) Type(name string) (DockType, error) {
	names := slices.Sorted(maps.Keys(d.Types))
	switch {
	case len(names) == 0:
		return PlainDock(), nil
	case len(names) == 1 && name == "":
		return d.Types[names[0]], nil
	case !slices.Contains(names, name):
		return DockType{}, fmt.Errorf("the dock type %q is not one of %s", name, strings.Join(names, ", "))
	}
	return d.Types[name], nil
}
