package motion

import (
	"math"
	"testing"

	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

func box(t testing.TB) *robot.Robot {
	footprint, err := geom.Polygon([]geom.Vec{{X: 0.4, Y: 0.2}, {X: -0.4, Y: 0.2}, {X: -0.4, Y: -0.2}, {X: 0.4, Y: -0.2}})
	if err != nil {
		t.Fatal(err)
	}
	return &robot.Robot{
		Footprint: footprint, MaxSpeed: 1, MaxReverseSpeed: 0.3, MaxTurnRate: 2,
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

func TestForecastPlaysTheCommandsStillOnTheirWay(t *testing.T) {
	r := box(t)
	var f DelayCompensator
	f.Sent(r, 0.80, geom.Velocity{Speed: 1})
	f.Sent(r, 0.95, geom.Velocity{})
	got := f.After(r, 1, State{Velocity: geom.Velocity{Speed: 1}})
	// 0.05 s at full speed, and 0.05 s of braking.
	if math.Abs(got.Speed-0.95) > 1e-9 || math.Abs(got.X-0.09875) > 1e-9 {
		t.Errorf("got %+v, want 0.95 m/s at x = 0.09875", got)
	}
}

func TestGuard(t *testing.T) {
	r := box(t)
	ahead, turn, back := geom.Velocity{Speed: 1}, geom.Velocity{TurnRate: 2}, geom.Velocity{Speed: -0.3}
	for name, c := range map[string]struct {
		solid, unseen []geom.Vec
		now, command  geom.Velocity
		passes        bool
	}{
		"room to brake":             {solid: across(1.05), now: ahead, command: ahead, passes: true},
		"no room to brake":          {solid: across(0.95), now: ahead, command: ahead},
		"a wall alongside":          {solid: along(0.25), now: ahead, command: ahead, passes: true},
		"a corner would swing in":   {solid: along(0.25), now: geom.Velocity{TurnRate: 1}, command: turn},
		"leaving a wall too close":  {solid: across(0.405), command: back, passes: true},
		"closing on that same wall": {solid: across(0.405), command: ahead},
		"reversing into the unseen": {unseen: across(-0.38), now: back, command: back},
		"turning beside the unseen": {unseen: along(0.32), now: turn, command: turn, passes: true},
		"swinging far into it":      {unseen: along(0.21), now: turn, command: turn},
	} {
		var s CollisionChecker
		s.Reset(r, State{Velocity: c.now}, 0)
		s.AddSolid(c.solid)
		s.AddUnseen(c.unseen)
		if got := Guard(&s, c.command); (got == c.command) != c.passes {
			t.Errorf("%s: the guard made %v of %v", name, got, c.command)
		}
	}
}

// steer runs the pilot on a perfect base for ten seconds.
func steer(r *robot.Robot, solid []geom.Vec, heading float64, each func(State, *CollisionChecker)) State {
	var (
		pilot Pilot
		space CollisionChecker
		state State
	)
	for now := 0.0; now < 10; now += TickPeriod(r) {
		space.Reset(r, state, 0)
		space.AddSolid(solid)
		each(state, &space)
		command, _ := pilot.Steer(&space, now, heading, r.MaxSpeed)
		state = state.step(r, command, TickPeriod(r))
	}
	return state
}

func TestThePilotTurnsToAHeadingWithoutOvershoot(t *testing.T) {
	end := steer(box(t), nil, 2.5, func(s State, _ *CollisionChecker) {
		if s.Yaw > 2.52 || s.Yaw < 0 {
			t.Fatalf("the heading went to %v", s.Yaw)
		}
	})
	if math.Abs(end.Yaw-2.5) > 1e-3 || end.Speed < 0.999 {
		t.Errorf("ended as %+v, want full speed at 2.5 rad", end)
	}
}

func TestThePilotReversesUntilThereIsRoomToTurn(t *testing.T) {
	end := steer(box(t), append(along(0.3), along(-0.3)...), math.Pi, func(s State, space *CollisionChecker) {
		if space.Clearance() < 0.01 {
			t.Fatalf("came within %v m at %+v", space.Clearance(), s)
		}
	})
	if end.X > -2 {
		t.Errorf("ended as %+v, still in the corridor", end)
	}
}

func TestATrackSlowsForABendAndDoesNotCutIt(t *testing.T) {
	r := box(t)
	points := append(wall(geom.Vec{}, geom.Vec{X: 3}), wall(geom.Vec{X: 3, Y: 0.02}, geom.Vec{X: 3, Y: 3})...)
	var track PathTracker
	if track.Set(r, points, []float64{0.5}) {
		t.Fatal("a route with too few clearances was accepted")
	}
	clearance := make([]float64, len(points))
	if !track.Set(r, points, clearance) {
		t.Fatal("the route was refused")
	}
	if lead := track.Lead(r, geom.Vec{X: 1}, 1); lead.Pace != r.MaxSpeed || lead.Far.Y > 0.1 || math.Abs(lead.Remaining-5) > 0.05 {
		t.Errorf("on the straight the lead is %+v", lead)
	}
	track.Lead(r, geom.Vec{X: 2}, 1)
	if lead := track.Lead(r, geom.Vec{X: 3}, 1); lead.Pace > 0.6*r.MaxSpeed {
		t.Errorf("in the bend the lead is %+v", lead)
	}
}
