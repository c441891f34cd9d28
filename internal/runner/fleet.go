package runner

import (
	"cmp"
	"fmt"
	"slices"
)

// startOthers gives each of the scenario's other robots a bus and a stack of its own. Only their bodies meet.
func (s *Session) startOthers(o Options) error {
	o.Prepare, o.Log, o.Learn = nil, nil, "" // what is recorded, probed, logged and learned is the first robot's
	for i := range s.Scenario.Others {
		other, err := Start(s.Scenario.For(i), o)
		if err != nil {
			return err
		}
		for _, earlier := range s.fleet() {
			earlier.Body.Meet(other.Body)
		}
		s.others = append(s.others, other)
	}
	return nil
}

func (s *Session) fleet() []*Session { return append([]*Session{s}, s.others...) }

// driveAll sends every robot to its goal, and lets time pass until each one's run has ended. The result is the first
// robot's, and is a failure if any failed.
func (s *Session) driveAll() *Result {
	fleet := s.fleet()
	results := make([]*Result, len(fleet))
	for i, robot := range fleet {
		robot.judge.Send(robot.Scenario.Goal, robot.Config.MapFrame)
		results[i] = robot.begin(robot.Scenario.Goal, s.Scenario.TimeLimit)
	}
	for step, going := 0, slices.Clone(fleet); ; step++ {
		for _, robot := range fleet {
			robot.Body.AdvanceTo(float64(step) / StepsPerSecond)
		}
		going = slices.DeleteFunc(going, (*Session).judgeStep)
		if len(going) == 0 {
			break
		}
		for _, robot := range fleet {
			robot.Bus.Run(1.0 / StepsPerSecond)
		}
	}
	first := results[0]
	first.Others = results[1:]
	failed := cmp.Or(find(results, Collided), find(results, GaveUp), find(results, Timeout), first)
	if failed != first {
		first.Outcome = failed.Outcome
		first.Reason = fmt.Sprintf("%s %s", failed.Name, failed.Verdict())
	}
	return first
}

func find(results []*Result, outcome Outcome) *Result {
	if i := slices.IndexFunc(results, func(r *Result) bool { return r.Outcome == outcome }); i >= 0 {
		return results[i]
	}
	return nil
}
