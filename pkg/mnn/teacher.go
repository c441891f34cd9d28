package mnn

// The teacher's thresholds, in metres from the rim.
const (
	clearAhead    = 0.30 // the three middle North sectors
	clearShoulder = 0.24 // the two outer ones
	clearSide     = 0.35
	clearToGoal   = 0.40
)

// clearNorth is the least range in each North sector, left to right, at which the teacher advances.
var clearNorth = [5]float64{clearShoulder, clearAhead, clearAhead, clearAhead, clearShoulder}

// Teacher is a set of scripted rules that stands in for the person who drove the robot to make the paper's patterns.
type Teacher struct{}

// React applies the rules that the base system's four networks learn.
func (Teacher) React(z Ring, goal Direction) (navigation, avoidance Direction) {
	var blocked [3]bool
	for i, side := range sideQuadrants {
		blocked[i] = teachSide(z.around(side))
	}
	avoidance = teachIntegrating(teachNorth(z.ahead()), blocked)
	return teachNavigation(avoidance, goal, z.around(goal)), avoidance
}

// elsewhere is the North module's fourth answer. Like the other three, its code is the last two bits of a direction's.
const elsewhere = East

func northCode(d Direction) []float64 { return compass[d].code[1:] }

func teachNorth(z [5]float64) Direction {
	left, right := min(z[0], z[1]), min(z[3], z[4])
	switch {
	case min(z[1], z[2], z[3]) > clearAhead && min(z[0], z[4]) > clearShoulder:
		return North
	case max(left, right) <= clearAhead:
		return elsewhere
	case left >= right:
		return NorthWest
	}
	return NorthEast
}

func teachSide(z [3]float64) (blocked bool) { return min(z[0], z[1], z[2]) <= clearSide }

// teachIntegrating takes blocked in the order of sideQuadrants.
func teachIntegrating(north Direction, blocked [3]bool) Direction {
	east := blocked[0]
	south := blocked[1]
	west := blocked[2]
	switch {
	case north != elsewhere:
		return north
	case east && !west:
		return West
	case east && !south:
		return South
	}
	return East
}

func teachNavigation(avoidance, goal Direction, z [3]float64) Direction {
	if goal != North && min(z[0], z[1], z[2]) > clearToGoal {
		return goal
	}
	return avoidance
}

// contourMargin is positive where the supervisor should choose contour mode.
func contourMargin(agreement, cyclicity float64) float64 { return cyclicity - (0.3 + agreement/2) }
