package giveway

import (
	"math"
	"math/rand/v2"

	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/perception/tracking"
	"modnav/pkg/robot"
)

func jackal() *robot.Robot {
	body, _ := geom.Polygon([]geom.Vec{{X: 0.254, Y: 0.215}, {X: -0.254, Y: 0.215}, {X: -0.254, Y: -0.215}, {X: 0.254, Y: -0.215}})
	return &robot.Robot{
		Footprint: body, MaxSpeed: 2, MaxReverseSpeed: 0.5, MaxTurnRate: 3, MaxAcceleration: 3, MaxTurnAcceleration: 6, CommandDelay: 0.05,
	}
}

// A walker goes back and forth along a path.
type walker struct {
	radius, speed float64
	path          []geom.Vec
}

func (w walker) at(time float64) geom.Vec {
	length := geom.PathLength(w.path)
	along := length - math.Abs(length-math.Mod(w.speed*max(time, 0), 2*length))
	for i := 1; i < len(w.path); i++ {
		leg := w.path[i].Dist(w.path[i-1])
		if along <= leg {
			return w.path[i-1].Lerp(w.path[i], along/leg)
		}
		along -= leg
	}
	return w.path[len(w.path)-1]
}

func crowd(random *rand.Rand, count int) []walker {
	within := func(half float64) float64 { return half * (2*random.Float64() - 1) }
	walkers := make([]walker, count)
	for i := range walkers {
		walkers[i] = walker{radius: 0.325 + within(0.075), speed: 0.9 + within(0.5)}
		for range 3 {
			walkers[i].path = append(walkers[i].path, geom.Vec{X: within(5.5), Y: within(4.3)})
		}
	}
	return walkers
}

// A hall is a stand-in for the whole stack: the pilot obeys the advice alone, and the robot knows where every
// walker is and how it moved over the last moment.
type hall struct {
	robot     *robot.Robot
	walkers   []walker
	halfWidth float64
	heedless  bool // the advice is ignored
}

// cross drives 16 m along the hall, and returns the time taken and the least gap to a walker or a wall.
func (h hall) cross() (seconds, leastGap float64) {
	const hindsight = 0.2
	var (
		r, dt, goal = h.robot, motion.TickPeriod(h.robot), geom.Vec{X: 8}
		behaviour   = New(r)
		state       = motion.State{Pose: geom.Pose{X: -8}}
		sent        = make([]geom.Velocity, int(math.Round(r.CommandDelay/dt)))
		s           Situation
		forecast    motion.DelayCompensator
		space       motion.CollisionChecker
		pilot       motion.Pilot
	)
	leastGap = math.Inf(1)
	for ; state.Position().Dist(goal) > 0.5 && leastGap > 0 && seconds < 200; seconds += dt {
		way := goal.Sub(state.Position())
		s = Situation{
			Time: seconds, Robot: forecast.After(r, seconds, state), Heading: way.Angle(), Remaining: way.Len(), Pace: r.MaxSpeed,
			Points: s.Points[:0], Movers: s.Movers[:0],
		}
		wall := math.Copysign(h.halfWidth, state.Y)
		for x := -2.0; x < 2 && math.Abs(wall-state.Y) < 2; x += 0.1 {
			s.Points = append(s.Points, geom.Vec{X: state.X + x, Y: wall}, geom.Vec{X: state.X + x, Y: -wall})
		}
		leastGap = min(leastGap, r.Footprint.Distance(state.Local(geom.Vec{X: state.X, Y: wall})))
		for _, w := range h.walkers {
			at := w.at(seconds)
			s.Movers = append(s.Movers, tracking.Mover{Position: at, Velocity: at.Sub(w.at(seconds - hindsight)).Scale(1 / hindsight), Radius: w.radius})
			leastGap = min(leastGap, r.Footprint.Distance(state.Local(at))-w.radius)
		}
		advice := behaviour.Advise(&s)
		if advice.Urgency == 0 || h.heedless {
			advice = Advice{Heading: s.Heading, Pace: s.Pace}
		}
		space.Reset(r, s.Robot, 0)
		space.AddSolid(s.Points)
		command, _ := pilot.Steer(&space, seconds, advice.Heading, advice.Pace)
		forecast.Sent(r, seconds, command)
		sent = append(sent, command)
		state.Velocity, sent = r.Approach(state.Velocity, sent[0], dt), sent[1:]
		state.Pose = state.Advance(state.Velocity, dt)
	}
	return seconds, leastGap
}
