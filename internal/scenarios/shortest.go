package scenarios

import (
	"container/heap"
	"math/big"
	"slices"

	"modnav/hardware/sim"
	"modnav/pkg/geom"
)

const (
	latticeStep = 0.05
	// A move of up to three steps each way follows any straight line to within 1.3% of its length. It is too short
	// to take a robot through a wall.
	longestMove = 3
	// The lattice reaches this many steps each way from the start.
	latticeReach = 512
)

// A site is a point of the lattice, counted from the start.
type site struct{ i, j int32 }

func (p site) index() int { return int(p.j+latticeReach)*2*latticeReach + int(p.i+latticeReach) }

func (p site) onLattice() bool { return max(p.i, -p.i, p.j, -p.j) < latticeReach }

// movesUpTo returns the shortest move in each direction that takes at most so many steps each way.
func movesUpTo(steps int64) (moves []site) {
	for i := -steps; i <= steps; i++ {
		for j := -steps; j <= steps; j++ {
			if new(big.Int).GCD(nil, nil, big.NewInt(i), big.NewInt(j)).Int64() == 1 {
				moves = append(moves, site{int32(i), int32(j)})
			}
		}
	}
	return moves
}

// passable reports whether there is a way that leaves the robot room to turn, with a margin to spare.
func passable(s *sim.Scenario, margin float64) bool {
	_, ok := shortestWay(s, s.Robot.Footprint.Reach()+margin, movesUpTo(1))
	return ok
}

// measure sets the reference length of a world that is passable with the margin, and reports whether it is.
func measure(s *sim.Scenario, margin float64) bool {
	if !passable(s, margin) {
		return false
	}
	length, ok := shortestWay(s, s.Robot.Footprint.HalfWidth(), movesUpTo(longestMove))
	s.ReferenceLength = tidy(length)
	return ok
}

// shortestWay returns the length of the shortest way for a disc from start to goal, past all that stands still. It
// searches a lattice on the true geometry, so that the measure owes nothing to the planner that it judges.
func shortestWay(s *sim.Scenario, radius float64, moves []site) (length float64, ok bool) {
	still := *s
	still.Obstacles = slices.DeleteFunc(slices.Clone(s.Obstacles), func(o sim.Obstacle) bool { return o.Moves() })
	world := sim.NewWorld(&still)
	disc := geom.Disc(radius)
	goal := s.Goal.Position()
	place := func(p site) geom.Vec {
		return at(float64(p.i), float64(p.j)).Scale(latticeStep).Add(s.Start.Position())
	}
	fits := func(p geom.Vec) bool { return world.Clearance(disc, geom.At(p, 0), 0, latticeStep) > 0 }
	if !fits(s.Start.Position()) || !fits(goal) {
		return 0, false
	}
	const untried, blocked = 0, -1
	cost, open := make([]float32, 4*latticeReach*latticeReach), &frontier{{}}
	for open.Len() > 0 {
		here := heap.Pop(open).(visit)
		from := place(here.site)
		if here.cost > cost[here.index()] {
			continue
		}
		if left := from.Dist(goal); left < longestMove*latticeStep {
			return float64(here.cost) + left, true
		}
		for _, move := range moves {
			next := site{here.i + move.i, here.j + move.j}
			if !next.onLattice() || next == (site{}) {
				continue
			}
			to, best := place(next), &cost[next.index()]
			if *best == untried && !fits(to) {
				*best = blocked
			}
			if so := here.cost + float32(from.Dist(to)); *best == untried || so < *best-1e-4 {
				*best = so
				heap.Push(open, visit{site: next, cost: so, estimate: so + float32(to.Dist(goal))})
			}
		}
	}
	return 0, false
}

type visit struct {
	site
	cost, estimate float32
}

type frontier []visit

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].estimate < f[j].estimate }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(v any)        { *f = append(*f, v.(visit)) }

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
