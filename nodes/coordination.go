package nodes

import (
	"fmt"
	"slices"
	"strings"

	"modnav/pkg/fdes"
)

// The coordinators that only the method full has. The others are the modes of package fdes.
const (
	Adaptive = "adaptive" // FDES, with membership limits that follow the surroundings
	Fixed    = "fixed"    // the best constants that a search found
)

// Coordinators lists those of a method, the default first.
func Coordinators(method Method) (names []string) {
	for _, mode := range fdes.Modes() {
		names = append(names, string(mode))
	}
	if method == Full {
		names = append(names, Adaptive, Fixed)
	}
	return names
}

// CheckCoordinator reports one that a method does not have.
func CheckCoordinator(method Method, name string) error {
	if names := Coordinators(method); !slices.Contains(names, name) {
		return fmt.Errorf("unknown coordinator %q for the method %s: use one of %s", name, method, strings.Join(names, ", "))
	}
	return nil
}

// Modulation says how the method full turns the automata's states into weights, steering and a period.
type Modulation struct {
	// Obstacle and GiveWay are the middle weights of those behaviours. That of every other is 1.
	Obstacle, GiveWay float64
	// Swing is the share of its middle weight that lies between a behaviour's least and its greatest.
	Swing float64

	// Steering is the share of a small turn rate that is commanded when nothing presses.
	Steering float64
	// To that are added these, at full activity of avoid-obstacle and of give-way, and during a manoeuvre.
	ForObstacles, ForPeople, ForManoeuvres float64
	// ForSharpTurns is how much of what is still withheld is given back at the base's greatest turn rate.
	ForSharpTurns float64

	// Period is for how many seconds a manoeuvre is kept at full confidence, before all others are tried again.
	Period float64
}

// ModulationOf returns a coordinator's constants. The search is in test/tuning.
func ModulationOf(coordinator string) Modulation {
	switch coordinator {
	case string(fdes.Unmodulated):
		return Modulation{Obstacle: 1, GiveWay: 1, Steering: 1}
	case Fixed:
		return Modulation{Obstacle: 0.83, GiveWay: 1.18, Steering: 0.77, ForManoeuvres: -0.15, ForSharpTurns: 0.66, Period: 0.06}
	default:
		return Modulation{
			Obstacle: 1, GiveWay: 1, Swing: 0.5,
			Steering: 0.55, ForObstacles: 0.74, ForPeople: 0.75, ForSharpTurns: 1, Period: 0.05,
		}
	}
}
