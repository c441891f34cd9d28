package calibration

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
)

// The unknowns of a hand-eye calibration.
const (
	mountX = iota
	mountY
	mountYaw
	distanceScale // of the true motion to the odometry's
	sideScale
	turnScale
	veer // rad for each m
	clockAhead
	geometry
)

const (
	fewestPairs = 4
	// What is assumed of the noise counts for as much as the misfits of this many pairs.
	trust = 10.0
)

var geometryUnknowns = []unknown{
	mountX: {-20, 20, 0.002}, mountY: {-20, 20, 0.002}, mountYaw: {-20, 20, 0.002},
	distanceScale: {0.2, 5, 0.002}, sideScale: {0.2, 5, 0.002}, turnScale: {0.2, 5, 0.002},
	veer: {-1, 1, 0.002}, clockAhead: {-2, 2, 0.002},
}

// A pair is one motion, as the odometry and the lidar each saw it.
type pair struct {
	from, to moment
	wheels   geom.Pose
	seen     geom.Pose
	// whiten turns a misfit into deviations. It is nearly singular where the scans show nothing, as along a corridor.
	whiten matching.Matrix
}

// handEye solves for the pose at which a sensor must sit to have moved as it saw, when the base moved as the wheels say
// (Censi, Franchi, Marchionni and Oriolo 2013 do so in closed form, without the clock).
type handEye struct {
	// Given is the mounting by which the scans are placed.
	Given Mount

	capacity int
	pairs    []pair
	fit      *fit
	unfitted int // pairs

	// mirrored says that the lidar turns one way when the wheels turn the other. The mounting in x is then mirrored too.
	mirrored             bool
	with, against        int // the latest turns, by whether they agree
	x, trial, deviations [geometry]float64
}

func (h *handEye) start(given Mount, capacity int) {
	h.Given, h.capacity, h.fit = given, capacity, newFit(geometryUnknowns, h.residuals)
	h.x = h.asGiven()
	for i := range h.deviations {
		h.deviations[i] = math.Inf(1)
	}
}

func (h *handEye) asGiven() [geometry]float64 {
	pose := h.mirror(h.Given.Pose)
	return [geometry]float64{mountX: pose.X, mountY: pose.Y, mountYaw: pose.Yaw, distanceScale: 1, sideScale: 1, turnScale: 1}
}

func (h *handEye) mirror(p geom.Pose) geom.Pose {
	if h.mirrored {
		return geom.Pose{X: p.X, Y: -p.Y, Yaw: -p.Yaw}
	}
	return p
}

// settled reports whether the mounting is known well enough to guess a match by.
func (h *handEye) settled() bool { return h.deviations[mountYaw] < notableYaw }

// expect returns how the lidar should have moved.
func (h *handEye) expect(p *pair, x *[geometry]float64) geom.Pose {
	step := p.wheels
	// The scans were taken at other times than they were placed at. That is a small change, unless the pair is a poor one.
	early := geom.Pose{}.Advance(p.from.velocity, p.from.clock-x[clockAhead])
	step = early.Inverse().Compose(step).Advance(p.to.velocity, p.to.clock-x[clockAhead])
	chord := step.Position().Unrotate(geom.Unit(step.Yaw / 2))
	turn := x[turnScale]*step.Yaw + x[veer]*chord.X
	chord = geom.Vec{X: x[distanceScale] * chord.X, Y: x[sideScale] * chord.Y}
	mount := geom.Pose{X: x[mountX], Y: x[mountY], Yaw: x[mountYaw]}
	return mount.Inverse().Compose(h.mirror(geom.At(chord.Rotate(geom.Unit(turn/2)), turn))).Compose(mount)
}

func (h *handEye) add(p pair, m *matching.Match) {
	// What wheels and clocks get wrong from one moment to the next, before the misfits say better.
	const still, perMetre, perRadian, timing, witnesses = 0.004, 0.03, 0.03, 0.01, 2
	size := stride(p.wheels)
	change := p.to.velocity.Linear().Dist(p.from.velocity.Linear())
	slide := still + perMetre*size + timing*change
	swing := still + perRadian*size + timing*math.Abs(p.to.velocity.TurnRate-p.from.velocity.TurnRate)
	scans := m.Proven(witnesses).Add(matching.Deviations(0.1, 0.1, 0.1)).Inverse()
	p.seen, p.whiten = m.Pose, upperRoot(scans.Add(matching.Deviations(slide, slide, swing)).Inverse())
	h.pairs = keepLast(append(h.pairs, p), h.capacity)
	h.countTurns()
	// A fit takes as long as there are pairs, and one more of many changes little.
	h.unfitted++
	if h.unfitted > len(h.pairs)/8 {
		h.refit()
	}
}

// upperRoot returns u such that uᵀu is m, which must be positive definite.
func upperRoot(m matching.Matrix) (u matching.Matrix) {
	for i := range m {
		for j := i; j < len(m); j++ {
			rest := m[i][j]
			for k := range i {
				rest -= u[k][i] * u[k][j]
			}
			u[i][j] = math.Sqrt(max(rest, 1e-9))
			if j > i {
				u[i][j] = rest / u[i][i]
			}
		}
	}
	return u
}

func (h *handEye) countTurns() {
	const plainTurn, fewestTurns, majority = 0.06, 3, 3
	h.with, h.against = 0, 0
	for i := range h.pairs {
		p := &h.pairs[i]
		switch ratio := p.seen.Yaw / p.wheels.Yaw; {
		case math.Abs(p.wheels.Yaw) < plainTurn:
		case ratio > 0.5:
			h.with++
		case ratio < -0.5:
			h.against++
		}
	}
	if mirrored := h.against >= fewestTurns && h.against > majority*h.with; mirrored != h.mirrored {
		h.mirrored = mirrored
		h.x, h.deviations[mountYaw] = h.asGiven(), math.Inf(1)
	}
}

// residuals has three for each pair, and ends with how unlikely x is in itself.
func (h *handEye) residuals(list, values []float64) []float64 {
	x := (*[geometry]float64)(values)
	for i := range h.pairs {
		p := &h.pairs[i]
		miss := p.whiten.Apply(matching.Difference(p.seen, h.expect(p, x)))
		soft := softening(math.Sqrt(miss.Dot(miss)))
		list = append(list, soft*miss[0], soft*miss[1], soft*miss[2])
	}
	given := h.asGiven()
	given[clockAhead] = h.pairs[len(h.pairs)-1].to.clock
	for i, doubt := range [geometry]float64{0.5, 0.5, 10, 0.3, 0.3, 0.3, 0.1, 0.1} {
		list = append(list, (x[i]-given[i])/doubt)
	}
	return list
}

// refit brings the measurements up to date with the latest pairs.
func (h *handEye) refit() {
	if len(h.pairs) < fewestPairs {
		return
	}
	if !h.settled() {
		h.faceBestWay()
	}
	cost := h.fit.minimise(h.x[:], noneHeld)
	h.fit.deviations(h.deviations[:])
	// The misfits say how good the pairs really are, once there are more than a few.
	const leastVariance = 0.2
	variance := max(leastVariance, (trust+cost)/(trust+2*float64(len(h.pairs))-geometry/2))
	for i := range h.deviations {
		h.deviations[i] *= math.Sqrt(variance)
	}
	h.unfitted = 0
}

// Conclude is the fit at the end of a bag. The pairs are weighed as if wheels slid sideways as much as they slip ahead.
// Few do, and it is the sideways misfits that say how well the yaw is known.
func (h *handEye) Conclude() {
	h.refit()
	assumed, pairs := h.deviations[mountYaw], float64(len(h.pairs))
	if math.IsInf(assumed, 1) {
		return
	}
	seen := h.fit.scatter(mountYaw, 3*len(h.pairs))
	h.deviations[mountYaw] = math.Sqrt((trust*assumed*assumed + pairs*seen*seen) / (trust + pairs))
}

func (h *handEye) faceBestWay() {
	const ways = 8
	least := math.Inf(1)
	for way := range ways {
		h.trial = h.asGiven()
		h.trial[mountYaw] += 2 * math.Pi * float64(way-ways/2) / ways
		h.trial[clockAhead] = h.pairs[len(h.pairs)-1].to.clock
		if cost := h.fit.cost(h.trial[:]); cost < least {
			h.x, least = h.trial, cost
		}
	}
}

// Mounting returns the sensor's, as the motion shows it.
func (h *handEye) Mounting() Mounting {
	const fewestTurns = 3
	pose := h.mirror(geom.Pose{X: h.x[mountX], Y: h.x[mountY], Yaw: geom.Wrap(h.x[mountYaw])})
	return Mounting{
		X: Measure{pose.X, h.deviations[mountX]}, Y: Measure{pose.Y, h.deviations[mountY]}, Yaw: Measure{pose.Yaw, h.deviations[mountYaw]},
		Turned: h.mirrored || h.with >= fewestTurns, UpsideDown: h.Given.UpsideDown != h.mirrored,
	}
}

// Scales returns what the odometry reports for each true metre, and for each true radian.
func (h *handEye) Scales() (distance, turn Measure) {
	inverse := func(i int) Measure { return Measure{1 / h.x[i], h.deviations[i] / (h.x[i] * h.x[i])} }
	return inverse(distanceScale), inverse(turnScale)
}

// Clock returns how far the lidar's is ahead of the odometry's.
func (h *handEye) Clock() Measure { return Measure{h.x[clockAhead], h.deviations[clockAhead]} }
