package runner

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/internal/plot"
)

// Job is a run as the command line asks for it: with changes to the scenario, and files to write.
type Job struct {
	Options
	// MaxIncidence, unless 0, replaces that of every sonar.
	MaxIncidence                float64
	Trace, Plot, Record, Report string // files to write, or empty
	// Told, if set, is how the robot is described to the nodes and in tf, whatever it is really like.
	Told *robots.Spec
	// Elsewhere, if set, runs the scenario in place of Run. Of another simulator, Trace is the only file to be had.
	Elsewhere func(*sim.Scenario, Options) (*Result, error)
}

// Validate reports what is wrong with the job, whatever its scenario.
func (j *Job) Validate() error {
	if !(j.MaxIncidence >= 0 && j.MaxIncidence <= math.Pi/2) {
		return fmt.Errorf("the greatest incidence is in radians, from 0 to π/2, not %g; 40 degrees is 0.698", j.MaxIncidence)
	}
	return errors.Join(j.Options.Validate(), spare(j.Trace, ".csv"), plot.CheckName(j.Plot), spare(j.Record, ".mcap"), spare(j.Report, ".html"))
}

// spare refuses to replace a file of another kind, as `sim --trace lab.yaml` would.
func spare(path, ending string) error {
	info, err := os.Stat(path)
	if has := filepath.Ext(path); err == nil && info.Size() > 0 && has != "" && !strings.EqualFold(has, ending) {
		return fmt.Errorf("%s is there already, and would be lost: name a %s file to write", path, ending)
	}
	return nil
}

// Adapt returns a robot with the job's changes.
func (j *Job) Adapt(r robots.Spec) robots.Spec {
	r.Rangers = slices.Clone(r.Rangers)
	for i := range r.Rangers {
		if group := &r.Rangers[i]; group.Kind == robots.Sonar && j.MaxIncidence > 0 {
			group.MaxIncidence = j.MaxIncidence
		}
	}
	return r
}

// Do runs the scenario and writes the job's files.
func (j Job) Do(original *sim.Scenario) (*Result, error) {
	if err := j.Validate(); err != nil {
		return nil, err
	}
	scenario := *original
	scenario.Robot = j.Adapt(scenario.Robot)
	if j.Told != nil {
		j.alsoPrepare(func(s *Session) error { return s.Describe(j.Told) })
	}
	var drawing beliefOverlay
	if j.Plot != "" {
		j.alsoPrepare(drawing.listen)
	}
	kept := runOutputs{job: &j}
	j.alsoPrepare(kept.listen)
	run := Run
	if j.Elsewhere != nil {
		run = j.Elsewhere
	}
	result, err := run(&scenario, j.Options)
	if err == nil {
		err = kept.finish(result)
	}
	if err == nil && j.Trace != "" {
		err = result.Trace.Save(j.Trace)
	}
	if err == nil && j.Plot != "" {
		err, result.Plot = drawing.finish(result).Save(j.Plot), j.Plot
	}
	return result, err
}

func (j *Job) alsoPrepare(next func(*Session) error) {
	earlier := j.Prepare
	j.Prepare = func(s *Session) error {
		if earlier != nil {
			if err := earlier(s); err != nil {
				return err
			}
		}
		return next(s)
	}
}
