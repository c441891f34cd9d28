package explaining

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/zone"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/explain"
	"modnav/test/rig"
)

// rooms are two, joined at (4, 2) by a passage 1 m wide, through a wall of some thickness.
func rooms(thickness float64) *grid.Map {
	return rig.FloorPlan(8, 4, geom.Pose{}, func(x, y float64) bool {
		return rig.Within(x, 0.1, 7.9) && rig.Within(y, 0.1, 3.9) && (rig.Within(y, 1.5, 2.5) || !rig.Within(x, 4-thickness/2, 4+thickness/2))
	})
}

func errand(t *testing.T, floor *grid.Map, obstacles ...sim.Obstacle) *sim.Scenario {
	return &sim.Scenario{
		Robot: rig.Robot(t, "service"), Map: floor, Start: geom.Pose{X: 1.5, Y: 2}, Obstacles: obstacles,
		Goal: sim.Goal{Pose: geom.Pose{X: 6.5, Y: 2}, Tolerance: 0.3},
	}
}

func kinds(events []explain.Event) (all []explain.Kind) {
	for _, e := range events {
		all = append(all, e.Kind)
	}
	return all
}

func TestOnlyADoorIsCalledOne(t *testing.T) {
	middle := geom.Pose{X: 4, Y: 2}
	leaf, unmapped := sim.Box(middle, 0.05, 1), errand(t, nil, sim.Box(middle, 0.05, 1))
	unmapped.World = rooms(0.2)
	for name, c := range map[string]struct {
		scenario *sim.Scenario
		words    string
	}{
		"a door":                   {errand(t, rooms(0.2), leaf), `^waiting: the door at \(4\.0, \d\.\d\) has been shut for 3 s$`},
		"a bin in a doorway":       {errand(t, rooms(0.2), sim.Circle(middle.Position(), 0.3)), `^waiting: something has blocked the way at`},
		"a crate in a doorway":     {errand(t, rooms(0.2), sim.Box(middle, 0.3, 0.5)), `^waiting: something has blocked the way at`},
		"a board across a passage": {errand(t, rooms(3), leaf), `^waiting: something has blocked the way at`},
		"no map":                   {unmapped, `^waiting: something has blocked the way at`},
	} {
		t.Run(name, func(t *testing.T) {
			r, x, events := watched(t, c.scenario)
			var diagnosed []string
			rig.Watch(r, topics.Diagnostics, func(m *msgs.DiagnosticArray) { diagnosed = append(diagnosed, m.Status[0].Message) })
			r.Send(r.Scenario.Goal)
			r.Await(40, "a wait of 3 s", func() bool { return r.Mission.Waited >= 3 })
			e := x.Now()
			require.Regexp(t, c.words, e.Text)
			require.Equal(t, r.Mission.Place, e.Mark.Position)
			require.Contains(t, kinds(*events), explain.Waited)
			r.Run(1)
			require.Contains(t, diagnosed, e.Text)
			require.Equal(t, name == "a door", slices.ContainsFunc(diagnosed, func(s string) bool { return strings.Contains(s, "door") }))
		})
	}
}

func TestAZoneThatComesAfterTheStartHasItsBehaviour(t *testing.T) {
	s := errand(t, rooms(0.2))
	r, x, _ := watched(t, s)
	priced := func() bool {
		return slices.ContainsFunc(x.Now().Prices, func(p explain.Price) bool { return p.Behaviour == "keep-out" })
	}
	r.Send(s.Goal)
	r.Run(0.5)
	require.False(t, priced())
	mask := grid.New(20, 20, 0.05, geom.Pose{X: 2.5, Y: 0.2})
	for i := range mask.Cells {
		mask.Cells[i] = grid.Occupied
	}
	bus.Advertise(r.Bus.Node("page"), topics.Zones).Publish(msgs.ZonesOf(msgs.HeaderAt(r.Bus.Now(), "map"), zone.Zones{KeepOut: mask}))
	r.Await(2, "keep-out to have its say", priced)
	r.Arrive(20, s.Goal)
}

func TestBeingLostIsSaidAndIsAnEvent(t *testing.T) {
	s := errand(t, rooms(0.2)) // which look alike
	s.StartUnknown = true
	r, x, events := watched(t, s)
	r.Run(1)
	require.Regexp(t, "^lost: what it sees fits more than one place", x.Now().Text)
	require.Equal(t, []explain.Kind{explain.Lost}, kinds(*events))
}
