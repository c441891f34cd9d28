// Package mcl tracks a robot's pose on a saved map, from odometry and sonar or infrared rangers.
//
// It is a particle filter whose state also holds the odometry's systematic errors, so that what is learned
// between walls carries the robot across a hall. It refines a pose that it is given, and recovers from an error
// of up to about a metre; it does not search the whole map. The same random source and inputs give the same
// result, and it stops allocating once it has run for a moment.
package mcl

import (
	"math"
	"math/rand/v2"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
	"modnav/pkg/planning/grid"
)

// Spread is the standard deviation of a pose: along its least certain direction, and of its heading.
type Spread struct{ Position, Heading float64 }

var (
	leastSpread = Spread{Position: 0.03, Heading: 0.015}
	mostSpread  = Spread{Position: 5, Heading: math.Pi}
)

const (
	leastDrift   = 0.03
	unknownDrift = 0.08

	// Shorter steps of odometry are saved up.
	shortestStep, smallestTurn = 0.08, 0.08

	// A round is this many echoes. Fit is averaged over about one.
	roundEchoes = 24
	worth       = 1.0 / roundEchoes
)

// Echo is a ranger's reading of the nearest thing in its cone. One that is not finite is skipped, since real
// sonar hears nothing from many a wall.
type Echo struct {
	Mount geom.Pose // in the robot's frame
	Cone  float64   // the full angle, under π
	Range float64
}

// Filter is the estimate for one robot on one map. Reset must be called before any other method.
type Filter struct {
	origin geom.Pose // of the grid, in whose frame the clouds lie
	echoes *echoModel
	anchor geom.Pose // the odometry at which the clouds stand

	belief *cloud
	search search
}

// New returns a filter for a map, in which every cell that is not free is solid. Drift is the odometry's
// error as a share of the distance driven, or zero if that is not known.
func New(m *grid.Map, drift float64, random *rand.Rand) *Filter {
	if drift == 0 {
		drift = unknownDrift
	}
	s := newSurface(m)
	shared := &workspace{
		surface: s, random: random, drift: max(drift, leastDrift),
		spare: make([]particle, mostParticles), likelihoods: make([]float64, mostParticles),
	}
	return &Filter{
		origin: m.Origin, echoes: &echoModel{surface: s},
		belief: &cloud{workspace: shared, particles: make([]particle, mostParticles)},
		search: search{cloud: &cloud{workspace: shared, particles: make([]particle, mostParticles)}},
	}
}

// Reset starts afresh from a pose on the map, at which the odometry read as given.
func (f *Filter) Reset(pose geom.Pose, spread Spread, odometry geom.Pose) {
	f.belief.scatter(f.origin.Inverse().Compose(pose), Spread{
		Position: geom.Clamp(spread.Position, leastSpread.Position, mostSpread.Position),
		Heading:  geom.Clamp(spread.Heading, leastSpread.Heading, mostSpread.Heading),
	})
	f.anchor, f.belief.fit = odometry, agreement{}
	f.search.reset(f.belief)
}

// Move follows the odometry.
func (f *Filter) Move(odometry geom.Pose) {
	step := f.anchor.Inverse().Compose(odometry)
	if step.Position().Len() < shortestStep && math.Abs(step.Yaw) < smallestTurn {
		return
	}
	f.anchor = odometry
	f.belief.move(step)
	f.search.follow(step, f.belief.fit)
}

// AddEcho takes in an echo that was heard where the odometry read as given.
func (f *Filter) AddEcho(odometry geom.Pose, echo Echo) {
	f.Move(odometry)
	if geom.Finite(echo.Range) {
		f.echoes.load(f.anchor.Inverse().Compose(odometry), echo)
		evidence := f.belief.take(f.echoes)
		f.belief = f.search.challenge(f.belief, f.echoes, evidence)
	}
}

// Correction returns the pose of the odometry's frame on the map.
func (f *Filter) Correction() geom.Pose {
	return f.origin.Compose(f.belief.mean.pose()).Compose(f.anchor.Inverse())
}

// Lost reports whether the readings have gone against the pose for long, and no better one has been found.
func (f *Filter) Lost() bool { return f.search.lost }

// Suspect reports whether the pose is not yet borne out, since it leapt or since the readings went against it for
// longer than a passer-by or a few stray echoes would cause.
func (f *Filter) Suspect() bool { return f.search.unproven > 0 }

// Covariance returns that of x, y and heading on the map.
func (f *Filter) Covariance() matching.Matrix {
	return f.belief.covariance.Through(matching.Rotation(f.origin.Yaw))
}
