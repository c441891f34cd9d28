package calibration

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

// residuals has two for each sample, and a third if the base can move sideways. It ends with the doubt of the gains,
// and of the lag, which a base that is at the limit of its acceleration does not show.
func (r *Response) residuals(list, x []float64) []float64 {
	const gainDoubt, lagDoubt = 0.05, 0.07
	soft := func(misfit float64) float64 { return misfit * softening(misfit) }
	p := newPredictor(&r.file, (*model)(x))
	sidles := r.file.Drive() == robot.Mecanum
	for i := range r.samples {
		miss := p.miss(r.commands, &r.samples[i])
		list = append(list, soft(miss.Speed/r.speedNoise), soft(miss.TurnRate/r.turnNoise))
		if sidles {
			list = append(list, soft(miss.Side/r.speedNoise))
		}
	}
	for _, gain := range x[SpeedGain:] {
		list = append(list, soft((gain-1)/gainDoubt))
	}
	return append(list, soft((x[MotorLag]-r.file.MotorLag)/lagDoubt))
}

// Fit finds the model that best explains the data so far, and reports whether there are enough.
func (r *Response) Fit() bool {
	if len(r.samples) < fewestSamples {
		return false
	}
	r.samples[0].first = true
	r.speedNoise = 3 * leastSpeedNoise
	r.turnNoise = 3 * leastTurnNoise
	r.least = math.Inf(1)
	guess := r.guess()
	wheeled := guess
	wheeled[halfTrack] = min(0.7*r.file.Footprint.HalfWidth(), r.fit.unknowns[halfTrack].high)
	wheeled.set(TopSpeed, r.fastestWheel(wheeled[halfTrack]))
	for _, start := range [...]model{r.believed, guess, wheeled} {
		r.held = start
		if cost := r.fit.minimise(r.held[:], noneHeld); cost < r.least {
			r.best, r.least = r.held, cost
		}
	}
	r.measureNoise()
	r.least = r.fit.minimise(r.best[:], noneHeld)
	r.measureVariance()
	return true
}

// extremes returns the greatest speeds and accelerations in the samples.
func (r *Response) extremes() (most [traits]float64) {
	const span = 0.15
	var from sample
	for _, s := range r.samples {
		most[TopSpeed], most[TopReverseSpeed] = max(most[TopSpeed], s.Speed), max(most[TopReverseSpeed], -s.Speed)
		most[TopSideSpeed], most[TopTurnRate] = max(most[TopSideSpeed], math.Abs(s.Side)), max(most[TopTurnRate], math.Abs(s.TurnRate))
		seconds := s.time - from.time
		if !s.first && seconds >= span {
			change := (s.Linear().Len() - from.Linear().Len()) / seconds
			most[Acceleration], most[Braking] = max(most[Acceleration], change), max(most[Braking], -change)
			most[TurnAcceleration] = max(most[TurnAcceleration], math.Abs(s.TurnRate-from.TurnRate)/seconds)
		}
		if s.first || seconds >= span {
			from = s
		}
	}
	return most
}

// guess starts every limit just within what the samples show, where the cost has a slope, and tries all delays.
func (r *Response) guess() model {
	const usualTimeout, delayStep = 0.5, 0.1
	most := r.extremes()
	most[CommandTimeout] = usualTimeout
	m := modelOf(&r.file)
	for t, u := range r.fit.unknowns {
		m.set(Trait(t), cmp.Or(most[t], m.get(Trait(t))))
		if Trait(t).logarithmic() {
			m[t] = geom.Clamp(m[t], u.low, u.high)
		}
	}
	best, least := m, math.Inf(1)
	m[MotorLag] = delayStep / 2
	for m[ResponseTime] = delayStep; m[ResponseTime] < longestResponse; m[ResponseTime] += delayStep {
		r.held = m
		if cost := r.fit.cost(r.held[:]); cost < least {
			best, least = m, cost
		}
	}
	return best
}

func (r *Response) fastestWheel(halfTrack float64) float64 {
	fastest := motion.Creep
	for _, s := range r.samples {
		fastest = max(fastest, math.Abs(s.Speed)+halfTrack*math.Abs(s.TurnRate))
	}
	return fastest
}

// axes is the number of residuals of each sample.
func (r *Response) axes() int { return len(r.fit.now) / len(r.samples) }

// measureNoise weighs speeds against turn rates by how well each is explained.
func (r *Response) measureNoise() {
	r.fit.cost(r.best[:])
	var speed, turn float64
	for i := range r.samples {
		misses := r.fit.now[i*r.axes():]
		speed, turn = speed+misses[0]*misses[0], turn+misses[1]*misses[1]
	}
	count := float64(len(r.samples))
	r.speedNoise = max(leastSpeedNoise, r.speedNoise*math.Sqrt(speed/count))
	r.turnNoise = max(leastTurnNoise, r.turnNoise*math.Sqrt(turn/count))
}

// measureVariance counts misfits that run on from sample to sample as fewer. They are the model's faults, and no noise.
func (r *Response) measureVariance() {
	const mostCorrelation = 0.97
	axes := r.axes()
	misses := r.fit.now[:axes*len(r.samples)]
	squares := max(floats.Dot(misses, misses), float64(len(misses)))
	correlation := geom.Clamp(floats.Dot(misses[axes:], misses[:len(misses)-axes])/squares, 0, mostCorrelation)
	r.variance = squares / float64(len(misses)) * (1 + correlation) / (1 - correlation)
}

// deviationsTo says how far the data are from allowing a trait some value, whatever the others are. This is the profile
// likelihood, which unlike a covariance holds for a limit that the data bound on one side only.
func (r *Response) deviationsTo(t Trait, value float64) float64 {
	r.held = r.best
	r.held.set(t, value)
	cost := r.fit.minimise(r.held[:], int(t))
	if cost-r.least > r.variance { // the best way to allow it may be quite another
		r.held = r.believed
		r.held.set(t, value)
		cost = min(cost, r.fit.minimise(r.held[:], int(t)))
	}
	return math.Sqrt(max(0, cost-r.least) / r.variance)
}

// Measure returns a trait as the latest Fit has it, and reports whether the driving was lively enough to show it.
func (r *Response) Measure(t Trait) (m Measure, shown bool) {
	// A trait is shown if the data rule out this much more of it and this much less: a share, or seconds.
	const share, seconds = 0.25, 0.15
	u := r.fit.unknowns[t]
	if r.variance == 0 || u.low == u.high {
		return m, false
	}
	m.Value = r.best.get(t)
	reach := share * math.Abs(m.Value)
	if t <= MotorLag {
		m.Value, reach = min(m.Value, r.best[ResponseTime]), seconds
	}
	for _, step := range [...]float64{reach, -reach} {
		if t <= MotorLag && m.Value+step < 0 {
			continue
		}
		far, near := r.deviationsTo(t, m.Value+step), r.deviationsTo(t, m.Value+step/3)
		if far < certainty {
			return m, false
		}
		m.Deviation = max(m.Deviation, min(reach/2, reach/3/near), reach/far)
	}
	return m, true
}

// AtLeast returns a value that a limit surely exceeds, or 0. It is no more than the base was seen to do.
func (r *Response) AtLeast(t Trait) float64 {
	const step = 0.8
	if r.variance == 0 {
		return 0
	}
	for value := step * min(r.best.get(t), r.extremes()[t]); math.Log(value) > r.fit.unknowns[t].low; value *= step {
		if r.deviationsTo(t, value) > certainty {
			return value
		}
	}
	return 0
}
