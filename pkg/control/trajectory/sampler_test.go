package trajectory

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

func cart() *robot.Robot {
	return &robot.Robot{
		Footprint: geom.Disc(0.3), MaxSpeed: 1, MaxReverseSpeed: 0.3, MaxSideSpeed: 0.3, MaxTurnRate: 2,
		MaxAcceleration: 1, MaxTurnAcceleration: 3,
	}
}

// A leg is a velocity that is kept for a second.
type leg struct {
	gear robot.Gear
	geom.Velocity
}

func routeOf(legs ...leg) []robot.Waypoint {
	route := []robot.Waypoint{{Clearance: 0.4}}
	for _, l := range legs {
		for range 20 {
			route = append(route, robot.Waypoint{Pose: route[len(route)-1].Advance(l.Velocity, 0.05), Gear: l.gear, Clearance: 0.4})
		}
	}
	return route
}

// drive tracks a route on a perfect base, and returns the end and the most that the robot strayed.
func drive(r *robot.Robot, route []robot.Waypoint) (end motion.State, strayed float64) {
	s, sampler, set := Situation{Path: NewPath(r), Planned: true}, NewSampler(r), Set{}
	s.Path.Set(route)
	for ; s.Time < 40; s.Time += motion.TickPeriod(r) {
		s.Progress = s.Path.Advance(s.Progress, &s.Start)
		sampler.Sample(&s, &set)
		s.Start = s.Start.Step(r, set.Trajectories[0].Command, motion.TickPeriod(r))
		nearest := math.Inf(1)
		for i := 1; i < len(route); i++ {
			nearest = min(nearest, s.Start.Position().Dist(s.Start.Position().NearestOnSegment(route[i-1].Position(), route[i].Position())))
		}
		strayed = max(strayed, nearest)
	}
	return s.Start, strayed
}

func TestAnExactRouteIsKeptToInEveryGear(t *testing.T) {
	forward, reverse := leg{robot.Forward, geom.Velocity{Speed: 1, TurnRate: 1}}, leg{robot.Reverse, geom.Velocity{Speed: -0.8, TurnRate: 0.8}}
	car := cart()
	car.MaxSideSpeed, car.MinTurnRadius = 0, 0.8
	for name, c := range map[string]struct {
		robot *robot.Robot
		route []robot.Waypoint
	}{
		"a car's three-point turn": {car, routeOf(forward, reverse, forward)},
		"a spin and a side step":   {cart(), routeOf(forward, leg{robot.Spin, geom.Velocity{TurnRate: -4}}, reverse, leg{robot.Sideways, geom.Velocity{Side: 0.5}})},
	} {
		end, strayed := drive(c.robot, c.route)
		want := c.route[len(c.route)-1]
		require.Less(t, strayed, 0.02, name)
		require.Less(t, end.Position().Dist(want.Position()), 0.02, name)
		require.InDelta(t, 0, geom.Wrap(end.Yaw-want.Yaw), 0.04, name)
		require.Zero(t, end.Velocity, name)
	}
}

func TestAFreeRouteSlowsForABend(t *testing.T) {
	straight, bend := leg{robot.Free, geom.Velocity{Speed: 2}}, leg{robot.Free, geom.Velocity{Speed: 0.4, TurnRate: 1.6}}
	path := NewPath(cart())
	path.Set(routeOf(straight, bend, straight))
	require.InDelta(t, 1, path.points[5].speed, 1e-9)
	require.Less(t, path.points[30].speed, 0.7)
}

func widest(r *robot.Robot) *Situation {
	s := &Situation{Path: NewPath(r), Breadth: Widest, Start: motion.State{Velocity: geom.Velocity{Speed: 1}}}
	s.Path.Set(routeOf(leg{robot.Free, geom.Velocity{Speed: 8}}))
	for y := -0.5; y < 0.5; y += 0.05 {
		s.Points = append(s.Points, geom.Vec{X: 1.5, Y: y})
	}
	return s
}

func TestATrajectoryEndsWhereItWouldRunIntoSomething(t *testing.T) {
	var set Set
	NewSampler(cart()).Sample(widest(cart()), &set)
	through, past := set.Trajectories[0], 0
	require.True(t, through.Blocked)
	require.Less(t, through.Samples[Steps-1].X, float32(1.2))
	for _, trajectory := range set.Trajectories {
		if !trajectory.Blocked && trajectory.TimeToGo < through.TimeToGo {
			past++
		}
	}
	require.Positive(t, past)
}

func TestSamplingDoesNotAllocate(t *testing.T) {
	s, sampler, set := widest(cart()), NewSampler(cart()), Set{}
	require.Zero(t, testing.AllocsPerRun(5, func() { sampler.Sample(s, &set) }))
}

func BenchmarkSample(b *testing.B) {
	for name, breadth := range map[string]Breadth{"narrow": Narrow, "wide": Wide, "widest": Widest} {
		b.Run(name, func(b *testing.B) {
			s, sampler, set := widest(cart()), NewSampler(cart()), Set{}
			s.Breadth = breadth
			for b.Loop() {
				sampler.Sample(s, &set)
			}
		})
	}
}
