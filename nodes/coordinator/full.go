package coordinator

import (
	"math"

	"modnav/msgs"
	"modnav/nodes"
	"modnav/pkg/control/giveway"
	"modnav/pkg/control/motion"
	"modnav/pkg/fdes"
	"modnav/pkg/geom"
)

// The behaviours of `full`, in rising priority.
const (
	goToTarget = iota
	routeFollow
	avoidObstacle
	giveWay
)

// cooperation is far narrower than the paper's angle, since in a tight passage a few degrees are a real dispute.
const cooperation = 0.05

// What set the pace, where the pilot did not.
const (
	limitNone    = "full speed"
	limitRoute   = "the route bends or ends"
	limitDoubt   = "sensors in doubt"
	limitWaiting = "waiting for a route"
	limitArrived = "at the goal"
)

// full blends the route's two directions with the network's, and drives the result as fast as it can brake.
type full struct {
	settings  *nodes.Settings
	automata  *fdes.Coordinator
	proposals []fdes.Proposal

	forecast motion.DelayCompensator
	space    motion.CollisionChecker
	pilot    motion.Pilot
	yielding yielding
	settled  bool // facing the goal's heading
}

func newFull(s *nodes.Settings) (*full, error) {
	constants := fdes.DefaultConstants()
	constants.Cooperation = cooperation
	automata, err := fdes.New(fdes.Mode(s.Coordinator), constants,
		fdes.Behaviour{Name: "go-to-target", Inputs: []fdes.Input{fdes.Rising("room", 0.3, 1)}},
		fdes.Behaviour{Name: "route-follow", Inputs: []fdes.Input{fdes.Falling("room", 0.5, 1.2), fdes.Falling("swerve", 0, 0.1)}},
		fdes.Behaviour{Name: "avoid-obstacle", Inputs: []fdes.Input{fdes.Falling("room", 0.3, 1), fdes.Rising("swerve", 0, 0.06)}},
		giveWayBehaviour,
	)
	if err != nil {
		return nil, err
	}
	return &full{settings: s, automata: automata, proposals: automata.NewProposals(), yielding: yielding{Behaviour: giveway.New(&s.Robot)}}, nil
}

func (f *full) reset() {
	f.automata.Reset()
	f.forecast.Reset()
	f.space.Forget()
	f.yielding.Reset()
	f.pilot, f.settled = motion.Pilot{}, false
}

func (f *full) decide(in *inputs, out *msgs.Decision) {
	r, now := &f.settings.Robot, in.surroundings.Header.Stamp.Seconds()
	start := f.forecast.After(r, now, motion.State{Pose: in.surroundings.Pose, Velocity: in.surroundings.Velocity})
	f.space.Reset(r, start, in.surroundings.TimeMargin)
	f.space.AddSolid(in.surroundings.Points)
	f.space.AddWall(in.surroundings.Wall)
	f.space.AddUnseen(in.surroundings.Unseen)
	f.pilot.Blind = blindness(&in.surroundings)

	f.propose(in)
	f.proposeGivingWay(in, start)
	blend := f.automata.Step(in.surroundings.Pose.Yaw, f.proposals)
	describe(out, f.automata, f.proposals, blend)
	out.Clearance = f.space.Clearance()

	pace, limit := f.pace(in, blend)
	if out.Limit = limit; in.surroundings.Listening && !in.directions.Arrived {
		out.Limit = motion.Listening
	} else if !f.holdsStill(in) || blend.Winner == giveWay {
		var slowed string
		if out.Velocity, slowed = f.pilot.Steer(&f.space, now, blend.Heading, pace); slowed != motion.AtPace {
			out.Limit = slowed
		}
	}
	f.forecast.Sent(r, now, out.Velocity)
}

func (f *full) propose(in *inputs) {
	d, a := &in.directions, &in.avoidance
	swerve := 0.0
	if a.Active {
		swerve = math.Abs(geom.Wrap(a.Heading - d.Follow.Heading))
	}
	seen := validityTowards(&in.surroundings, d.Follow.Heading)
	offer := func(behaviour int, heading float64, present bool, values ...float64) {
		p := &f.proposals[behaviour]
		p.Heading, p.Absent = heading, !present
		for i, value := range values {
			p.Readings[i] = fdes.Reading{Value: value, Observability: seen}
		}
	}
	if a.Contouring { // the supervisor gives avoidance precedence
		offer(goToTarget, d.Target.Heading, false, 0)
		offer(routeFollow, d.Follow.Heading, false, 0, swerve)
		offer(avoidObstacle, a.Heading, true, 0, swerve)
		return
	}
	offer(goToTarget, d.Target.Heading, true, a.Room)
	offer(routeFollow, d.Follow.Heading, d.Routed, a.Room, swerve)
	offer(avoidObstacle, a.Heading, a.Active, a.Room, swerve)
}

func blindness(p *msgs.Surroundings) motion.Blindness {
	blind := func(bearing float64) bool { return p.Validity[msgs.SectorOf(bearing)] == 0 }
	return motion.Blindness{Behind: blind(math.Pi), Beside: blind(math.Pi/2) || blind(-math.Pi/2)}
}

// validityTowards is the mean share of valid readings in the three sectors about a heading. A heading that no
// sensor watches is judged by those ahead, since the robot will turn before it drives.
func validityTowards(p *msgs.Surroundings, heading float64) float64 {
	about := func(sector int) float64 {
		const n = msgs.SectorCount
		return (p.Validity[(sector+n-1)%n] + p.Validity[sector] + p.Validity[(sector+1)%n]) / 3
	}
	if bearing := geom.Wrap(heading - p.Pose.Yaw); math.Abs(bearing) < math.Pi/4 {
		return about(msgs.SectorOf(bearing))
	}
	return about(0)
}

func (f *full) pace(in *inputs, blend fdes.Decision) (float64, string) {
	const (
		sure       = 0.8 // confidence and validity above this are ordinary
		leastShare = 0.25
	)
	top, d := f.settings.Robot.MaxSpeed, &in.directions
	trust := min(blend.Confidence(), validityTowards(&in.surroundings, in.surroundings.Pose.Yaw)) / sure
	doubted := top * geom.Clamp(trust, leastShare, 1)
	switch {
	case blend.Winner == giveWay:
		return f.yielding.advice.Pace, limitGivingWay
	case d.Arrived:
		return 0, limitArrived
	case d.Pace == 0:
		return 0, limitWaiting
	case d.Pace < doubted:
		return d.Pace, limitRoute
	case doubted < top:
		return doubted, limitDoubt
	default:
		return top, limitNone
	}
}

// holdsStill reports whether there is nothing to do. Once the robot faces the goal's heading it stays put
// unless it ends up well off, so that it settles once.
func (f *full) holdsStill(in *inputs) bool {
	d, tolerance := &in.directions, f.settings.YawTolerance
	if !d.Arrived {
		f.settled = false
		return d.Pace == 0
	}
	r, spin := &f.settings.Robot, in.surroundings.Velocity.TurnRate
	coast := spin * (r.ResponseTime() + math.Abs(spin)/(2*r.MaxTurnAcceleration))
	off := math.Abs(geom.Wrap(d.Follow.Heading - in.surroundings.Pose.Yaw - coast))
	f.settled = off < tolerance/6 || f.settled && off < tolerance/2
	return f.settled
}

// describe copies what the automata made of the proposals into a decision.
func describe(out *msgs.Decision, automata *fdes.Coordinator, proposals []fdes.Proposal, blend fdes.Decision) {
	out.Heading, out.Observability, out.Controllability = blend.Heading, blend.Observability, blend.Controllability
	for i, behaviour := range automata.Behaviours() {
		out.Behaviours = append(out.Behaviours, msgs.Behaviour{
			Name: behaviour.Name, Present: !proposals[i].Absent, Heading: proposals[i].Heading,
			Activity: blend.Verdicts[i].Activity, Weight: blend.Verdicts[i].Weight,
		})
		if i == blend.Winner {
			out.Winner = behaviour.Name
		}
	}
}
