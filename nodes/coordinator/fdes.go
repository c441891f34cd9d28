package coordinator

import (
	"math"
	"slices"

	"modnav/msgs"
	"modnav/nodes"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/fdes"
	"modnav/pkg/geom"
)

// fdesMethod is the method of Huq, Mann and Gosine. It does not look whether it can brake: only the guard does.
type fdesMethod struct {
	*fdes.Navigator
	goalApproach
}

func newFDESMethod(s *nodes.Settings) (*fdesMethod, error) {
	navigator, err := fdes.NewNavigator(fdes.Mode(s.Coordinator), s.Papers.FDES)
	return &fdesMethod{Navigator: navigator, goalApproach: goalApproach{settings: s}}, err
}

func (h *fdesMethod) reset() { h.Reset() }

func (h *fdesMethod) decide(in *inputs, out *msgs.Decision) {
	p, d := &in.surroundings, &in.directions
	command := h.Step(p.Pose.Yaw, p.Sectors[:], fdes.Subgoal(d.Follow), fdes.Subgoal(d.Target))
	describe(out, h.Coordinator, command.Proposals, command.Decision)
	out.Period, out.Clearance = command.Period, slices.Min(p.Sectors[:])
	if h.holds(in, out) {
		return
	}
	out.Velocity = h.settings.Robot.Limit(command.Velocity)
	out.LimitCode = trajectory.Modulated
	// The paper's robot has no need to stop on a spot, and at its speed would circle one.
	if approach := min(d.Pace, d.Goal.Distance*h.settings.Papers.FDES.TurnGain/2); approach < out.Velocity.Speed {
		out.Velocity.Speed, out.LimitCode = approach, trajectory.Bend
	}
	h.account(p, out)
}

// account names avoid-obstacle, the last behaviour, if the others would have led elsewhere.
func (h *fdesMethod) account(s *msgs.Surroundings, out *msgs.Decision) {
	const noticeableTurn = 0.15
	last := len(out.Behaviours) - 1
	avoid, others := out.Behaviours[last], geom.Vec{}
	for _, b := range out.Behaviours[:last] {
		// A winner may leave the others no weight at all.
		others = others.Add(geom.Unit(b.Heading).Scale(max(b.Weight, 1e-6)))
	}
	if turn := geom.Wrap(out.Heading - others.Angle()); avoid.Weight > 0 && math.Abs(turn) > noticeableTurn {
		out.Reason = msgs.Reason{Behaviour: avoid.Name, Thing: h.nearestSector(s, msgs.SectorCount/2), Aside: turn * out.Velocity.Speed}
	}
}
