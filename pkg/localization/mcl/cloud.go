package mcl

import (
	"math"
	"math/rand/v2"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
)

const (
	fewestParticles = 300
	mostParticles   = 3000
	// particlesPerVolume is how many are wanted for each m² rad in the product of the cloud's deviations.
	particlesPerVolume = 4e5

	resampleBelow = 0.5  // effective share of the particles
	collapseBelow = 0.15 // a reading is taken in stages, none of which leaves a smaller effective share
	mostStages    = 6
	kernelWidth   = 0.35 // as a share of the cloud's own spread
)

// The parts of a state. Headings are never wrapped, so that means and differences are plain arithmetic.
const (
	posX = iota
	posY
	heading
	distanceScale // the odometry's relative error in distance
	turnScale     // and in turning
	veer          // radians turned unnoticed in each metre
	stateSize
)

type state [stateSize]float64

func (s *state) pose() geom.Pose { return geom.Pose{X: s[posX], Y: s[posY], Yaw: s[heading]} }

type particle struct {
	state
	facing geom.Vec // the heading as a unit vector
	weight float64
}

func (p *particle) position() geom.Vec { return geom.Vec{X: p.state[posX], Y: p.state[posY]} }

// A cloud is one belief about the pose and the odometry's systematic errors.
type cloud struct {
	particles  []particle
	mean       state
	covariance matching.Matrix // of the pose
	fit        agreement       // of the recent readings, from the mean
	latest     agreement       // of the last alone
	*workspace
}

// A workspace is what clouds share.
type workspace struct {
	random      *rand.Rand
	surface     *surface
	drift       float64
	spare       []particle
	likelihoods []float64
}

func particlesFor(volume float64) int {
	return int(geom.Clamp(particlesPerVolume*volume, fewestParticles, mostParticles))
}

// scatter draws a new cloud about a pose.
func (c *cloud) scatter(pose geom.Pose, spread Spread) {
	centre := state{pose.X, pose.Y, pose.Yaw}
	// A robot file's drift is a rough guess, and a wheelbase is known less well than a wheel. Too wide a prior costs
	// a few metres of learning; too narrow a one is never left.
	deviation := state{spread.Position, spread.Position, spread.Heading, 0.7 * c.drift, c.drift, c.drift / 4}
	c.particles = c.particles[:particlesFor(spread.Position*spread.Position*spread.Heading)&^1]
	// Mirrored pairs put the mean exactly on the pose.
	for i := 0; i < len(c.particles); i += 2 {
		a, b := &c.particles[i], &c.particles[i+1]
		for k := range centre {
			offset := deviation[k] * c.random.NormFloat64()
			a.state[k], b.state[k] = centre[k]+offset, centre[k]-offset
		}
	}
	c.level()
}

// level gives freshly drawn particles their equal weights.
func (c *cloud) level() {
	for i := range c.particles {
		p := &c.particles[i]
		p.facing, p.weight = geom.Unit(p.state[heading]), 1/float64(len(c.particles))
	}
	c.summarise()
}

// move applies one short step of odometry, as corrected by each particle's own idea of its errors. Variances
// grow in proportion to the motion, so the result does not depend on how it is cut into steps.
func (c *cloud) move(step geom.Pose) {
	distance, turn := step.Position().Len(), math.Abs(step.Yaw)
	// Wheels slip on any floor, however well they are calibrated.
	slip := (0.012 + 0.3*c.drift) * math.Sqrt(distance+0.1*turn)
	twist := (0.02 + 0.4*c.drift) * math.Sqrt(0.12*distance+turn)
	wear := 0.04 * c.drift * math.Sqrt(distance+turn) // the errors change with floor and load
	// Uniform noise of unit variance is cheap, and sums of it soon become normal.
	noise := func(bits uint64) float64 { return (float64(bits&0x3ff) - 511.5) / 295.6 }
	for i := range c.particles {
		p, bits := &c.particles[i], c.random.Uint64()
		s := &p.state
		travel := step.Position().Scale(1 + s[distanceScale]).Rotate(p.facing)
		s[posX] += travel.X + slip*noise(bits)
		s[posY] += travel.Y + slip*noise(bits>>10)
		s[heading] += step.Yaw*(1+s[turnScale]) + step.X*s[veer] + twist*noise(bits>>20)
		s[distanceScale] += wear * noise(bits>>30)
		s[turnScale] += wear * noise(bits>>40)
		s[veer] += wear / 5 * noise(bits>>50)
		p.facing = geom.Unit(s[heading])
	}
	c.summarise()
}

// take observes a reading, and notes how it fits.
func (c *cloud) take(m *echoModel) (evidence float64) {
	evidence = c.observe(m)
	c.latest = agreement{contrary: 1}
	if pose := c.mean.pose(); !c.surface.buries(pose.Position()) {
		c.latest = m.judge(pose)
	}
	c.fit.explained += worth * (c.latest.explained - c.fit.explained)
	c.fit.contrary += worth * (c.latest.contrary - c.fit.contrary)
	return evidence
}

// observe takes in a reading, and returns the logarithm of how likely the cloud found it. One that is much
// sharper than the cloud is applied in stages, as roots of its likelihood, with resampling between them.
func (c *cloud) observe(m *echoModel) (evidence float64) {
	for stage, remaining := 0, 1.0; stage < mostStages && remaining > 0; stage++ {
		likelihoods := c.likelihoods[:len(c.particles)]
		m.weigh(c, likelihoods)
		if remaining < 1 {
			for i, l := range likelihoods {
				likelihoods[i] = math.Pow(l, remaining)
			}
		}
		power := remaining
		total, effective := c.try(likelihoods)
		for effective < collapseBelow {
			for i, l := range likelihoods {
				likelihoods[i] = math.Sqrt(l)
			}
			power /= 2
			total, effective = c.try(likelihoods)
		}
		for i, l := range likelihoods {
			c.particles[i].weight *= l / total
		}
		evidence, remaining = evidence+math.Log(total), remaining-power
		c.summarise()
		if effective < resampleBelow || remaining > 0 {
			c.resample()
		}
	}
	return evidence
}

// try returns the total weight and the effective share of particles that the likelihoods would leave.
func (c *cloud) try(likelihoods []float64) (total, effective float64) {
	squares := 0.0
	for i, l := range likelihoods {
		weight := c.particles[i].weight * l
		total, squares = total+weight, squares+weight*weight
	}
	return total, total * total / squares / float64(len(likelihoods))
}

// resample draws systematically, then parts the copies with a kernel that keeps the mean and covariance (Liu
// and West 2001). Without it the odometry's errors, which hardly change, would soon be down to one value.
func (c *cloud) resample() {
	area := max(0, c.covariance[posX][posX]*c.covariance[posY][posY]-c.covariance[posX][posY]*c.covariance[posX][posY])
	drawn := c.spare[:particlesFor(math.Sqrt(area*c.covariance[heading][heading]))]
	source := 0
	passed := c.particles[0].weight
	offset := c.random.Float64()
	for i := range drawn {
		for passed < (float64(i)+offset)/float64(len(drawn)) && source < len(c.particles)-1 {
			source++
			passed += c.particles[source].weight
		}
		drawn[i] = c.particles[source]
	}
	c.particles = c.particles[:len(drawn)]
	kept := math.Sqrt(1 - kernelWidth*kernelWidth)
	for i := range drawn {
		// The difference of two particles has twice the cloud's covariance.
		a, b := &drawn[c.random.IntN(len(drawn))], &drawn[c.random.IntN(len(drawn))]
		for k, mean := range c.mean {
			c.particles[i].state[k] = mean + kept*(drawn[i].state[k]-mean) + kernelWidth/math.Sqrt2*(a.state[k]-b.state[k])
		}
	}
	c.level()
}

func (c *cloud) summarise() {
	// Sums are taken about one particle, to keep their precision far from the origin.
	about := c.particles[0].pose()
	var x, y, yaw, scale, turn, bias, xx, xy, yy, xYaw, yYaw, yawYaw float64
	for i := range c.particles {
		s, w := &c.particles[i].state, c.particles[i].weight
		dx := s[posX] - about.X
		dy := s[posY] - about.Y
		dYaw := s[heading] - about.Yaw
		x, y, yaw = x+w*dx, y+w*dy, yaw+w*dYaw
		scale += w * s[distanceScale]
		turn += w * s[turnScale]
		bias += w * s[veer]
		xx += w * dx * dx
		xy += w * dx * dy
		yy += w * dy * dy
		xYaw += w * dx * dYaw
		yYaw += w * dy * dYaw
		yawYaw += w * dYaw * dYaw
	}
	c.mean = state{about.X + x, about.Y + y, about.Yaw + yaw, scale, turn, bias}
	xy -= x * y
	xYaw -= x * yaw
	yYaw -= y * yaw
	c.covariance = matching.Matrix{{max(0, xx-x*x), xy, xYaw}, {xy, max(0, yy-y*y), yYaw}, {xYaw, yYaw, max(0, yawYaw-yaw*yaw)}}
}

func (c *cloud) spread() Spread {
	return Spread{Position: c.covariance.Spread(), Heading: c.covariance.YawSpread()}
}
