package safety

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/perception/tracking"
	"modnav/pkg/robot"
)

func box(t *testing.T) *robot.Robot {
	footprint, err := geom.Polygon([]geom.Vec{{X: 0.4, Y: 0.2}, {X: -0.4, Y: 0.2}, {X: -0.4, Y: -0.2}, {X: 0.4, Y: -0.2}})
	require.NoError(t, err)
	return &robot.Robot{
		Footprint: footprint, MaxSpeed: 1, MaxReverseSpeed: 0.3, MaxSideSpeed: 0.5, MaxTurnRate: 2,
		MaxAcceleration: 1, MaxTurnAcceleration: 3, CommandDelay: 0.1,
	}
}

func wall(from, to geom.Vec) (points []geom.Vec) {
	for share := 0.0; share <= 1; share += 0.02 / from.Dist(to) {
		points = append(points, from.Lerp(to, share))
	}
	return points
}

func across(x float64) []geom.Vec { return wall(geom.Vec{X: x, Y: -1}, geom.Vec{X: x, Y: 1}) }
func along(y float64) []geom.Vec  { return wall(geom.Vec{X: -2, Y: y}, geom.Vec{X: 2, Y: y}) }

func TestGuard(t *testing.T) {
	ahead, turn, back := geom.Velocity{Speed: 1}, geom.Velocity{TurnRate: 2}, geom.Velocity{Speed: -0.3}
	aside, creepBack, creepRound := geom.Velocity{Side: 0.5}, geom.Velocity{Speed: -0.1}, geom.Velocity{TurnRate: 0.4}
	for name, c := range map[string]struct {
		scene   Scene
		command geom.Velocity
		passes  bool
	}{
		"room to brake":                {Scene{Solid: across(1.05)}, ahead, true},
		"no room to brake":             {Scene{Solid: across(0.95)}, ahead, false},
		"no room for a late command":   {Scene{Solid: across(1.05), TimeMargin: 0.1}, ahead, false},
		"a wall alongside":             {Scene{Solid: along(0.25)}, ahead, true},
		"a corner would swing in":      {Scene{Solid: along(0.25)}, turn, false},
		"sideways at a wall":           {Scene{Solid: along(0.35)}, aside, false},
		"sideways from it":             {Scene{Solid: along(-0.22)}, aside, true},
		"leaving a wall too close":     {Scene{Solid: across(0.405)}, back, true},
		"closing on that same wall":    {Scene{Solid: across(0.405)}, geom.Velocity{Speed: 0.05}, false},
		"reversing into the unseen":    {Scene{Unseen: across(-0.38)}, back, false},
		"easing back into it":          {Scene{Unseen: across(-0.38)}, creepBack, true},
		"easing too far":               {Scene{Unseen: across(-0.255)}, creepBack, false},
		"swinging into the unseen":     {Scene{Unseen: along(0.21)}, turn, false},
		"swinging into it at a creep":  {Scene{Unseen: along(0.21)}, creepRound, true},
		"off a wall 2 cm alongside":    {Scene{Solid: along(-0.22)}, geom.Velocity{Speed: 0.1, TurnRate: 0.03}, true},
		"but not by the word of sonar": {Scene{Solid: along(-0.22), RangeOnly: true}, geom.Velocity{Speed: 0.1, TurnRate: 0.03}, false},
	} {
		checker := NewChecker(box(t))
		c.scene.Start = motion.State{Velocity: c.command}
		checker.Load(&c.scene)
		require.Equal(t, c.passes, checker.Guard(c.command) == c.command, name)
	}
}

func TestTheMarginIsWholeOnceTheRobotHasBeenClear(t *testing.T) {
	checker, away := NewChecker(box(t)), geom.Velocity{Speed: 0.1, TurnRate: 0.03}
	checker.Load(&Scene{Start: motion.State{Pose: geom.Pose{Y: 0.3}}, Solid: along(-0.22)})
	checker.Load(&Scene{Solid: along(-0.22)})
	require.NotEqual(t, away, checker.Guard(away))
	checker.PutDown()
	checker.Load(&Scene{Solid: along(-0.22)})
	require.Equal(t, away, checker.Guard(away))
}

func TestTheGuardBrakesForSomeoneAheadAndNotForSomeoneWhoFollows(t *testing.T) {
	r, fleeing := box(t), geom.Velocity{Speed: 0.4}
	r.MaxAcceleration = 0.3
	guarded := func(m tracking.Mover) geom.Velocity {
		c := NewChecker(r)
		m.Radius, m.Legs = 0.25, true
		c.Load(&Scene{Start: motion.State{Velocity: fleeing}, People: People{Movers: []tracking.Mover{m}}})
		return c.Guard(fleeing)
	}
	require.Equal(t, fleeing, guarded(tracking.Mover{Position: geom.Vec{X: -0.8}, Velocity: geom.Vec{X: 1.4}}))
	require.Zero(t, guarded(tracking.Mover{Position: geom.Vec{X: 0.8}}))
	require.Zero(t, guarded(tracking.Mover{Position: geom.Vec{X: 0.8}, Velocity: geom.Vec{X: 1.4}}), "they may stop")
}
