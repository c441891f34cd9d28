package motion

import (
	"container/heap"
	"math"

	"modnav/pkg/geom"
)

const (
	shuntStep     = 0.08 // metres of one straight move, and of a corner's travel in two turns
	shuntAdvance  = 0.5  // along the heading, after which the pilot can go on by itself
	shuntSideways = 0.25
	// changeCost, in metres, is what it costs to stop and begin another kind of move.
	changeCost = 0.15
	// The search is spread over ticks, so that none of them is late.
	posesPerTick, mostPoses = 600, 18_000
)

// A shuntSearch is A* over the poses that short straight steps and small turns reach.
type shuntSearch struct {
	aim     geom.Pose // where the robot was held up, facing the wanted heading
	turning bool      // the aim is only to face that way

	from    geom.Pose
	poses   []shuntPose
	open    shuntQueue
	visited map[[3]int32]struct{}
}

type shuntPose struct {
	geom.Pose               // relative to from
	step      geom.Velocity // that led here, as if in one second
	parent    int
	cost      float64
}

func (h *shuntSearch) restart(from geom.Pose) {
	h.from, h.visited = from, map[[3]int32]struct{}{}
	h.poses, h.open = append(h.poses[:0], shuntPose{}), append(h.open[:0], shuntEntry{})
}

// left is the least cost from a pose to the end of the shunt.
func (h *shuntSearch) left(s *CollisionChecker, pose geom.Pose) float64 {
	turn := max(0, math.Abs(geom.Wrap(pose.Yaw-h.aim.Yaw))-stopToTurn/2) * s.robot.Footprint.Reach() / 2
	if h.turning {
		return turn
	}
	p := h.aim.Local(pose.Position())
	return turn + math.Hypot(max(0, shuntAdvance-p.X), max(0, math.Abs(p.Y)-shuntSideways))
}

// resume searches on for one tick. Unless it is still busy, it appends the moves of the cheapest way, if there is one.
func (h *shuntSearch) resume(s *CollisionChecker, moves []shuntPose) (_ []shuntPose, busy bool) {
	reach, origin := s.robot.Footprint.Reach(), s.start.Inverse().Compose(h.from)
	turn, gap := min(shuntStep/2/reach, 0.1), tightMargin.Still+tightMargin.PerSpeed*shuntSpeed
	for until := len(h.visited) + posesPerTick; len(h.visited) < until; {
		if len(h.open) == 0 || len(h.visited) >= mostPoses {
			return moves, false
		}
		at := heap.Pop(&h.open).(shuntEntry).pose
		here := h.poses[at]
		key := [3]int32{int32(math.Round(here.X / (0.9 * shuntStep))), int32(math.Round(here.Y * 3 / shuntStep)), int32(math.Round(here.Yaw / turn))}
		if _, done := h.visited[key]; done {
			continue
		}
		h.visited[key] = struct{}{}
		if at > 0 && (here.Position().Len()+reach > s.radius || !s.fits(origin.Compose(here.Pose), gap)) {
			continue
		}
		if h.left(s, h.from.Compose(here.Pose)) == 0 {
			return h.movesTo(at, moves), false
		}
		for _, step := range [...]geom.Velocity{{Speed: shuntStep}, {Speed: -shuntStep}, {TurnRate: turn}, {TurnRate: -turn}} {
			if step.Speed >= 0 || s.robot.MaxReverseSpeed > 0 {
				h.extend(s, at, step)
			}
		}
	}
	return moves, true
}

func (h *shuntSearch) extend(s *CollisionChecker, at int, step geom.Velocity) {
	here := h.poses[at]
	next := shuntPose{Pose: here.Advance(step, 1), step: step, parent: at}
	next.cost = here.cost + math.Abs(step.Speed) + math.Abs(step.TurnRate)*s.robot.Footprint.Reach()/2
	if step != here.step {
		next.cost += changeCost
	}
	h.poses = append(h.poses, next)
	heap.Push(&h.open, shuntEntry{estimate: next.cost + h.left(s, h.from.Compose(next.Pose)), pose: len(h.poses) - 1})
}

// movesTo appends the end of each run of like steps on the way to a pose, last first. A long turn is split, so that
// there is no doubt which way round it goes.
func (h *shuntSearch) movesTo(last int, moves []shuntPose) []shuntPose {
	var later shuntPose
	for i := last; i > 0; i = h.poses[i].parent {
		if pose := h.poses[i]; pose.step != later.step || math.Abs(geom.Wrap(pose.Yaw-later.Yaw)) > 2 {
			moves, later = append(moves, pose), pose
		}
	}
	return moves
}

type shuntEntry struct {
	estimate float64
	pose     int
}

type shuntQueue []shuntEntry

func (q *shuntQueue) Len() int           { return len(*q) }
func (q *shuntQueue) Less(i, j int) bool { return (*q)[i].estimate < (*q)[j].estimate }
func (q *shuntQueue) Swap(i, j int)      { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *shuntQueue) Push(e any)         { *q = append(*q, e.(shuntEntry)) }

func (q *shuntQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
