package coordinator

import (
	"math"
	"slices"

	"modnav/msgs"
	"modnav/nodes"
	"modnav/pkg/control/behavior"
	"modnav/pkg/control/motion"
	"modnav/pkg/control/safety"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
)

// ownBehaviours are those that have no node, in rising priority. A new one is a file in package behavior, and a line here.
func ownBehaviours(s *nodes.Settings, zoned bool) []behavior.Behaviour {
	own := []behavior.Behaviour{
		&behavior.GiveWay{},
	}
	if zoned {
		own = append(own, behavior.KeepOut{})
	}
	return append(own, s.Behaviours...)
}

const (
	loyalty = 0.955 // a new manoeuvre must cost under this share of the one under way
	alarm   = 1.25  // a rise in price by this factor calls for every manoeuvre to be tried at once
)

// full weighs the behaviours' prices by FDES, and drives the cheapest trajectory that is safe.
type full struct {
	settings  *nodes.Settings
	zoned     bool
	all       []behavior.Behaviour
	opinions  []behavior.Opinion // of all; the first two come from the objective and the obstacle node
	modulator *modulator
	scene     behavior.Scene
	checker   *safety.Checker
	fenced    []geom.Vec
	prices    []float64          // weighed, of each trajectory
	struckBy  safety.Obstruction // the route or, failing that, the cheapest
	people    safety.People      // scratch

	last      trajectory.Manoeuvre
	lastPrice float64
	sent      geom.Velocity
	sentAt    float64
	widenedAt float64 // when a wide set was last asked for
}

func newFull(s *nodes.Settings) (*full, error) {
	f := &full{settings: s, checker: safety.NewChecker(&s.Robot)}
	return f, f.enlist(s.Zoned)
}

// enlist gives each behaviour an automaton. Keep-out has none until there are zones, or it would sway the confidence.
func (f *full) enlist(zoned bool) (err error) {
	f.zoned = zoned
	f.all = append([]behavior.Behaviour{routeFollow: behavior.Progress{}, avoidObstacle: behavior.Clearance{}}, ownBehaviours(f.settings, zoned)...)
	f.opinions = make([]behavior.Opinion, len(f.all))
	f.modulator, err = newModulator(f.settings, f.all)
	return err
}

func (f *full) reset() {
	f.modulator.automata.Reset()
	f.checker.PutDown()
	f.last = trajectory.Manoeuvre{}
	f.lastPrice = 0
	f.sent = geom.Velocity{}
	f.widenedAt = 0
}

// decide is the control step.
func (f *full) decide(in *inputs, out *msgs.Decision) {
	s, set := &in.surroundings, &in.directions.Set
	if len(set.Trajectories) == 0 {
		return
	}
	f.checker.Load(&safety.Scene{
		Start: set.Start, Solid: in.directions.Zones.Fenced(s.Points, &f.fenced), Unseen: s.Unseen, TimeMargin: s.TimeMargin, RangeOnly: s.RangeOnly(),
		People: s.People(), Lead: f.settings.Robot.CommandDelay, Berth: in.directions.Berth,
	})
	f.consult(in)
	f.modulator.step(s.Pose.Yaw, set, f.opinions)
	f.weigh(set)
	limits := f.speedLimits(in)
	winner, command, limit := f.cheapestSafe(set, limits)

	describe(out, f.modulator.automata, f.modulator.proposals, f.modulator.blend)
	out.Velocity = command
	out.LimitCode = limit
	out.Clearance = f.checker.Clearance()
	out.Heading = bearing(set, winner)
	out.Manoeuvre = set.Trajectories[winner].Manoeuvre
	out.Period = f.modulator.period()
	f.account(in, winner, out)
	out.Breadth = f.breadth(winner, out)
	if out.Breadth != trajectory.Narrow {
		f.widenedAt = s.Header.Stamp.Seconds()
	}
	f.last = out.Manoeuvre
	f.lastPrice = f.prices[winner]
	f.sent = command
	f.sentAt = s.Header.Stamp.Seconds()
}

// consult gathers every behaviour's opinion.
func (f *full) consult(in *inputs) {
	if zones := &in.directions.Zones; !f.zoned && (len(zones.Fence) > 0 || zones.Leaving) { // they have been drawn since the start
		_ = f.enlist(true) // the same settings and names have passed before
	}
	f.scene = in.directions.Scene(&f.settings.Robot, &in.surroundings)
	f.opinions[routeFollow], f.opinions[avoidObstacle] = in.directions.Opinion, in.avoidance.Opinion
	for i, b := range f.all[giveWay:] {
		b.Price(&f.scene, &f.opinions[giveWay+i])
	}
}

func cheapest(prices []float64) int { return slices.Index(prices, slices.Min(prices)) }

// bearing is the way that a trajectory leads.
func bearing(set *trajectory.Set, i int) float64 {
	if offset := set.Trajectories[i].Samples[trajectory.Steps/3].Offset(); offset.Len() > 0.02 {
		return offset.Angle()
	}
	return set.Start.Yaw
}

// weigh sums the prices, each times its behaviour's weight.
func (f *full) weigh(set *trajectory.Set) {
	f.prices = slices.Grow(f.prices[:0], len(set.Trajectories))[:len(set.Trajectories)]
	clear(f.prices)
	for b, o := range f.opinions {
		if len(o.Prices) != len(f.prices) {
			continue
		}
		weight := f.modulator.weight(b)
		for i, price := range o.Prices {
			f.prices[i] += weight * price
		}
	}
	for i := range set.Trajectories {
		f.prices[i] *= f.discount(&set.Trajectories[i])
	}
}

func (f *full) discount(t *trajectory.Trajectory) float64 {
	if t.Manoeuvre.Until != 0 && t.Manoeuvre == f.last {
		return loyalty
	}
	return 1
}

// cheapestSafe returns the cheapest trajectory that the robot can begin, with its command as slowed by the limits.
func (f *full) cheapestSafe(set *trajectory.Set, limits speedLimits) (winner int, command geom.Velocity, limit trajectory.Limit) {
	// A trajectory that must be slowed to under this share of its motion would win for ever, and never be driven.
	const mostChecks, leastShare = 8, 0.002
	size := func(v geom.Velocity) float64 {
		return motion.Travel(v) + f.settings.Robot.Footprint.Reach()*math.Abs(v.TurnRate)
	}
	struck := false
	for range min(mostChecks, len(f.prices)) {
		winner = cheapest(f.prices)
		t := &set.Trajectories[winner]
		wanted := t.Command
		if steersFreely(set, t) {
			wanted.TurnRate = f.modulator.turnRate(&f.settings.Robot, t)
		}
		wanted, limit := limits.apply(wanted, t.Limit)
		command = f.settings.Robot.OutsideDeadBand(f.checker.Brakeable(wanted, t.Exact))
		switch stop := (geom.Velocity{}); {
		case size(command) < leastShare*size(wanted):
			if !struck || winner == 0 {
				f.struckBy = f.checker.Obstruction()
			}
			f.prices[winner], struck = math.Inf(1), true
		case command == stop && struck:
			return winner, stop, trajectory.Boxed
		case motion.Travel(command) < motion.Travel(wanted):
			return winner, command, trajectory.Braking
		default:
			return winner, command, limit
		}
	}
	return 0, geom.Velocity{}, trajectory.Boxed
}

// steersFreely is false where a trajectory's turn must be kept: on an exact route, at the goal, and with no other on offer.
func steersFreely(set *trajectory.Set, t *trajectory.Trajectory) bool {
	return !t.Exact && t.Limit != trajectory.AtGoal && len(set.Trajectories) > 1
}

// breadth is how widely the next set should look.
func (f *full) breadth(winner int, d *msgs.Decision) trajectory.Breadth {
	switch {
	case !slices.ContainsFunc(f.opinions, func(o behavior.Opinion) bool { return o.Objects }):
		return trajectory.Narrow
	case f.prices[winner] > alarm*f.lastPrice:
		return trajectory.Widest
	case d.Manoeuvre.Until != 0 && d.Header.Stamp.Seconds()-f.widenedAt < d.Period:
		return trajectory.Narrow
	default:
		return trajectory.Wide
	}
}
