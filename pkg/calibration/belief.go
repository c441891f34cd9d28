package calibration

import (
	"fmt"
	"math"

	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

// A traitSet has a bit for each.
type traitSet uint32

// A residualMonitor holds each sample against what is believed, which costs almost nothing. Only a surprise is worth a fit.
type residualMonitor struct {
	predictor
	mean geom.Velocity // of the recent misses
	owed int           // fits: one for a surprise, and a few to improve on a new belief
	wait float64       // from one fit to the next; it grows while they change nothing
	// doubted are those that the latest fit ruled out. The next must agree, since one wild sample at the end fits any limit.
	doubted traitSet
	dueAt   float64
}

func (l *residualMonitor) watch(commands []command, s *sample) {
	const smoothing, speedSlack, turnSlack, shareSlack = 0.1, 0.035, 0.15, 0.08
	share := min(1, (s.time-l.time)/smoothing)
	miss := l.miss(commands, s)
	l.mean.Speed += share * (miss.Speed - l.mean.Speed)
	l.mean.Side += share * (miss.Side - l.mean.Side)
	l.mean.TurnRate += share * (miss.TurnRate - l.mean.TurnRate)
	if l.mean.Linear().Len() > speedSlack+shareSlack*s.Linear().Len() || math.Abs(l.mean.TurnRate) > turnSlack+shareSlack*math.Abs(s.TurnRate) {
		l.owed = max(l.owed, 1)
	}
}

// Review fits the data if they have been surprising, and reports whether that has changed what is believed.
func (r *Response) Review() (changed bool) {
	const shortestWait, longestWait, secondLooks = 0.15, 10.0, 8
	l := &r.residualMonitor
	if l.owed == 0 || r.heardAt < l.dueAt || len(r.still) > 1 || len(r.samples) < fewestSamples {
		return false
	}
	before, doubted := r.believed, l.doubted
	l.doubted = r.conclude(doubted)
	l.wait, l.owed = geom.Clamp(1.5*l.wait, shortestWait, longestWait), l.owed-1
	changed = r.believed != before
	if changed {
		l.predictor = newPredictor(&r.file, &r.believed)
		l.wait = shortestWait
		l.owed = secondLooks
		l.miss(r.commands, &sample{time: r.heardAt, Velocity: r.latest, first: true})
	}
	l.dueAt = r.heardAt + l.wait
	if l.doubted != 0 {
		l.dueAt, l.owed = r.heardAt+shortestWait, max(l.owed, 1)
	}
	return changed
}

// tolerated returns the values about one of a trait that are as good as it.
func (r *Response) tolerated(t Trait, value float64) (low, high float64) {
	const seconds, share, gainShare = 0.03, 0.15, 0.2
	switch {
	case t == ResponseTime: // which cannot be timed better than the odometry's period
		return value - seconds - r.period/2, value + seconds + r.period/2
	case t == halfTrack:
		return value - 2*narrowestTrack, value + 2*narrowestTrack
	case t >= SpeedGain:
		return value - gainShare, value + gainShare
	default:
		return value * (1 - share), value / (1 - share)
	}
}

// Conclude fits the data, and gives up each belief that they rule out. The rest stand, so that what a hard stop has shown
// outlasts gentle driving.
func (r *Response) Conclude() { r.conclude(math.MaxUint32) }

// conclude gives up only those that were in doubt already, and returns the others that are now.
func (r *Response) conclude(doubted traitSet) (newly traitSet) {
	if !r.Fit() {
		return 0
	}
	next := r.believed
	for t := range traits {
		if t == MotorLag || !r.overturned(t) {
			continue
		}
		if doubted&(1<<t) == 0 {
			newly |= 1 << t
			continue
		}
		next[t] = r.best[t]
		switch t {
		case ResponseTime:
			next[MotorLag] = min(r.best[MotorLag], r.best[t])
		case Braking:
			r.presumed = false
		}
	}
	// The first start comes before the first stop, and a motor that is weak one way is seldom strong the other.
	if weak := next[Acceleration]; weak < r.believed[Acceleration] && weak < next[Braking] && r.deviationsTo(Braking, next.get(Acceleration)) < certainty {
		next[Braking], r.presumed = weak, next[Braking] == r.believed[Braking]
	}
	r.believed = next
	return newly
}

// overturned reports whether the data rule out what is believed of a trait. A limit must be bounded on the far side too:
// a base that does nothing fits whatever cannot be explained, and one that stops dead fits a bump.
func (r *Response) overturned(t Trait) bool {
	const far, refined = 0.6, 0.3
	believed, found := r.believed.get(t), r.best.get(t)
	low, high := r.tolerated(t, believed)
	if r.compare(t) != 0 { // it is no longer the file's word, but only an earlier measurement
		low, high = believed+refined*(low-believed), believed+refined*(high-believed)
	}
	switch {
	case low <= found && found <= high || r.deviationsTo(t, geom.Clamp(found, low, high)) < certainty:
		return false
	case r.deviationsTo(t, believed) < certainty: // a robot that weaves fits its delay, and that and a period more
		return false
	case !t.logarithmic():
		return true
	case found < low:
		return r.deviationsTo(t, found*far) > certainty
	default:
		mended := r.compare(t) < 0 && (t != Braking || r.presumed)
		return mended || r.deviationsTo(t, found/far) > certainty
	}
}

// compare is -1 if a trait is believed to be notably less than the file says, 1 if more, and otherwise 0.
func (r *Response) compare(t Trait) int {
	described := modelOf(&r.file)
	switch low, high := r.tolerated(t, described.get(t)); {
	case r.believed.get(t) < low:
		return -1
	case r.believed.get(t) > high:
		return 1
	default:
		return 0
	}
}

// Limits returns the robot with its braking and its response no better than they are believed to be. Its top speed is
// lowered until it needs to look no further ahead than before.
func (r *Response) Limits() robot.Robot {
	const caution, slower = 0.9, 0.97
	limited := r.file
	if r.compare(Braking) < 0 {
		limited.MaxAcceleration = caution * r.believed.get(Braking)
	}
	if r.compare(TurnAcceleration) < 0 {
		limited.MaxTurnAcceleration = caution * r.believed.get(TurnAcceleration)
	}
	if r.compare(ResponseTime) > 0 {
		limited.CommandDelay = r.believed[ResponseTime] - r.believed[MotorLag]
		limited.MotorLag = r.believed[MotorLag]
	}
	for horizon := motion.Horizon(&r.file); motion.Horizon(&limited) > horizon; {
		limited.MaxSpeed *= slower
	}
	return limited
}

// Findings appends the ways in which the base is believed to be worse than its file says.
func (r *Response) Findings(list []Finding) []Finding {
	if r.compare(ResponseTime) > 0 {
		list = append(list, r.responseFinding())
	}
	weakest, does := Braking, "brakes at only %.2g m/s²"
	if r.compare(Acceleration) < 0 && (r.presumed || r.compare(Braking) >= 0) {
		weakest, does = Acceleration, "speeds up at only %.2g m/s²"
	}
	for _, limit := range [...]struct {
		trait     Trait
		worse     int
		key, does string
	}{
		{weakest, -1, "max_acceleration", does},
		{TurnAcceleration, -1, "max_turn_acceleration", "changes its turn at only %.2g rad/s²"},
		{TopSpeed, -1, "max_speed", "drives at no more than %.2g m/s"},
		{TopReverseSpeed, -1, "max_reverse_speed", "reverses at no more than %.2g m/s"},
		{TopSideSpeed, -1, "max_side_speed", "moves sideways at no more than %.2g m/s"},
		{TopTurnRate, -1, "max_turn_rate", "turns at no more than %.2g rad/s"},
		{TurnRadius, 1, "min_turn_radius", "turns on a radius of no less than %.2g m"},
	} {
		if r.compare(limit.trait) == limit.worse {
			list = append(list, r.limitFinding(limit.trait, limit.key, limit.does))
		}
	}
	for i, motion := range [...]string{"speed", "sideways speed", "turn rate"} {
		if t := SpeedGain + Trait(i); r.compare(t) != 0 {
			list = append(list, Finding{
				Key: "cmd_vel", Text: fmt.Sprintf("the odometry's %s is %.2f times what is commanded", motion, r.believed[t]),
				Remedy: "check the wheels' size, spacing and direction in the base's driver", Unsafe: r.believed[t] < 0,
			})
		}
	}
	return list
}

// Understatements appends the ways in which the base is believed to be far better than its file says.
func (r *Response) Understatements(list []Finding) []Finding {
	const seconds, factor = 0.1, 1.8
	if r.believed[ResponseTime] < r.file.ResponseTime()-seconds {
		list = append(list, r.responseFinding())
	}
	if r.compare(Acceleration) >= 0 && r.believed.get(Braking) > factor*r.file.MaxAcceleration {
		if _, shown := r.Measure(Braking); shown { // or there is no value to put in the file
			list = append(list, r.limitFinding(Braking, "max_acceleration", "brakes at as much as %.2g m/s²"))
		}
	}
	return list
}

func (r *Response) responseFinding() Finding {
	time, lag := r.believed[ResponseTime], r.believed[MotorLag]
	return Finding{
		Key:   "command_delay",
		Text:  fmt.Sprintf("the base takes %.2f s to answer a command, though its command_delay and motor_lag come to %.2f s", time, r.file.ResponseTime()),
		Lines: []string{fmt.Sprintf("command_delay: %.2f", time-lag), fmt.Sprintf("motor_lag: %.2f", lag)},
	}
}

func (r *Response) limitFinding(t Trait, key, does string) Finding {
	value, described := r.believed.get(t), modelOf(&r.file)
	return Finding{
		Key: key, Text: fmt.Sprintf("the base "+does+", though its %s is %.3g", value, key, described.get(t)),
		Lines: []string{fmt.Sprintf("%s: %.2f", key, value)},
	}
}
