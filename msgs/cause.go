package msgs

import (
	"fmt"
	"math"

	"modnav/pkg/geom"
)

// The values of Route.Cause and MissionStatus.Cause. Nodes go by these, and sentences are only for display. Recordings
// hold the numbers, so a new one goes at the end.
const (
	CauseNone       uint8 = iota
	CauseUnlocated        // the planner has no pose
	CauseInsideWall       // by its pose, the robot is deep in a wall or off the map
	CauseWrongPose        // by its pose it overlaps a wall, and no way leads from there
	CauseGoalOnWall       // the map has no room for the robot at the goal
	CauseTooFar
	CauseNoPassage // on the map
	CauseNoFit     // a disc of the robot's width would get through, but its body cannot
	CauseShut      // by something that was sensed
	CausePerson    // shut by a mover that has stopped
	CauseMismatch  // shut by what was sensed, little of which fits the map
	CauseStuck     // there is a route, but no progress
	CauseCramped   // as CauseNoFit, by something that was sensed
	CauseYielding  // the robot stands aside, or backs out, for someone who cannot pass it

	CauseZonesUnknown // zones are switched on, and have not all arrived
	CauseGoalInZone
	CauseZonesInWay
	CauseInZone     // the robot is leaving a keep-out zone, for the place
	CauseShutInZone // and no way leads out

	CauseDoor // as CauseShut, by something flat that fills a gap in a wall of the map
)

// MayClear reports whether a cause is something sensed, and so worth waiting for.
func MayClear(cause uint8) bool {
	return cause == CauseShut || cause == CausePerson || cause == CauseMismatch || cause == CauseCramped || cause == CauseYielding ||
		cause == CauseShutInZone || cause == CauseDoor
}

// MapRulesOut reports whether a cause holds whatever the sensors see.
func MapRulesOut(cause uint8) bool {
	return cause == CauseGoalOnWall || cause == CauseTooFar || cause == CauseNoPassage || cause == CauseGoalInZone || cause == CauseZonesInWay
}

// Whole reports whether the route reaches the goal.
func (r *Route) Whole() bool { return r.Found && r.Cause == CauseNone }

// PlaceName says a place in a sentence.
func PlaceName(p geom.Vec) string {
	tenths := func(x float64) float64 { return math.Round(10*x)/10 + 0 } // adding 0 turns -0 into 0
	return fmt.Sprintf("(%.1f, %.1f)", tenths(p.X), tenths(p.Y))
}
