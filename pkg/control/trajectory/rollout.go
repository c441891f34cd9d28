package trajectory

import (
	"math"

	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
)

// rejoin is the distance over which a robot that is off its route comes back to it.
const rejoin = 4.0

// leastRoom is that at which a trajectory has run into something.
const leastRoom = 0.05

// add follows a manoeuvre through the motion model, and adds its trajectory to the set.
func (m *Sampler) add(manoeuvre Manoeuvre) {
	m.set.Trajectories = append(m.set.Trajectories, Trajectory{Manoeuvre: manoeuvre})
	t := &m.set.Trajectories[len(m.set.Trajectories)-1]
	r, step := m.robot, m.set.Step
	state := m.Start
	at := m.Progress
	room := m.room
	held := manoeuvre.Until > m.Time
	t.Command, t.Limit = m.steer(&manoeuvre, held, &state, at, r.MotorLag, 0)
	t.Exact = !held && m.Path != nil && m.Path.Exact(at)
	t.Strays = held || manoeuvre.Shift != 0 && m.amongMovers
	least, turned := min(m.noseRoom(&state, room)-0.001, leastRoom), 0.0
	t.TimeToGo = math.Inf(1)
	for i := range t.Samples {
		elapsed := float64(i) * step
		holding := manoeuvre.Until > m.Time+elapsed+step/2
		// Half a step's turn is allowed for, or steps this long would overshoot where the robot does not.
		var command geom.Velocity
		if pausing := !holding && manoeuvre.Until+manoeuvre.Pause > m.Time+elapsed+step/2; !pausing {
			command, _ = m.steer(&manoeuvre, holding, &state, at, r.MotorLag+step/2, i)
		}
		next := state.Step(r, command, step)
		travel := next.Position().Dist(state.Position())
		room -= travel
		if room < max(AmpleRoom, r.Footprint.Reach()) {
			room = m.roomAt(next.Position())
		}
		if (t.Strays || !m.Planned) && m.noseRoom(&next, room) < least {
			next.X = state.X
			next.Y = state.Y
			next.Speed = 0
			room = least
			t.Blocked = true
		}
		turn := geom.Wrap(next.Yaw - state.Yaw)
		turned, t.Turned = turned+turn, t.Turned+math.Abs(turn)
		if held {
			t.Averted += step * max(0, math.Abs(m.Start.Yaw+turned-m.onward)-aboutFace)
		}
		if holding && next.Speed < 0 {
			t.Reversed += travel
		}
		state = next
		t.Samples[i] = Sample{
			X: float32(state.X - m.Start.X), Y: float32(state.Y - m.Start.Y), Yaw: float32(state.Yaw), Room: float32(min(room, AmpleRoom)),
		}
		if m.Path == nil {
			continue
		}
		inPath := m.inPathFrame(&state)
		at = m.Path.Advance(at, &inPath)
		// Once the goal is within a step, what the rest of the samples do about it is no delay.
		if toGo := m.timeToGo(at); math.IsInf(t.TimeToGo, 1) && (toGo < step && !holding || i == Steps-1) {
			t.TimeToGo = elapsed + step + toGo
		}
	}
	if m.Path == nil {
		t.TimeToGo = state.Position().Dist(m.Start.Position()) / r.MaxSpeed
	}
}

func (m *Sampler) timeToGo(at Progress) float64 {
	way := min(rejoin, math.Abs(m.Path.Remaining(at)))
	return math.Abs(m.Path.timeToGo(at)) + (math.Sqrt(way*way+at.aside*at.aside)-way)/m.robot.MaxSpeed
}

// steer returns a manoeuvre's command in the state at a step. Lead is for how long the robot will go on turning as it does now.
func (m *Sampler) steer(manoeuvre *Manoeuvre, holding bool, s *motion.State, at Progress, lead float64, step int) (geom.Velocity, Limit) {
	command, limit := m.wish(manoeuvre, holding, s, at, lead)
	if polite := m.people[step].Slow(m.robot, s.Pose, command); polite != command {
		if !holding { // the route's arc is kept
			polite = command.Scale(motion.Travel(polite) / motion.Travel(command))
		}
		command, limit = m.robot.Limit(polite), People
	}
	if m.SpeedLimit > 0 && math.Abs(command.Speed) > m.SpeedLimit {
		command.Speed = math.Copysign(m.SpeedLimit, command.Speed)
		return m.robot.Limit(command), Restricted
	}
	return command, limit
}

func (m *Sampler) wish(manoeuvre *Manoeuvre, holding bool, s *motion.State, at Progress, lead float64) (geom.Velocity, Limit) {
	switch {
	case holding:
		return motion.Pursue(m.robot, geom.Wrap(manoeuvre.Heading-s.Yaw-lead*s.TurnRate), manoeuvre.Speed), Avoiding
	case m.Path != nil:
		inPath := m.inPathFrame(s)
		return m.Path.track(at, &inPath, manoeuvre.Shift, lead)
	case m.Arrived:
		return m.Stay, AtGoal
	default:
		return m.Stay, Waiting
	}
}
