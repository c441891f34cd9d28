package train

import (
	"math"
	"math/rand/v2"

	"modnav/hardware/sim"
	"modnav/internal/runner"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/control/behavior"
	"modnav/pkg/learning"
	"modnav/pkg/ros/bus"
)

// An explorer keeps to one side of the route or the other at random. A robot that always drove well would show only
// where the way is narrow, and not what a choice within it costs.
type explorer struct {
	behavior.Clearance
	random *rand.Rand
	shift  float64
}

func (e *explorer) Price(s *behavior.Scene, o *behavior.Opinion) {
	const ticks, widest, pull = 60, 0.3, 0.5
	if e.random.IntN(ticks) == 0 {
		e.shift = widest * (e.random.Float64() - e.random.Float64())
	}
	e.Clearance.Price(s, o)
	for i := range o.Prices {
		o.Prices[i] += pull * math.Abs(s.Set.Trajectories[i].Manoeuvre.Shift-e.shift)
	}
}

// explore drives the worlds, and returns a diary of each with the true clearances in it.
func explore(all []*sim.Scenario, seed uint64, progress func()) ([]learning.Experience, error) {
	diaries := make([]learning.Experience, len(all))
	results, err := driveAll(all, func(i int, s *runner.Session) {
		s.Config.Avoider = &explorer{random: rand.New(rand.NewPCG(seed, uint64(i)))}
		keepDiary(s, &diaries[i])
	}, progress)
	if err != nil {
		return nil, err
	}
	for i, result := range results {
		if result.Outcome == runner.Collided && result.AtFault {
			diaries[i].Blame(false, true)
		}
	}
	return diaries, nil
}

func keepDiary(s *runner.Session, experience *learning.Experience) {
	n := s.Bus.Node("diary")
	var surroundings msgs.Surroundings
	var directions msgs.Directions
	bus.Subscribe(n, topics.Surroundings, func(m *msgs.Surroundings) { bus.Copy(&surroundings, m) })
	bus.Subscribe(n, topics.Directions, func(m *msgs.Directions) { bus.Copy(&directions, m) })
	bus.Subscribe(n, topics.Decision, func(d *msgs.Decision) {
		if winner, found := directions.Winner(d); found {
			scene := directions.Scene(&s.Config.Robot, &surroundings)
			experience.Note(&scene, winner, learning.Moment{Time: d.Header.Stamp.Seconds(), Clearance: s.Body.Clearance(1), Checked: learning.Checked(d.LimitCode)})
		}
	})
}
