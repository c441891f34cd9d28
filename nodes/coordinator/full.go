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
	"modnav/pkg/fdes"
	"modnav/pkg/geom"
)

// ownBehaviours are those that have no node, in rising priority. A new one is a file in package behavior, and a line here.
func ownBehaviours(s *nodes.Settings) []behavior.Behaviour {
	own := []behavior.Behaviour{
		&behavior.GiveWay{},
	}
	if s.Zoned {
		own = append(own, behavior.KeepOut{})
	}
	return own
}

const (
	// leastWeight keeps a behaviour that the arbiter suppresses from being ignored.
	leastWeight = 1.5
	loyalty     = 0.955 // a new manoeuvre must cost under this share of the one under way
	alarm       = 1.25  // a rise in price by this factor calls for every manoeuvre to be tried at once
)

// full weighs the behaviours' prices by FDES, and drives the cheapest trajectory that is safe.
type full struct {
	settings  *nodes.Settings
	own       []behavior.Behaviour
	opinions  []behavior.Opinion // the objective's, the obstacle node's, and those of own
	automata  *fdes.Coordinator
	proposals []fdes.Proposal
	scene     behavior.Scene
	checker   *safety.Checker
	fenced    []geom.Vec
	prices    []float64 // weighed, of each trajectory

	last      trajectory.Manoeuvre
	lastPrice float64
	sent      geom.Velocity
	sentAt    float64
}

func newFull(s *nodes.Settings) (*full, error) {
	f := &full{settings: s, own: ownBehaviours(s), checker: safety.NewChecker(&s.Robot)}
	var automata []fdes.Behaviour
	for _, b := range append([]behavior.Behaviour{behavior.Progress{}, behavior.Clearance{}}, f.own...) {
		automata = append(automata, fdes.Behaviour{Name: b.Name(), Inputs: []fdes.Input{fdes.Rising("urgency", 0, 1)}})
	}
	var err error
	f.automata, err = fdes.New(fdes.Mode(s.Coordinator), fdes.DefaultConstants(), automata...)
	if err != nil {
		return nil, err
	}
	f.opinions, f.proposals = make([]behavior.Opinion, len(automata)), f.automata.NewProposals()
	return f, nil
}

func (f *full) reset() {
	f.automata.Reset()
	f.checker.PutDown()
	f.last, f.lastPrice, f.sent = trajectory.Manoeuvre{}, 0, geom.Velocity{}
}

// decide is the control step.
func (f *full) decide(in *inputs, out *msgs.Decision) {
	s, set := &in.surroundings, &in.directions.Set
	if len(set.Trajectories) == 0 {
		return
	}
	f.checker.Load(&safety.Scene{
		Start: set.Start, Solid: in.directions.Zones.Fenced(s.Points, &f.fenced), Unseen: s.Unseen, TimeMargin: s.TimeMargin, RangeOnly: s.RangeOnly(),
		Company: s.Company(), Lead: f.settings.Robot.CommandDelay, Berth: in.directions.Berth,
	})
	f.consult(in)
	blend := f.automata.Step(s.Pose.Yaw, f.proposals)
	f.weigh(set, blend)
	limits := f.speedLimits(in, blend)
	winner, command, limit := f.cheapestSafe(set, limits)

	describe(out, f.automata, f.proposals, blend)
	out.Velocity, out.LimitCode, out.Clearance = command, limit, f.checker.Clearance()
	out.Heading, out.Manoeuvre, out.Breadth = bearing(set, winner), set.Trajectories[winner].Manoeuvre, f.breadth(winner)
	f.last, f.lastPrice, f.sent, f.sentAt = out.Manoeuvre, f.prices[winner], command, s.Header.Stamp.Seconds()
}

// consult gathers every behaviour's opinion, and shows the automata how urgent each is and where it would go.
func (f *full) consult(in *inputs) {
	set := &in.directions.Set
	f.scene = in.directions.Scene(&f.settings.Robot, &in.surroundings)
	f.opinions[0], f.opinions[1] = in.directions.Opinion, in.avoidance.Opinion
	for i, b := range f.own {
		b.Price(&f.scene, &f.opinions[2+i])
	}
	for i := range f.opinions {
		o, p := &f.opinions[i], &f.proposals[i]
		p.Readings[0] = fdes.Reading{Value: o.Urgency, Observability: o.Observability}
		p.Absent = len(o.Prices) != len(set.Trajectories) || o.Urgency == 0
		if !p.Absent {
			p.Heading = bearing(set, slices.Index(o.Prices, slices.Min(o.Prices)))
		}
	}
}

// bearing is the way that a trajectory leads.
func bearing(set *trajectory.Set, i int) float64 {
	if offset := set.Trajectories[i].Samples[trajectory.Steps/3].Offset(); offset.Len() > 0.02 {
		return offset.Angle()
	}
	return set.Start.Yaw
}

// weigh sums the prices, with weights whose mean is one.
func (f *full) weigh(set *trajectory.Set, blend fdes.Decision) {
	f.prices = slices.Grow(f.prices[:0], len(set.Trajectories))[:len(set.Trajectories)]
	clear(f.prices)
	for b, o := range f.opinions {
		if len(o.Prices) != len(f.prices) {
			continue
		}
		weight := (leastWeight + blend.Verdicts[b].Weight) / (leastWeight + 0.5)
		for i, price := range o.Prices {
			f.prices[i] += weight * price
		}
	}
	for i := range set.Trajectories {
		if m := set.Trajectories[i].Manoeuvre; m.Until != 0 && m == f.last {
			f.prices[i] *= loyalty
		}
	}
}

// cheapestSafe returns the cheapest trajectory that the robot can begin, with its command as slowed by the limits.
func (f *full) cheapestSafe(set *trajectory.Set, limits speedLimits) (winner int, command geom.Velocity, limit trajectory.Limit) {
	const mostChecks = 8
	struck := false
	for range min(mostChecks, len(f.prices)) {
		winner = slices.Index(f.prices, slices.Min(f.prices))
		t := &set.Trajectories[winner]
		wanted, limit := limits.apply(t)
		command = f.settings.Robot.OutsideDeadBand(f.checker.Brakeable(wanted, t.Exact))
		switch stop := (geom.Velocity{}); {
		case command == stop && wanted != stop:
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

// breadth is how widely the next set should look.
func (f *full) breadth(winner int) trajectory.Breadth {
	switch {
	case !slices.ContainsFunc(f.opinions, func(o behavior.Opinion) bool { return o.Objects }):
		return trajectory.Narrow
	case f.prices[winner] > alarm*f.lastPrice:
		return trajectory.Widest
	default:
		return trajectory.Wide
	}
}
