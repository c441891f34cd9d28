package msgs

import (
	"modnav/pkg/control/behavior"
	"modnav/pkg/geom"
)

// Reason is what made a Decision differ from driving along the route at the top speed. Unless a behaviour or the
// footprint check changed the way, it is about the Decision's limit.
type Reason struct {
	Behaviour   string // without which the choice would have been another
	Struck      bool   // the footprint check struck out what would have been chosen
	Thing       behavior.Thing
	AmongOthers bool // without the thing, others like it would still keep the robot off its route

	// How far to the left of the way not taken the chosen one leads in a second or so, and how far it falls behind.
	Aside, Lag float64
	Crossing   uint8 // of the thing's own way

	// Under the limit Doubt: the behaviour that is least sure, or none if they disagree, and the share of valid readings ahead.
	Unsure   string
	Validity float64

	Instead geom.Velocity // what the route alone asks for
}

// The values of Reason.Crossing.
const (
	CrossesNot uint8 = iota
	CrossesBehind
	CrossesInFront
)
