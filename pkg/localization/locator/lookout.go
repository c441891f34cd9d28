package locator

import (
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

const (
	// A lookout is at least this far from wherever the robot has already looked.
	newGround = 2.0
	// Two places differ where the room about them, up to mostRoom, differs by this much.
	differingRoom, mostRoom = 0.3, 1.2
	floodStep               = 0.2
	mostFlooded             = 40_000
)

// Lookout returns where on the map a lost robot should go, by the pose that it has: the nearest place at which that
// pose and its best rival would show different things. It must have the given room, and lie away from the places that
// have been tried. There is none if the two are alike wherever the robot can get.
func (l *Locator) Lookout(room float64, tried []geom.Vec) (place geom.Vec, found bool) {
	m, start := l.mapCache.cells, l.belief.Pose.Position()
	type cell [2]int
	queue, seen := []cell{{}}, map[cell]bool{{}: true}
	for ; len(queue) > 0 && len(seen) < mostFlooded; queue = queue[1:] {
		here := queue[0]
		place = start.Add(geom.Vec{X: float64(here[0]), Y: float64(here[1])}.Scale(floodStep))
		clearance := m.Clearance(place, room+floodStep)
		if clearance < room && (place.Dist(start) > room || clearance == 0 && here != cell{}) {
			continue
		}
		known := func(p geom.Vec) bool { return p.Dist(place) < newGround }
		if clearance >= room+floodStep && !known(start) && !slices.ContainsFunc(tried, known) && l.tells(place) {
			return place, true
		}
		for _, step := range [...]cell{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
			if next := (cell{here[0] + step[0], here[1] + step[1]}); !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return geom.Vec{}, false
}

// tells reports whether going to a place would say something new.
func (l *Locator) tells(place geom.Vec) bool {
	m := l.mapCache.cells
	room := m.Clearance(place, mostRoom)
	if l.rival == nil {
		return room < mostRoom
	}
	return math.Abs(room-m.Clearance(l.rival.Apply(place), mostRoom)) > differingRoom
}

// roomiest is the best guess for a robot that sees nothing that the map has.
func (a *mapCache) roomiest() geom.Pose {
	distances := a.cells.Distances(grid.Occupancy.Solid)
	i := slices.Index(distances, slices.Max(distances))
	return geom.At(a.cells.Centre(i%a.cells.Width, i/a.cells.Width), 0)
}
