package calibration

import (
	"math"
	"slices"
	"sort"

	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

const (
	// Samples are at least this far apart, and start afresh after a gap of the longest.
	shortestGap, longestGap = 0.015, 0.6
	// A command that comes again within this time has not run out on any base.
	repeatedWithin = 0.1
	fewestSamples  = 15
	// Below this, in m/s and rad/s, a base stands.
	standing = 0.002
	// No model of a base is taken to be better than this, in m/s and rad/s.
	leastSpeedNoise, leastTurnNoise = 0.008, 0.03
)

// Response measures how a base follows its commands. All times are by one clock, so the delay that it finds is the round
// trip, from a command being sent until the odometry that shows it has come.
type Response struct {
	file     robot.Robot
	capacity int
	commands []command
	samples  []sample
	still    []sample // since the base last moved
	heardAt  float64
	latest   geom.Velocity
	period   float64 // of the odometry

	fit                   *fit
	speedNoise, turnNoise float64
	best, held            model
	least                 float64 // the cost of best
	variance              float64 // the rise in cost that is one deviation

	believed        model
	presumed        bool // the braking is believed to be as weak as the acceleration, until a stop shows it
	residualMonitor residualMonitor
}

// NewResponse returns one for a base as its file describes it. It goes by up to the given number of the latest samples
// in which the base moved.
func NewResponse(file *robot.Robot, capacity int) *Response {
	r := &Response{file: *file, capacity: capacity, believed: modelOf(file)}
	r.fit = newFit(unknownsOf(file), r.residuals)
	r.commands = make([]command, 0, liveSamples)
	r.samples = make([]sample, 0, liveSamples+1)
	r.Restart()
	return r
}

// Restart forgets the data, as when time jumps, and keeps what was concluded from them.
func (r *Response) Restart() {
	r.commands = r.commands[:0]
	r.samples = r.samples[:0]
	r.still = r.still[:0]
	r.heardAt = math.Inf(-1)
	r.residualMonitor = residualMonitor{predictor: newPredictor(&r.file, &r.believed)}
}

// Command notes one that is sent to the base.
func (r *Response) Command(time float64, v geom.Velocity) {
	if !v.Finite() {
		return
	}
	outside := func(part, band float64) float64 {
		if math.Abs(part) < band {
			return 0
		}
		return part
	}
	band := r.file.DeadBand
	v = geom.Velocity{Speed: outside(v.Speed, band.Speed), Side: outside(v.Side, band.Speed), TurnRate: outside(v.TurnRate, band.TurnRate)}
	if last := len(r.commands) - 1; last >= 0 && r.commands[last].Velocity == v && (v == geom.Velocity{} || time-r.commands[last].until < repeatedWithin) {
		r.commands[last].until = time
		return
	}
	if len(r.commands) == cap(r.commands) {
		r.dropCommands(time)
	}
	r.commands = append(r.commands, command{time, time, v})
}

// dropCommands forgets those that no sample needs. A base that does not move makes no samples, so their number has a
// limit of its own.
func (r *Response) dropCommands(now float64) {
	r.commands = keepLast(r.commands, 4*r.capacity)
	r.samples = slices.DeleteFunc(r.samples, func(s sample) bool { return s.time < r.commands[0].from })
	if len(r.samples) > 0 {
		now = r.samples[0].time
	}
	r.commands = slices.Delete(r.commands, 0, max(0, r.commandAt(now-2*longestResponse)))
	r.residualMonitor.next = 0
}

// commandAt is the index of the latest command at a time, or -1.
func (r *Response) commandAt(time float64) int {
	return sort.Search(len(r.commands), func(i int) bool { return r.commands[i].from > time }) - 1
}

// Odometry notes the velocity at a time. It is for when nothing but the commands moves the base.
func (r *Response) Odometry(time float64, v geom.Velocity, fromPoses bool) {
	gap := time - r.heardAt
	if gap < shortestGap || len(r.commands) == 0 {
		return
	}
	s := sample{time: time, Velocity: v, first: gap > longestGap, fromPoses: fromPoses}
	r.heardAt = time
	if !s.first {
		r.period += 0.1 * (gap - r.period)
	}
	changingGear := r.file.Drive() == robot.Car && r.latest.Speed != 0 && v.Speed*r.latest.Speed <= 0 // which takes a time that the model lacks
	s.first, r.latest = s.first || changingGear || r.halted(v, gap), v
	r.residualMonitor.watch(r.commands, &s)
	if max(v.Linear().Len(), math.Abs(v.TurnRate)) < standing {
		r.standStill(s)
		return
	}
	r.setOff(&s)
	r.samples = keepLast(append(r.samples, s), r.capacity)
}

// halted reports whether the base has lost its speed far faster than it can brake, while it is told to go on. It has then
// been lifted, or has struck something.
func (r *Response) halted(v geom.Velocity, seconds float64) bool {
	const noise, harder = 0.1, 3
	told := r.commands[len(r.commands)-1].Velocity
	lost := func(before, now, told, noise, braking float64) bool {
		return math.Abs(before)-math.Abs(now) > noise+harder*braking*seconds && math.Abs(told) > math.Abs(before)/2
	}
	return lost(motion.Travel(r.latest), motion.Travel(v), motion.Travel(told), noise, r.file.MaxAcceleration) ||
		lost(r.latest.TurnRate, v.TurnRate, told.TurnRate, 4*noise, r.file.MaxTurnAcceleration)
}

// standStill keeps the sample that ends a stop, and holds the rest back until it is known why the base stood.
func (r *Response) standStill(s sample) {
	if len(r.still) == 0 {
		r.samples = append(r.samples, s)
	}
	if len(r.still) > 0 && s.time-r.still[0].time > longestResponse {
		r.still = slices.Delete(r.still, 0, 1)
	}
	r.still = append(r.still, s)
}

// setOff keeps the samples in which the base had been told to move and had yet to, if that was soon after it was told to
// stand. A base that ignores its commands for longer is switched off, held or changing gear, and not slow.
func (r *Response) setOff(s *sample) {
	if len(r.still) == 0 {
		return
	}
	told := r.commandAt(s.time)
	for told > 0 && r.commands[told-1].Velocity != (geom.Velocity{}) && r.commands[told].from > r.still[0].time {
		told--
	}
	start := sort.Search(len(r.still), func(i int) bool { return told < 0 || r.still[i].time > r.commands[told].from }) - 1
	switch last := len(r.samples) - 1; {
	case last >= 0 && r.samples[last].time == r.still[0].time && start == 0: // it hardly stood
		r.samples = append(r.samples, r.still[1:]...)
	case start >= 0:
		r.still[start].first = true
		r.samples = append(r.samples, r.still[start:]...)
	default:
		s.first = true
	}
	r.still = r.still[:0]
}
