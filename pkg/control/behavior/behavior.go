// Package behavior prices trajectories, in seconds. Each behaviour is one file, and knows no other.
package behavior

import (
	"slices"

	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/pkg/perception/tracking"
	"modnav/pkg/planning/zone"
	"modnav/pkg/robot"
)

// Scene is what a behaviour may look at, in the odometry frame.
type Scene struct {
	Robot   *robot.Robot
	Set     *trajectory.Set
	Points  []geom.Vec
	Movers  []tracking.Mover
	Zones   zone.Constraints
	Arrived bool
	// Odometry is the pose of that frame on the map.
	Odometry geom.Pose
	// Held is for how many seconds the robot has made no headway.
	Held float64
	// PoseError is how far out the position may be, in metres, or 0 if nobody says.
	PoseError float64
	// Validity is the share of valid readings in the way that the robot faces.
	Validity float64
	// RangeOnly says that the points come from rangers alone.
	RangeOnly bool
}

// Opinion is one behaviour's view of a set.
type Opinion struct {
	Prices []float64 // for each trajectory; none if the behaviour has nothing to say
	// Urgency, from 0 to 1, is how much the situation calls for the behaviour, and Observability how well it can tell.
	Urgency, Observability float64
	// Objects asks for other ways than the route to be tried.
	Objects bool
}

// Behaviour prices trajectories.
type Behaviour interface {
	Name() string
	Price(*Scene, *Opinion)
}

// Begin readies an opinion for a set, with every price at nothing.
func (o *Opinion) Begin(set *trajectory.Set) {
	count := len(set.Trajectories)
	*o = Opinion{Prices: slices.Grow(o.Prices[:0], count)[:count], Observability: 1}
	clear(o.Prices)
}

// Abstain says that the behaviour has nothing to say.
func (o *Opinion) Abstain() { *o = Opinion{Prices: o.Prices[:0], Observability: 1} }

// certainty is the observability of evidence whose error is a multiple of what matters. It falls from 1 towards a half.
func certainty(doubt float64) float64 { return 0.5 + 0.5/(1+doubt*doubt) }
