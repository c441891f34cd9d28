// Package endure drives one simulated robot from random goal to random goal on a map, for as far as is asked, to
// show what only a long day's work would: rare contacts, lost bearings and growing memory.
package endure

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/internal/runner"
	"modnav/internal/scenariofile"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/zone"
	"modnav/pkg/site"
)

const (
	tolerance      = 0.4
	mostKilometres = 10_000
	checkpoints    = 10
	// After a contact with a wall, or this many misses in a row, the robot is put down elsewhere and its nodes start afresh.
	stranded = 3
	// This many misses in a row end the test, which might otherwise never get any further.
	hopeless = 4 * stranded
	// troubleTime is what a leg is allowed besides, for waiting and for being lost.
	troubleTime = 120.0
)

// Options describe a test.
type Options struct {
	runner.Options
	Map        *grid.Map
	Mapping    bool // the robot is not given Map
	Robot      robots.Spec
	Troubles   []string
	Kilometres float64
	LastGoal   int                   // unless 0, ends the test in place of Kilometres
	Patrol     []site.Stop           // to go round, in place of random goals
	Keep       string                // a folder for the legs that fail, as scenario files; may be empty
	Progress   func(done, total int) // in metres, or in goals up to LastGoal; may be nil
}

func checkDistance(kilometres float64) error {
	if !(kilometres > 0 && kilometres <= mostKilometres) {
		return fmt.Errorf("the distance must be above 0 and at most %d km, not %g", mostKilometres, kilometres)
	}
	return nil
}

func (o *Options) check() error {
	switch {
	case o.LastGoal < 0:
		return fmt.Errorf("goals are counted from 1, so there is no goal %d", o.LastGoal)
	case o.Mapping && len(o.Robot.Lidars) == 0:
		return fmt.Errorf("the robot %s has no lidar, so it cannot make a map", o.Robot.Name)
	default:
		return cmp.Or(checkDistance(o.Kilometres), checkTroubles(o.Troubles))
	}
}

// A test is a run under way.
type test struct {
	Options
	course    course
	troubler  *troubler
	zones     *zoneJudge // nil with no zones
	timeLimit float64
	report    *Report
	session   *runner.Session // nil until the robot is put down
	misses    int             // in a row
}

// Run drives until the distance is covered. Each goal has a heading, and is judged as in a scenario. The same options
// give the same legs, whatever the distance.
func Run(o Options) (*Report, error) {
	t, err := newTest(o)
	if err != nil {
		return nil, err
	}
	for t.done() < 1 && t.misses < hopeless && err == nil {
		err = t.drive()
	}
	t.stop()
	r := t.report
	r.Passed = t.done() >= 1 && r.AtFault+r.FalseArrivals == 0 && r.ReachedShare >= leastShare &&
		(r.Zones == nil || r.Zones.Entries+r.Zones.Speedings == 0)
	return r, err
}

func newTest(o Options) (*test, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	zones, err := o.Zones.Draw(o.Map, o.Robot.MaxSpeed)
	if err != nil {
		return nil, err
	}
	barred := zones.Bar(o.Map, zone.Margin(o.Robot.RangeOnly()))
	f := newFloor(barred, o.Robot.Footprint.Reach())
	t := &test{Options: o, troubler: newTroubler(f, o.Troubles, o.Seed), report: &Report{Failures: []Failure{}, Troubles: map[string]int{}}}
	if len(o.Patrol) > 0 {
		t.course, err = patrolCourse(barred, o.Robot, o.Patrol)
	} else {
		t.course, err = randomCourse(f, o.Seed)
	}
	t.timeLimit = 60 + 2*t.course.span/zones.Slowest(o.Robot.MaxSpeed)
	if len(o.Troubles) > 0 {
		t.timeLimit += troubleTime
	}
	if o.Zones.Any() {
		t.zones = newZoneJudge(o.Zones, zones, &t.Robot.Robot)
		t.report.Zones = &t.zones.ZoneReport
	}
	return t, err
}

// done is the share of the test that has been driven.
func (t *test) done() float64 {
	if t.LastGoal > 0 {
		return float64(t.report.Goals) / float64(t.LastGoal)
	}
	return t.report.Kilometres / t.Kilometres
}

// scenario is a leg with no troubles.
func (t *test) scenario(start geom.Pose, goal sim.Goal) *sim.Scenario {
	s := &sim.Scenario{
		Name: fmt.Sprintf("%s-goal-%d", t.Robot.Name, t.report.Goals+1), Robot: t.Robot, Map: t.Map,
		Start: start, Goal: goal, TimeLimit: t.timeLimit, People: slices.Contains(t.Troubles, People),
	}
	if t.Mapping {
		s.Name, s.Map, s.World = s.Name+"-mapping", nil, t.Map
	}
	return s
}

// drive does one leg.
func (t *test) drive() (err error) {
	r := t.report
	if t.session == nil {
		if t.session, err = runner.Start(t.scenario(t.course.start(r.Goals), sim.Goal{Tolerance: tolerance}), t.Options.Options); err != nil {
			return err
		}
		r.Starts++
	}
	leg := t.scenario(t.session.Body.Pose(), t.course.goal(r.Goals))
	troubles := t.troubler.visit(leg)
	result := t.session.Play(leg)
	var breach string
	if t.zones != nil {
		breach = t.zones.add(result.Trace)
	}
	if r.add(leg, troubles, result, breach) && t.Keep != "" {
		err = scenariofile.Save(leg, t.Keep)
	}
	if t.done() >= float64(len(r.Memory)+1)/checkpoints {
		r.Memory = append(r.Memory, Checkpoint{r.Kilometres, liveMiB()})
	}
	t.attend(leg, result)
	if total := cmp.Or(t.LastGoal, max(1, int(1000*t.Kilometres))); t.Progress != nil {
		t.Progress(int(min(1, t.done())*float64(total)), total)
	}
	return err
}

// attend does what the robot's keeper would after a leg.
func (t *test) attend(leg *sim.Scenario, result *runner.Result) {
	if result.Outcome == runner.Reached {
		if result.Length > tolerance { // a stop that the robot never left is no progress
			t.misses = 0
		}
		return
	}
	body := t.session.Body
	body.Stage(&sim.Scenario{}) // a walker steps away, and a door opens
	stuck := body.Clearance(1) <= 0
	if result.Outcome == runner.Collided && !stuck {
		return
	}
	t.misses++
	switch {
	case stuck || t.misses%stranded == 0:
		t.stop()
	case wasCarried(leg, result) && !t.Mapping:
		t.session.Tell(body.Pose())
	}
}

func (t *test) stop() {
	if t.session != nil {
		t.session.Close()
		t.report.Lessons = append(t.report.Lessons, t.session.Lessons...)
		t.session = nil
	}
}

func liveMiB() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / (1 << 20)
}
