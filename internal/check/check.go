// Package check measures a robot from a bag of any driving, and says where its file or its tf is wrong.
package check

import (
	"errors"
	"fmt"
	"path/filepath"

	"modnav/hardware/robots"
	"modnav/internal/replay"
	"modnav/msgs"
	"modnav/pkg/calibration"
	"modnav/pkg/ros/bag"
	"modnav/pkg/ros/sensors"
)

// Job is one check.
type Job struct {
	Bag string
	// Options has the robot, which must be set, and the topics, where the bag has several to choose from.
	replay.Options
	Commands string
}

// An analysis is all that the bag has shown.
type analysis struct {
	*calibration.Inspector
	file     *robots.Spec
	measured *calibration.Response // the base, by the messages alone
	commands string
	suite    *sensors.Set
	given    map[string]calibration.Mount // by the bag's tf
	streams  []*replay.Stream
	said     *replay.Result
}

// Run does the job. Findings are a result, not an error.
func Run(job Job) (result *Result, err error) {
	b, err := bag.Open(job.Bag)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, b.Close()) }()
	s, err := examine(b, &job)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", job.Bag, err)
	}
	r := &Result{
		Name: filepath.Base(filepath.Clean(job.Bag)), Robot: job.Robot.Name, Duration: b.Duration(), Damage: s.said.Damage,
		Measured: figures{}, Uncertainty: figures{}, Findings: []calibration.Finding{}, NotShown: []string{},
	}
	s.reportBase(r)
	s.reportOdometry(r)
	s.reportLidars(r)
	s.reportRangers(r)
	s.reportStreams(r)
	r.Findings = s.Base.Understatements(s.Findings(r.Findings))
	r.Notes = append(r.Notes, s.said.Notes...)
	r.makePrintable()
	return r, nil
}

// examine plays the bag again with each mounting that it has found wrong put right. A scan that is placed wrongly is also
// straightened wrongly for the motion during its sweep, so the first measurement is a rough one.
func examine(b *bag.Bag, job *Job) (*analysis, error) {
	const mostPasses = 3
	inspection, err := replay.Inspect(b, job.Options, job.Commands)
	if err != nil {
		return nil, err
	}
	s := &analysis{file: job.Robot, commands: inspection.Commands, given: map[string]calibration.Mount{}}
	if s.streams, err = inspection.Streams(); err != nil {
		return nil, err
	}
	mounts := map[string]msgs.Transform{}
	for pass, again := 0, true; again && pass < mostPasses; pass++ {
		s.Inspector, again = calibration.NewInspector(&job.Robot.Robot), false
		if s.said, s.suite, err = inspection.Show(s.Inspector, mounts); err != nil {
			return nil, err
		}
		for _, lidar := range s.Lidars {
			lidar.Conclude()
			if pass == 0 {
				s.given[lidar.Frame] = lidar.Given
			}
			if mended, faults, _ := lidar.Mounting().Mend(lidar.Given); len(faults) > 0 {
				mount := msgs.MountOf(mended.Pose, mended.UpsideDown)
				mount.Translation.Z = s.sensor(lidar.Frame).Height
				mounts[lidar.Frame], again = mount, true
			}
		}
	}
	s.measured = s.Conclude()
	return s, nil
}

// sensor is nil for a frame that the nodes would not know.
func (s *analysis) sensor(frame string) *sensors.Sensor {
	for _, sensor := range s.suite.Sensors {
		if sensor.Frame == frame {
			return sensor
		}
	}
	return nil
}
