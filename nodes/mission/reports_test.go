package mission_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"modnav/hardware/sim"
	"modnav/internal/robotfile"
	"modnav/internal/runner"
	"modnav/msgs"
	"modnav/pkg/geom"
)

const tolerance = 0.25

// A hall is the whole stack on a simulated robot, in an empty room of 40 m a side. Odometry is exact, since there is
// no map to correct it.
type hall struct {
	rig
	*runner.Session
}

func newHall(t *testing.T, robotName string) *hall {
	t.Helper()
	r, err := robotfile.BuiltIn(robotName)
	if err != nil {
		t.Fatal(err)
	}
	r.OdometryDrift = 0
	corners := []geom.Vec{{X: -20, Y: -20}, {X: 20, Y: -20}, {X: 20, Y: 20}, {X: -20, Y: 20}, {X: -20, Y: -20}}
	s, err := runner.Start(&sim.Scenario{
		Robot: r, Start: geom.Pose{X: 1, Y: -2, Yaw: 0.5}, Goal: sim.Goal{Tolerance: tolerance}, Obstacles: sim.Walls(0.2, corners...),
	}, runner.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s.Bus.Run(1)
	return &hall{rig{T: t, bus: s.Bus}, s}
}

func (h *hall) navigate(id uint8, goal msgs.PoseStamped) *msgs.GetResultResponse[msgs.NavigateToPoseResult] {
	return start[msgs.NavigateToPoseResult](&h.rig, "navigate_to_pose", id, msgs.NavigateToPoseGoal{Pose: goal})
}

// await returns the true positions, 50 a second, until an action has succeeded at the given pose.
func (h *hall) await(status *int8, want geom.Pose, seconds float64) (track []geom.Vec) {
	h.Helper()
	for end := h.Bus.Now() + seconds; *status == msgs.StatusUnknown && h.Bus.Now() < end; h.Bus.Run(0.02) {
		track = append(track, h.Body.Pose().Position())
	}
	if miss := want.Inverse().Compose(h.Body.Pose()); *status != msgs.StatusSucceeded || miss.Position().Len() > tolerance || math.Abs(miss.Yaw) > tolerance {
		h.Fatalf("the status is %d at %v, want success at %v", *status, h.Body.Pose(), want)
	}
	return track
}

func inOdom(p geom.Pose) msgs.PoseStamped {
	return msgs.PoseStamped{Header: msgs.Header{FrameID: "odom"}, Pose: msgs.PoseOf(p)}
}

func TestFieldReport17PosesArePassedInOrderAndOnce(t *testing.T) {
	for name, places := range map[string][]geom.Vec{
		"zigzag": {{X: 2, Y: -1}, {X: 3, Y: -3}, {X: 4, Y: -1}, {X: 5, Y: -3}, {X: 6, Y: -1}},
		"loop":   {{X: 3, Y: -2}, {X: 3, Y: 0}, {X: 1, Y: 0}, {X: 1, Y: -2}},
	} {
		for _, robot := range []string{"jackal", "pioneer3"} {
			t.Run(name+"/"+robot, func(t *testing.T) {
				h := newHall(t, robot)
				var goal msgs.NavigateThroughPosesGoal
				var want, passed []int
				for i, place := range places {
					goal.Poses, want = append(goal.Poses, inOdom(geom.At(place, 0))), append(want, i)
				}
				result := start[msgs.NavigateThroughPosesResult](&h.rig, "navigate_through_poses", 1, goal)
				last := -1
				for step, at := range h.await(&result.Status, geom.At(places[len(places)-1], 0), 60) {
					// The mission looks twenty times a second, at a pose that is carried forward.
					near := slices.IndexFunc(places, func(p geom.Vec) bool { return p.Dist(at) <= tolerance+0.02 })
					if step > 0 && near >= 0 && near != last {
						passed = append(passed, near)
					}
					last = near
				}
				if !slices.Equal(passed, want) {
					t.Errorf("passed %v", passed)
				}
			})
		}
	}
}

func TestFieldReport19GoalAtThePresentPoseSucceedsWithoutMotion(t *testing.T) {
	h := newHall(t, "turtlebot3")
	here := h.Body.Pose()
	h.await(&h.navigate(1, inOdom(here)).Status, here, 0.2)
	if h.Bus.Run(1); h.Body.Pose() != here {
		t.Errorf("moved from %v to %v", here, h.Body.Pose())
	}
}

func TestFieldReport20EachResultMatchesTheTruePose(t *testing.T) {
	h, random := newHall(t, "jackal"), rand.New(rand.NewPCG(1, 1))
	var replaced *msgs.GetResultResponse[msgs.NavigateToPoseResult]
	for id := range uint8(20) {
		away := geom.Unit(2 * math.Pi * random.Float64()).Scale(0.6 + random.Float64())
		goal := geom.At(h.Body.Pose().Position().Add(away), 2*math.Pi*random.Float64())
		result := h.navigate(id+1, inOdom(goal))
		if replaced != nil && replaced.Status != msgs.StatusAborted {
			t.Fatalf("goal %d was replaced, and ended as %+v", id, replaced)
		}
		if replaced = nil; id%3 == 0 {
			replaced = result
			h.Bus.Run(0.6 * random.Float64())
		} else {
			h.await(&result.Status, goal, 20)
		}
	}
}

func TestFieldReport21GoalOutlivesItsStamp(t *testing.T) {
	ahead := geom.Pose{X: 16, Y: 1, Yaw: 1}
	for _, c := range []struct {
		frame   string
		stamped bool
	}{{"odom", true}, {"base_link", true}, {"base_link", false}} {
		h := newHall(t, "turtlebot3")
		want := h.Body.Pose().Compose(ahead)
		goal := inOdom(want)
		if c.frame != "odom" {
			goal = msgs.PoseStamped{Header: msgs.Header{FrameID: c.frame}, Pose: msgs.PoseOf(ahead)}
		}
		if c.stamped {
			goal.Header.Stamp = msgs.TimeAt(h.Bus.Now())
		}
		if h.await(&h.navigate(1, goal).Status, want, 120); h.Bus.Now() < 60 {
			t.Errorf("%+v took only %.0f s, which tf may remember", c, h.Bus.Now())
		}
	}
}
