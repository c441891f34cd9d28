package endure

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"modnav/hardware/sim"
	"modnav/pkg/geom"
)

// The troubles that may befall a leg.
const (
	Doors   = "doors"
	People  = "people"
	Faults  = "faults"
	Carried = "carried"
)

// Troubles lists them all.
var Troubles = []string{Doors, People, Faults, Carried}

// oneLegIn says how rare each trouble is.
var oneLegIn = map[string]int{Doors: 3, People: 3, Faults: 4, Carried: 20}

const (
	walkerRadius  = 0.25
	doorThickness = 0.05
	// warning is the least time, in s, from something's appearing until the robot could have to brake for it.
	warning = 1.5
	// attempts bounds the search for a place that suits.
	attempts = 50
)

func checkTroubles(troubles []string) error {
	for _, name := range troubles {
		if !slices.Contains(Troubles, name) {
			return fmt.Errorf("unknown trouble %q: use %s, or all", name, strings.Join(Troubles, ", "))
		}
	}
	return nil
}

// A troubler adds troubles to legs. Each is one that a careful robot can come through untouched, but for a walker who
// walks into it.
type troubler struct {
	*rand.Rand
	wanted   []string
	floor    floor
	doorways []doorway
}

func newTroubler(f floor, wanted []string, seed uint64) *troubler {
	t := &troubler{Rand: rand.New(rand.NewPCG(seed, 1)), wanted: wanted, floor: f}
	if slices.Contains(wanted, Doors) {
		t.doorways = f.doorways()
	}
	return t
}

// visit returns the troubles that it has added to a leg. A robot that is carried has no other, since it might be set
// down in a shutting door.
func (t *troubler) visit(leg *sim.Scenario) (added []string) {
	for _, trouble := range []struct {
		name string
		add  func(*sim.Scenario) bool
	}{{Carried, t.carry}, {Doors, t.shutDoors}, {People, t.addWalkers}, {Faults, t.failSensors}} {
		if len(leg.Carried) == 0 && slices.Contains(t.wanted, trouble.name) && t.IntN(oneLegIn[trouble.name]) == 0 && trouble.add(leg) {
			added = append(added, trouble.name)
		}
	}
	return added
}

func (t *troubler) between(low, high float64) float64 { return low + (high-low)*t.Float64() }

// soonest is the least time in which the robot could come within a distance of a point.
func soonest(leg *sim.Scenario, point geom.Vec, distance float64) float64 {
	r := &leg.Robot
	return (point.Dist(leg.Start.Position()) - distance - r.Footprint.Reach()) / math.Hypot(r.MaxSpeed, r.MaxSideSpeed)
}

// lastFair is the latest time at which something of a radius may appear at a point. It is negative if none is fair.
func lastFair(leg *sim.Scenario, point geom.Vec, radius float64) float64 {
	r := &leg.Robot
	return soonest(leg, point, radius) - warning - r.MaxSpeed/(2*r.MaxAcceleration)
}

func (t *troubler) carry(leg *sim.Scenario) bool {
	if len(t.floor.places) == 0 {
		return false
	}
	at := t.between(0.2, 1) * max(1, soonest(leg, leg.Goal.Position(), leg.Goal.Tolerance))
	leg.Carried = []sim.Carry{{At: at, To: t.floor.pose(t.Rand)}}
	return true
}

// shutDoors shuts the doorways nearest to the goal and to the middle of the way as the robot comes, for less time than
// it will wait.
func (t *troubler) shutDoors(leg *sim.Scenario) (shut bool) {
	if len(t.doorways) == 0 {
		return false
	}
	for _, share := range [...]float64{0.5, 1} {
		near := leg.Start.Position().Lerp(leg.Goal.Position(), share)
		d := slices.MinFunc(t.doorways, func(a, b doorway) int {
			return cmp.Compare(a.middle.Position().Dist(near), b.middle.Position().Dist(near))
		})
		if latest := lastFair(leg, d.middle.Position(), d.width/2); latest > 0 {
			door := sim.Box(d.middle, d.width, doorThickness)
			door.From = t.between(0.5, 1) * latest
			door.Until = door.From + t.between(10, 25)
			leg.Obstacles, shut = append(leg.Obstacles, door), true
		}
	}
	return shut
}

// addWalkers has people walk to and fro near the way. They give way to nobody, and pass through no wall or door.
func (t *troubler) addWalkers(leg *sim.Scenario) (added bool) {
	const corners, longestWalk = 4, 10.0
	if len(t.floor.places) == 0 {
		return false
	}
	doors := leg.Obstacles
	for range 2 + t.IntN(3) {
		near := leg.Start.Position().Lerp(leg.Goal.Position(), t.Float64())
		walker := sim.Obstacle{Shape: geom.Disc(walkerRadius), Legs: true, Speed: t.between(0.5, 1.3)}
		for try := 0; try < attempts*corners && len(walker.Path) < corners; try++ {
			next := t.floor.pose(t.Rand).Position()
			begins := len(walker.Path) == 0 && lastFair(leg, next, walkerRadius+warning*walker.Speed) > 0
			goesOn := len(walker.Path) > 0 && t.walkable(near, next, doors)
			if next.Dist(near) < longestWalk && (begins || goesOn) {
				walker.Path, near = append(walker.Path, next), next
			}
		}
		if walker.Moves() {
			leg.Obstacles, added = append(leg.Obstacles, walker), true
		}
	}
	return added
}

func (t *troubler) walkable(from, to geom.Vec, doors []sim.Obstacle) bool {
	steps := math.Ceil(from.Dist(to) / (walkerRadius / 2))
	for step := 0.0; step < steps; step++ {
		at := from.Lerp(to, step/steps)
		inDoor := func(door sim.Obstacle) bool { return door.Shape.Distance(at) < walkerRadius }
		if t.floor.roomAt(at) < walkerRadius || slices.ContainsFunc(doors, inDoor) {
			return false
		}
	}
	return true
}

// failSensors has a sector lose most of its readings for a while, or all round lose every one for less time than the
// robot will wait.
func (t *troubler) failSensors(leg *sim.Scenario) bool {
	at := t.Float64() * max(1, soonest(leg, leg.Goal.Position(), 0))
	outage := sim.Outage{At: at, Until: at + t.between(0.3, 3), Width: 2 * math.Pi, Loss: 1}
	if t.IntN(2) == 0 {
		outage = sim.Outage{At: at, Until: at + t.between(5, 30), Bearing: t.between(-math.Pi, math.Pi), Width: t.between(0.8, 1.4), Loss: t.between(0.5, 0.9)}
	}
	leg.Outages = []sim.Outage{outage}
	return true
}
