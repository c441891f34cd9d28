package movers

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/internal/runner"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/test/rig"
)

// person walks on two legs through places, each at its time.
func person(times []float64, path ...geom.Vec) sim.Obstacle {
	return sim.Obstacle{Shape: geom.Disc(0.25), Legs: true, Times: times, Path: path}
}

// passerBy shows the robot that people are about, and is never in its way.
func passerBy() sim.Obstacle { return person([]float64{0, 2}, at(-3, 2.5), at(-5.5, 2.5)) }

func TestSomeoneWhoStandsIsGivenRoomForTheirBody(t *testing.T) {
	for _, robot := range []string{"jackal", "service", "rough-service"} {
		for name, stander := range map[string]sim.Obstacle{
			"has stopped":   person([]float64{0, 1.5, 60}, at(1, 1.5), at(1, 0.1), at(1, 0.1)),
			"never stirred": person([]float64{0, 60}, at(1, 0.1), at(1.001, 0.1)),
		} {
			t.Run(robot+" "+name, func(t *testing.T) {
				r := wantReached(t, room(t, robot, 6, passerBy(), stander), nil)
				assert.Greater(t, r.LeastClearance, 0.15)
				assert.LessOrEqual(t, r.ClosingSpeed, 0.5)
			})
		}
	}
}

func TestTheRobotSlowsToPassSomeoneInACorridor(t *testing.T) {
	r := wantReached(t, room(t, "jackal", 1.7, person([]float64{0, 11}, at(5, 0.5), at(-6, 0.5))), nil)
	assert.Less(t, r.LeastClearance, 0.5, "the corridor leaves no more")
	assert.LessOrEqual(t, r.ClosingSpeed, 0.5)
}

func TestTheRobotPassesBehindSomeoneWhoCrosses(t *testing.T) {
	for _, side := range []float64{1, -1} {
		// They would meet if it drove on. Someone who comes half a second later may be passed on either side.
		crosser := person([]float64{0, 9}, at(0, 4.3*side), at(0, -4.7*side))
		for _, s := range wantReached(t, room(t, "service", 12, crosser), nil).Trace {
			if s.Pose.X >= 0 {
				assert.Less(t, side*crosser.Position(s.Time).Y, side*s.Pose.Y)
				break
			}
		}
	}
}

func TestTheGuardSlowsForPeopleWhateverItIsAskedFor(t *testing.T) {
	r := rig.Start(t, room(t, "jackal", 6, person([]float64{0, 1, 60}, at(1, 1), at(1, 0), at(1, 0))))
	rig.Tamper(r, topics.Command, func(m *msgs.Command) bool {
		m.Velocity = geom.Velocity{Speed: 2}
		return true
	})
	result := r.Drive(r.Scenario.Goal, 6)
	assert.False(t, result.AtFault, result.Verdict())
	assert.Less(t, result.LeastClearance, 0.3)
	assert.LessOrEqual(t, result.ClosingSpeed, 0.5)
}

// The robot drives along a wall, from behind whose end someone walks into its way and stops.
func TestABlindCornerIsTakenSlowlyWherePeopleAreAbout(t *testing.T) {
	faults := func(people bool) (count int) {
		for arrival := 2.0; arrival < 3.6; arrival += 0.1 {
			stepper := person([]float64{0, arrival - 1.5, arrival, 60}, at(0.4, 2), at(0.4, 2), at(0.4, 0), at(0.4, 0))
			walls := append(sim.Walls(0.1, at(-7, 0.55), at(0, 0.55), at(0, 3)), sim.Walls(0.1, at(-7, -0.55), at(0, -0.55))...)
			s := room(t, "jackal", 6, append(walls, stepper)...)
			s.People = people
			r := rig.Start(t, s)
			if result := r.Drive(r.Scenario.Goal, 5); result.AtFault {
				count++
			}
		}
		return count
	}
	assert.Positive(t, faults(false))
	assert.Zero(t, faults(true))
}

func TestTheRobotCanStopForSomeoneWhoWalksOutOfASideDoor(t *testing.T) {
	walls := append(sim.Walls(0.1, at(-7, 0.8), at(0, 0.8), at(0, 3)), sim.Walls(0.1, at(0.9, 3), at(0.9, 0.8), at(7, 0.8))...)
	for start := 1.0; start < 3.5; start += 0.25 {
		s := room(t, "jackal", 6, append(walls, person([]float64{0, start, start + 3, 60}, at(0.4, 2), at(0.4, 2), at(0.4, -1.6), at(0.4, -1.6)))...)
		s.People, s.TimeLimit = true, 8
		assert.False(t, run(t, s, nil).AtFault, "at %g s", start)
	}
}

func TestARobotThatIsBlindBehindDoesNotBackAwayFromSomeone(t *testing.T) {
	behind := person([]float64{0, 3, 60}, at(-6.5, 0), at(-4.7, 0), at(-4.7, 0))
	ahead := person([]float64{0, 3, 6}, at(0, 0), at(-0.5, 0), at(-3.5, 0))
	s := room(t, "jackal", 0.9, behind, ahead)
	s.TimeLimit = 8
	assert.False(t, run(t, s, nil).AtFault)
}

func TestASlowRobotStandsStillWhenItCannotEscape(t *testing.T) {
	for _, speed := range []float64{0.8, 1.4} {
		r := run(t, room(t, "turtlebot3", 0.9, walker(speed, at(3, 0), at(-6.5, 0))), nil)
		require.Equal(t, runner.Collided, r.Outcome)
		assert.False(t, r.AtFault)
	}
}

func TestSonarHearsSomeoneComeHeadOn(t *testing.T) {
	for _, robot := range []string{"pioneer3", "nomad200"} {
		for _, speed := range []float64{0.8, 1.1, 1.4} {
			t.Run(fmt.Sprint(robot, speed), func(t *testing.T) {
				r := run(t, room(t, robot, 6, walker(speed, at(4, 0), at(-6.5, 0))), nil)
				assert.Positive(t, r.Wins["give-way"])
				assert.False(t, r.AtFault)
			})
		}
	}
}

func TestTheRobotBacksOutOfALaneForSomeoneWhoWaits(t *testing.T) {
	lane := []sim.Obstacle{sim.Box(geom.Pose{Y: 1.75}, 4, 2.5), sim.Box(geom.Pose{Y: -1.75}, 4, 2.5)}
	waiter := person([]float64{0, 3, 18, 26}, at(4, 0), at(1.5, 0), at(1.5, 0), at(-6.5, 0))
	r := rig.Start(t, room(t, "service", 6, append(lane, waiter)...))
	r.Send(r.Scenario.Goal)
	r.Await(20, "the robot to stand aside", func() bool { return math.Abs(r.Body.Pose().Y) > 0.7 })
	assert.Equal(t, msgs.CauseYielding, r.Mission.Cause)
	r.Arrive(60, r.Scenario.Goal)
}

func TestARobotWithOnlySonarKeepsToAPoliteSpeedWherePeopleAreAbout(t *testing.T) {
	fastest := func(people bool) (speed float64) {
		s := room(t, "pioneer3", 6)
		s.People = people
		for _, sample := range rig.Start(t, s).Drive(s.Goal, 6).Trace {
			speed = max(speed, sample.Velocity.Speed)
		}
		return speed
	}
	assert.Greater(t, fastest(false), 0.6)
	assert.InDelta(t, 0.45, fastest(true), 0.05)
}

func TestTheWallsOfALaneAreNotTakenForLegs(t *testing.T) {
	for _, robot := range []string{"service", "rough-service"} {
		s, ticks, haunted := room(t, robot, 1), 0, 0
		s.People = true
		wantReached(t, s, func(n bus.Node) {
			bus.Subscribe(n, topics.Surroundings, func(m *msgs.Surroundings) {
				ticks, haunted = ticks+1, haunted+min(1, len(m.Movers))
			})
		})
		assert.Less(t, haunted, ticks/10, robot)
	}
}

func TestTheRobotGetsToAGoalThatPeopleKeepWalkingOver(t *testing.T) {
	var stream []sim.Obstacle
	for start := 0.0; start < 60; start += 5 {
		stream = append(stream, person([]float64{start, start + 14}, at(4, 7), at(4, -7)))
	}
	r := wantReached(t, room(t, "service", 16, stream...), nil)
	assert.Less(t, r.Time, 12.0)
}

func TestALongBodyPullsOverAlongTheWall(t *testing.T) {
	for _, aside := range []float64{0, 0.15, 0.3} {
		s := room(t, "service", 2.4, person([]float64{0, 11}, at(5, aside), at(-6, aside)))
		chair, err := geom.Polygon([]geom.Vec{at(0.8, 0.3), at(-0.3, 0.3), at(-0.3, -0.3), at(0.8, -0.3)})
		require.NoError(t, err)
		s.Robot.Footprint = chair
		wantReached(t, s, nil)
	}
}

// A robot that only kept room for someone to stand would be at fault in most of these.
func TestTheRobotHasStoppedWhenSomeoneWhomItFollowsTurnsOnTheirHeel(t *testing.T) {
	for _, robot := range []string{"rough-jackal", "rough-service"} {
		faults := 0
		for turn := 3.0; turn < 6; turn += 0.4 {
			end := at(-2.5+0.7*turn, 0)
			r := run(t, room(t, robot, 1.2, person([]float64{0, turn, turn + 4}, at(-2.5, 0), end, end.Sub(at(5.2, 0)))), nil)
			if r.AtFault {
				faults++
			}
		}
		assert.LessOrEqual(t, faults, 1, robot)
	}
}

// At its usual speed it would be at fault in most of these. A cone can still miss a shin until it is too late.
func TestSonarCreepsWhileSomeoneCutsAcrossItsWay(t *testing.T) {
	for robot, allowed := range map[string]int{"pioneer3": 2, "nomad200": 0} {
		faults := 0
		for meeting := 3.0; meeting < 6; meeting += 0.4 {
			place := at(-3.9+0.43*meeting, 0)
			s := room(t, robot, 6, person([]float64{meeting - 3, meeting + 3}, place.Add(at(1.5, 2.5)), place.Sub(at(1.5, 2.5))))
			s.People, s.TimeLimit = true, 10
			if run(t, s, nil).AtFault {
				faults++
			}
		}
		assert.LessOrEqual(t, faults, allowed, robot)
	}
}
