package motion

import (
	"math"

	"modnav/pkg/geom"
)

const shuntSpeed = 0.2

// A shunt takes a jammed footprint along its heading after all, or round to face it, by straight moves and turns on
// the spot, with a stop after each.
type shunt struct {
	search    shuntSearch
	active    bool
	searches  int // that may still be made
	searching bool
	moves     []shuntPose // the end of each, last first
	waited    float64
	failed    bool // the latest shunt found no way
}

func (h *shunt) begin(s *CollisionChecker, heading float64) {
	const mostSearches = 4
	h.search.aim = geom.At(s.start.Position(), heading)
	offset := geom.Wrap(heading - s.start.Yaw)
	h.search.turning = math.Abs(offset) > stopToTurn || math.Abs(offset) > 0.7*stopToTurn && !s.CanTurn(offset, turnGap)
	h.active, h.searches, h.searching, h.moves = true, mostSearches, false, h.moves[:0]
}

// steer returns the next command, and false once the shunt is over or the heading calls for something else.
func (h *shunt) steer(s *CollisionChecker, heading, elapsed float64) (geom.Velocity, bool) {
	const longestWait = 1.0
	h.active = h.active && math.Abs(geom.Wrap(heading-h.search.aim.Yaw)) < math.Pi/2 && h.search.left(s, s.start.Pose) > 0
	if !h.active {
		return geom.Velocity{}, false
	}
	if h.searching {
		h.moves, h.searching = h.search.resume(s, h.moves[:0])
		h.failed = !h.searching && len(h.moves) == 0
		h.active = !h.failed
		return geom.Velocity{}, h.active
	}
	var command geom.Velocity
	for _, speed := range [...]float64{max(shuntSpeed, s.robot.MaxSpeed/4), shuntSpeed} {
		if command = h.pursue(s, speed); command != (geom.Velocity{}) && s.Allows(command, 2*TickPeriod(s.robot), tightMargin) {
			h.waited = 0
			return command, true
		}
	}
	if h.waited += elapsed; h.waited < longestWait && (math.Abs(s.start.Speed) > creep/5 || math.Abs(s.start.TurnRate) > leastSpin/5) {
		return geom.Velocity{}, true
	}
	if h.waited = 0; command == (geom.Velocity{}) && len(h.moves) > 0 {
		h.moves = h.moves[:len(h.moves)-1]
		h.active = len(h.moves) > 0
	} else { // it has yet to search, or has strayed so that the move is barred
		h.search.restart(s.start.Pose)
		h.active, h.searching, h.searches = h.searches > 0, true, h.searches-1
	}
	return geom.Velocity{}, h.active
}

// pursue returns the command that completes the present move, and zero when it is time to stop.
func (h *shunt) pursue(s *CollisionChecker, speed float64) geom.Velocity {
	if len(h.moves) == 0 {
		return geom.Velocity{}
	}
	r, move := s.robot, h.moves[len(h.moves)-1]
	ease := func(left, way, least, most, acceleration float64) float64 {
		if left *= math.Copysign(1, way); way == 0 || left < least*TickPeriod(r) {
			return 0
		}
		return math.Copysign(geom.Clamp(min(3*left, math.Sqrt(acceleration*left)), least, most), way)
	}
	left := s.start.Inverse().Compose(h.search.from.Compose(move.Pose))
	return r.Limit(geom.Velocity{
		Speed:    ease(left.X, move.step.Speed, creep, speed, r.MaxAcceleration),
		TurnRate: ease(left.Yaw, move.step.TurnRate, leastSpin, max(3*leastSpin, 0.3*r.MaxTurnRate), r.MaxTurnAcceleration),
	})
}
