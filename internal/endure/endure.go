// Package endure drives one simulated robot from random goal to random goal on a map, for as far as is asked, to
// show what only a long day's work would: rare contacts, lost bearings and growing memory.
package endure

import (
	"fmt"
	"runtime"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/internal/runner"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/zone"
	"modnav/pkg/site"
)

const (
	tolerance      = 0.4
	mostKilometres = 10_000
	checkpoints    = 10
	// After a contact, or this many misses in a row, the robot is put down elsewhere and its nodes start afresh.
	stranded = 3
	// This many misses in a row end the test, which might otherwise never get any further.
	hopeless = 4 * stranded
)

// Options describe a test.
type Options struct {
	runner.Options
	Map        *grid.Map
	Robot      robots.Spec
	Kilometres float64
	Patrol     []site.Stop           // to go round, in place of random goals
	Progress   func(done, total int) // in metres; may be nil
}

// Run drives until the distance is covered. Each goal has a heading, and is judged as in a scenario.
func Run(o Options) (*Report, error) {
	if !(o.Kilometres > 0 && o.Kilometres <= mostKilometres) {
		return nil, fmt.Errorf("the distance must be above 0 and at most %d km, not %g", mostKilometres, o.Kilometres)
	}
	zones, err := o.Zones.Draw(o.Map, o.Robot.MaxSpeed)
	if err != nil {
		return nil, err
	}
	barred := zones.Bar(o.Map, zone.Margin(o.Robot.RangeOnly()))
	var way course
	if len(o.Patrol) > 0 {
		way, err = patrolCourse(barred, o.Robot, o.Patrol)
	} else {
		way, err = randomCourse(barred, o.Robot, o.Seed)
	}
	if err != nil {
		return nil, err
	}
	timeLimit := 60 + 2*way.span/zones.Slowest(o.Robot.MaxSpeed)
	report := &Report{Failures: []Failure{}}
	var judge *zoneJudge
	if o.Zones.Any() {
		judge = newZoneJudge(o.Zones, zones, &o.Robot.Robot)
		report.Zones = &judge.ZoneReport
	}
	var session *runner.Session
	for misses := 0; report.Kilometres < o.Kilometres && misses < hopeless; {
		if session == nil {
			scenario := &sim.Scenario{Robot: o.Robot, Map: o.Map, Start: way.start(report.Goals), Goal: sim.Goal{Tolerance: tolerance}}
			if session, err = runner.Start(scenario, o.Options); err != nil {
				return nil, err
			}
			report.Starts++
		}
		goal := way.goal(report.Goals)
		result := session.Drive(goal, timeLimit)
		report.add(goal, result)
		if judge != nil {
			report.fail(goal, result, judge.add(result.Trace))
		}
		missed := result.Outcome != runner.Reached
		if missed {
			misses++
		} else if result.Length > tolerance { // a stop that the robot never left is no progress
			misses = 0
		}
		restart := result.Outcome == runner.Collided || missed && misses%stranded == 0
		if report.Kilometres >= o.Kilometres*float64(len(report.Memory)+1)/checkpoints {
			report.Memory = append(report.Memory, Checkpoint{report.Kilometres, liveMiB()})
		}
		runtime.KeepAlive(session) // or the last checkpoint would miss the nodes
		if restart || report.Kilometres >= o.Kilometres {
			session.Close()
			report.Lessons = append(report.Lessons, session.Lessons...)
			session = nil
		}
		if o.Progress != nil {
			o.Progress(int(1000*min(report.Kilometres, o.Kilometres)), max(1, int(1000*o.Kilometres)))
		}
	}
	report.Passed = report.Kilometres >= o.Kilometres && report.Contacts == 0 && report.ReachedShare >= leastShare &&
		(judge == nil || judge.Entries+judge.Speedings == 0)
	return report, nil
}

func liveMiB() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / (1 << 20)
}
