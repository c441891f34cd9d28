// Package flank measures a wall that stands close alongside a robot with only rangers.
package flank

import (
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

const (
	// alongside is the gap under which one noisy echo cannot tell whether the tail has room to swing.
	alongside = 0.07
	// The readings of each ranger that raise the question, that settle it, and that are kept to refine the answer.
	firstReadings, enoughReadings, mostReadings = 2, 10, 64

	// suspect is by how many deviations of the noise a ranger's echoes may fall short of the wall, on average.
	suspect = 1.0

	stillWithin  = 0.003 // metres that any part of the body may move while it listens
	clearOfWall  = 0.07  // beyond the turning circle
	wallTrustFor = 1.2   // metres of driving, over which the odometry stays good to millimetres
)

// Flank measures a wall that stands alongside a long robot with no lidar. Such a body cannot leave without swinging
// one end nearer, by less than the noise of a reading, and the rangers that face the wall may be too near to measure
// at all. So the robot stands and listens, and one straight wall is fitted to the echoes of all its rangers. That wall
// then takes the place of the echoes that it explains, until the robot is clear of it.
type Flank struct {
	// Listening says that the robot must stand still.
	Listening bool
	// Wall is, in the odometry frame, the nearest that the wall may be. It is empty if there is none.
	Wall []geom.Vec

	body     geom.Footprint
	stand    geom.Pose // where the robot is listening
	rangers  []listener
	wall     wall // in the frame of measured
	measured geom.Pose
	setOff   bool    // the robot has moved along the wall
	noise    float64 // of one reading
}

// A listener is what one ranger has heard.
type listener struct {
	*scan.Scan
	readings []float64 // since the robot stopped, oldest first
	echo     float64   // their median, and +Inf if most had no echo
	echoes   int
	misfit   float64 // the running mean of Flank.miss
	apart    bool    // it was found to hear something nearer than the wall
}

// New returns a Flank for a body.
func New(body geom.Footprint) *Flank { return &Flank{body: body} }

// Hear takes in a sensor's new scan, which the caller keeps up to date in the same place.
func (f *Flank) Hear(s *scan.Scan, hasLidar bool) {
	if f.body.Corners() == nil || hasLidar {
		f.forget()
		return
	}
	if s.Kind == scan.Lidar {
		return
	}
	if moved := f.stand.Inverse().Compose(s.Base); moved.Position().Len()+math.Abs(moved.Yaw)*f.body.Reach() > stillWithin {
		f.stand, f.setOff = s.Base, len(f.Wall) > 0
		f.Listening = f.Listening && f.setOff
		for i := range f.rangers {
			f.rangers[i].readings = f.rangers[i].readings[:0]
		}
	}
	if f.listener(s) == nil {
		f.rangers = append(f.rangers, listener{Scan: s})
	}
	l := f.listener(s)
	if l.readings = append(l.readings, rangeOf(&s.Rays[0])); len(l.readings) > mostReadings {
		l.readings = slices.Delete(l.readings, 0, 1)
	}
	if len(f.Wall) > 0 {
		f.follow(l)
	}
	if sideOf(s) != 0 && len(l.readings) >= firstReadings {
		f.judge(len(l.readings) >= enoughReadings)
	}
}

func (f *Flank) listener(s *scan.Scan) *listener {
	for i := range f.rangers {
		if f.rangers[i].Scan == s {
			return &f.rangers[i]
		}
	}
	return nil
}

// rangeOf is -Inf for a ray that is too near to measure and +Inf for one with no echo, so that ranges sort.
func rangeOf(ray *scan.Ray) float64 {
	switch ray.Evidence {
	case scan.Echo:
		return ray.Range
	case scan.TooNear:
		return math.Inf(-1)
	default:
		return math.Inf(1)
	}
}

func (f *Flank) forget() { f.Listening, f.Wall, f.rangers = false, f.Wall[:0], f.rangers[:0] }

// follow stops the robot to listen again if echoes keep falling short of the wall, and lets go of a wall that it has left.
func (f *Flank) follow(l *listener) {
	l.misfit += 0.2 * (f.miss(l.Scan, rangeOf(&l.Rays[0])) - l.misfit)
	l.apart = l.apart && l.misfit < -suspect/2
	if l.misfit < -suspect && !l.apart && f.stand != f.measured {
		f.Listening = true
	}
	if at := f.measured.Local(l.Base.Position()); f.wall.from(at) > f.body.Reach()+clearOfWall || at.Len() > wallTrustFor {
		f.Listening, f.Wall = false, f.Wall[:0]
	}
}

// miss is how much farther than the wall an echo is, in deviations of the noise. It is 0 where there is no telling.
func (f *Flank) miss(s *scan.Scan, echo float64) float64 {
	expected := f.wallFrom(s.Base).echo(s)
	if !(expected < wallReach && echo < math.Inf(1)) {
		return 0
	}
	return geom.Clamp((max(echo, s.MinRange)-max(expected, s.MinRange))/f.noise, -3, 3)
}

// judge looks for a wall on one side. Something close on both is a passage, which is left by driving along it.
func (f *Flank) judge(heardEnough bool) {
	side, sides := 0.0, 0
	for i := range f.rangers {
		l := &f.rangers[i]
		if l.summarise(); l.echo == math.Inf(1) || sideOf(l.Scan) == 0 || sideOf(l.Scan) == side {
			continue
		}
		if f.body.Distance(l.Mount.Add(geom.Unit(l.Bearing).Scale(max(l.echo, l.MinRange)))) < alongside {
			side, sides = sideOf(l.Scan), sides+1
		}
	}
	if !heardEnough {
		if len(f.Wall) == 0 {
			f.Listening = sides == 1
		}
		return
	}
	if f.Listening = false; sides != 1 || !f.setOff {
		f.Wall = f.Wall[:0]
	}
	if sides == 1 {
		f.measure(side)
	}
	for i := 0; i < len(f.rangers) && len(f.Wall) > 0; i++ {
		if l := &f.rangers[i]; len(l.readings) > 0 {
			l.misfit = f.miss(l.Scan, l.echo)
			l.apart = l.misfit < -suspect
		}
	}
}

// sideOf is 1 for a ranger that looks to the left, -1 for one that looks to the right, and otherwise 0.
func sideOf(s *scan.Scan) float64 {
	leftwards := math.Sin(s.Bearing)
	if math.Abs(leftwards) < 0.95 {
		return 0
	}
	return math.Copysign(1, leftwards)
}

// summarise takes the median, which readings that are cut off at the minimum range do not bias.
func (l *listener) summarise() {
	var memory [mostReadings]float64
	echoes := slices.DeleteFunc(append(memory[:0], l.readings...), func(r float64) bool { return !(r < math.Inf(1)) })
	l.echo, l.echoes = math.Inf(1), len(echoes)
	if n := len(echoes); 2*n > len(l.readings) {
		slices.Sort(echoes)
		l.echo = (echoes[(n-1)/2] + echoes[n/2]) / 2
	}
}

// wallFrom returns the wall in the frame of the robot at a pose.
func (f *Flank) wallFrom(base geom.Pose) wall {
	return f.wall.seenFrom(f.measured.Inverse().Compose(base))
}

// Explains reports whether a ranger's latest echo came from the wall and from nothing nearer. If so, it also returns
// the range within which what the ranger marked before was only noise.
func (f *Flank) Explains(s *scan.Scan) (within float64, explained bool) {
	if len(f.Wall) == 0 || f.listener(s) == nil || s.Silences >= scan.TrustedSilence {
		return 0, false
	}
	yaw := s.Heard.Direction.Angle() - s.Bearing
	heardFrom := geom.At(s.Heard.Origin.Sub(s.Mount.Rotate(geom.Unit(yaw))), yaw)
	echo, expected := rangeOf(&s.Heard), f.wallFrom(heardFrom).echo(s)
	switch {
	case !f.setOff:
		within = max(expected, s.MinRange) + 4*f.noise
	case f.stand == f.measured: // what was heard on the way here may now be hidden behind the wall's echo
		within = expected - f.noise/2
	}
	if math.IsInf(echo, -1) {
		return within, expected < s.MinRange+f.noise/2
	}
	return within, expected < wallReach && math.Abs(echo-expected) < 4*f.noise && !f.listener(s).apart
}
