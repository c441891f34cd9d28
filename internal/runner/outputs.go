package runner

import (
	"fmt"

	"modnav/hardware/sim"
	"modnav/internal/record"
	"modnav/internal/report"
	"modnav/pkg/geom"
)

// runOutputs is a run's recording and its report, as far as its job asks for them.
type runOutputs struct {
	job      *Job
	session  *Session
	recorder *record.Recorder
	page     *report.Report
}

func (e *runOutputs) listen(s *Session) (err error) {
	e.session = s
	if e.job.Report != "" {
		n := s.Bus.Node("report")
		truth := &report.Truth{Pose: func() geom.Pose { return s.Body.Pose().Advance(s.Body.Velocity(), n.Steady()-s.Body.Time()) }}
		for i := range s.Scenario.Obstacles {
			truth.Obstacles = append(truth.Obstacles, reported(&s.Scenario.Obstacles[i]))
		}
		e.page = report.Watch(n, report.Subject{Settings: &s.Config.Settings, Truth: truth})
	}
	if e.job.Record != "" {
		e.recorder, err = record.Start(s.Bus.Node("recorder"), e.job.Record, record.Setup{Config: &s.Config, Seed: e.job.Seed})
	}
	return err
}

func reported(o *sim.Obstacle) report.Obstacle {
	shown := report.Obstacle{Outline: o.Outline(0), Glass: o.Glass}
	if o.Moves() || o.From != 0 || o.Until != 0 {
		shown.Offset = func(time float64) (geom.Vec, bool) { return o.Position(time).Sub(o.Position(0)), o.Exists(time) }
	}
	return shown
}

// finish comes after the session's shutdown, which closes the recording.
func (e *runOutputs) finish(r *Result) error {
	r.Recording, r.Report = e.job.Record, e.job.Report
	if e.recorder != nil && e.recorder.Err() != nil {
		return e.recorder.Err()
	}
	if e.page == nil {
		return nil
	}
	c, failed := &e.session.Config, r.Outcome != Reached
	e.page.Judge(r.Time, r.Reason, r.contact)
	h := report.Heading{Title: r.Name, Verdict: r.ending(), Passed: !failed, Failed: failed, FailedAt: r.Time, Facts: []report.Fact{
		{Name: "robot", Value: c.Robot.Name},
		{Name: "method", Value: string(c.Method)},
		{Name: "driven", Value: fmt.Sprintf("%.1f m", r.Length)},
		{Name: "least clearance", Value: fmt.Sprintf("%.2f m", r.LeastClearance)},
		{Name: "guard changed", Value: fmt.Sprintf("%.1f%%", 100*r.GuardShare)},
	}}
	if r.Mismatch != "" {
		h.Warnings = append(h.Warnings, "mismatch: "+r.Mismatch)
	}
	if r.Caveat != "" {
		h.Warnings = append(h.Warnings, r.Caveat)
	}
	for _, lesson := range r.Lessons {
		h.Facts = append(h.Facts, report.Fact{Name: "lesson", Value: lesson})
	}
	return e.page.Save(r.Report, h)
}
