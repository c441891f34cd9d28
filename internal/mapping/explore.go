package mapping

import (
	"fmt"
	"math"
	"strings"

	"modnav/hardware/sim"
	"modnav/internal/mapfile"
	"modnav/internal/plot"
	"modnav/internal/runner"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/planning/explore"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bus"
)

// Expedition is a simulated floor to explore.
type Expedition struct {
	Scenario  *sim.Scenario
	Inputs    []string // the files that it was read from
	Radius    float64  // how far from its start the robot may go
	Out, Plot string   // as for a Job
	Force     bool
	runner.Options
	// Progress, if set, is told the area that is mapped, and a guess at the whole.
	Progress func(done, total int)
}

// Exploration is the account of an expedition. Its outcome is Reached if the floor was mapped and the robot came back.
type Exploration struct {
	Name           string         `json:"name"`
	Outcome        runner.Outcome `json:"outcome"`
	Reason         string         `json:"reason"`
	Time           float64        `json:"time"`
	Length         float64        `json:"length"`
	LeastClearance float64        `json:"least_clearance"`
	Size           [2]float64     `json:"size"`
	Resolution     float64        `json:"resolution"`
	FreeArea       float64        `json:"free_area"`
	Map            string         `json:"map"` // empty if nothing was mapped
	Plot           string         `json:"plot,omitempty"`
	Notes          []string       `json:"notes,omitempty"` // what was left unmapped
}

// Explore has a scenario's robot map its world, and writes the map even if the robot does not finish.
func Explore(job Expedition) (*Exploration, error) {
	if err := job.check(); err != nil {
		return nil, err
	}
	scenario := unmapped(job.Scenario)
	var made *grid.Map
	var status msgs.MissionStatus
	job.Prepare = func(s *runner.Session) error {
		s.Config.ExploreRadius = job.Radius
		s.Config.KeepMap = func(m *grid.Map) (string, error) {
			made = m
			return job.Out, nil
		}
		n := s.Bus.Node("onlooker")
		bus.Subscribe(n, topics.MissionStatus, func(m *msgs.MissionStatus) { status = *m })
		if job.Progress != nil {
			bus.Subscribe(n, topics.Map, job.showProgress)
		}
		return nil
	}
	session, err := runner.Start(scenario, job.Options)
	if err != nil {
		return nil, err
	}
	run := session.Await(scenario.Goal, math.Inf(1))
	r := &Exploration{
		Name: run.Name, Outcome: run.Outcome, Reason: run.Reason,
		Time: run.Time, Length: run.Length, LeastClearance: run.LeastClearance,
	}
	if status.State == msgs.MissionReached && status.Warning != "" {
		r.Notes = strings.Split(status.Warning, "; ")
	}
	session.Close()
	if made == nil {
		return r, nil
	}
	return r, job.save(made, run.Trace, r)
}

func (job *Expedition) check() error {
	s := job.Scenario
	switch {
	case len(s.Robot.Lidars) == 0:
		return fmt.Errorf("exploring needs a lidar, and the robot %s has none: add `lidars` to its file, or give --robot",
			s.Robot.Name)
	case !(job.Radius > 0 && job.Radius <= nodes.MaxExploreRadius):
		return fmt.Errorf("--radius must be above 0 and at most %g m, not %g", nodes.MaxExploreRadius, job.Radius)
	}
	files := Job{Out: job.Out, Plot: job.Plot, Force: job.Force}
	return files.checkOutputs(job.Inputs)
}

// unmapped returns a scenario in which the robot is told only its true start, which is also where it is to end.
func unmapped(original *sim.Scenario) *sim.Scenario {
	s, usual := *original, nodes.Defaults(original.Robot.Robot)
	s.World, s.Map = s.Floor(), nil
	s.StartError, s.StartUnknown = geom.Pose{}, false
	s.Goal = sim.Goal{Pose: s.Start, HasYaw: true, Tolerance: usual.GoalTolerance}
	return &s
}

func (job *Expedition) showProgress(message *msgs.OccupancyGrid) {
	const depth = 1.0 // of the floor that is guessed to lie behind a frontier
	m, err := message.Map()
	if err == nil {
		done := m.FreeArea()
		job.Progress(int(done), int(done+depth*explore.Remaining(m))+1)
	}
}

func (job *Expedition) save(m *grid.Map, trace runner.Trace, r *Exploration) error {
	r.Size = sizeOf(m)
	r.Resolution = m.Resolution
	r.FreeArea = m.FreeArea()
	r.Map, r.Plot = job.Out, job.Plot
	if err := mapfile.Save(job.Out, m); err != nil || job.Plot == "" {
		return err
	}
	start := trace[0].Pose.Position()
	scene := plot.Scene{Title: r.headline(), Map: m, Start: start, Goal: start, NoGoal: true}
	for _, s := range trace {
		scene.Path = append(scene.Path, s.Pose.Position())
	}
	return draw(job.Plot, &scene)
}

func (r *Exploration) headline() string {
	if r.Outcome != runner.Reached {
		return r.Name + ": " + (&runner.Result{Outcome: r.Outcome, Reason: r.Reason, Time: r.Time}).Verdict()
	}
	return fmt.Sprintf("%s: mapped %.0f m² and came back in %.0f s", r.Name, r.FreeArea, r.Time)
}

func (r *Exploration) String() string {
	lines := []string{
		r.headline(),
		fmt.Sprintf("  driven           %.1f m", r.Length),
		fmt.Sprintf("  least clearance  %.2f m", r.LeastClearance),
	}
	if r.Map != "" {
		lines = append(lines, "  map              "+describe(r.Map, r.Size, r.Resolution))
	}
	if r.Plot != "" {
		lines = append(lines, "  plot             "+r.Plot)
	}
	for _, note := range r.Notes {
		lines = append(lines, "note: "+note)
	}
	return strings.Join(lines, "\n")
}
