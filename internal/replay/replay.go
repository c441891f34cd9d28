// Package replay feeds a bag to the real nodes in virtual time, and can check that they still decide as a recording
// says they did.
//
// A replay is open loop: the robot moves as it did when the bag was made, whatever the nodes command. It holds one
// instant of the bag at a time, so its memory does not grow with the bag's length.
package replay

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"modnav/hardware/robots"
	"modnav/internal/record"
	"modnav/internal/report"
	"modnav/internal/stack"
	"modnav/internal/version"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bag"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
)

// Options say how a bag is replayed. What is left out comes from the bag.
type Options struct {
	Robot *robots.Spec
	Map   *grid.Map
	Start *geom.Pose // where the robot is at the bag's first odometry
	Goal  *geom.Vec

	Odom          string // topics, where the bag has several to choose from
	Scans, Ranges []string
	Depth         []string // images and clouds: nil to let the bag tell, and empty for none

	Check          bool
	Record, Report string // files to write, or empty
	Trajectory     string // likewise
	Progress       func(done, total int)
	// Watch, if set, is shown the robot and each of its surroundings.
	Watch func(*robot.Robot, *msgs.Surroundings)

	mayBeBlind bool
}

// changesInputs reports whether the nodes will be given something other than what a recording holds.
func (o *Options) changesInputs() bool {
	return o.Watch != nil || o.Map != nil || o.Start != nil || o.Goal != nil || o.Trajectory != "" || o.Odom != "" || len(o.Scans)+len(o.Ranges) > 0 || o.Depth != nil
}

// A plan is how one bag is played.
type plan struct {
	record.Setup
	nodes []string
	feeds map[*bag.Topic]*feed
	notes []string
	// script is set for a bag that is not played just as it was recorded.
	script *script
}

// Run replays the bag at path. A check that finds differences is a result, not an error.
func Run(path string, o Options) (result *Result, err error) {
	if o.Check && (o.changesInputs() || o.Record != "") {
		return nil, errors.New("--check repeats a recording as it was made; besides it, give only --robot, --report or --json")
	}
	b, err := bag.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, b.Close()) }()
	p, err := makePlan(b, &o)
	if err == nil {
		err = refuseOverwriting(b, o.Record, o.Report, o.Trajectory)
	}
	if err == nil {
		result, err = p.run(b, filepath.Base(filepath.Clean(path)), &o)
	}
	if err != nil {
		if len(b.Damage) > 0 {
			err = fmt.Errorf("%w (the bag is damaged: %s)", err, b.Damage[0])
		}
		return nil, fmt.Errorf("%s: %w", path, printable{err})
	}
	return result, nil
}

// printable is an error that may quote a bag.
type printable struct{ error }

func (e printable) Error() string { return bag.Printable(e.error.Error()) }
func (e printable) Unwrap() error { return e.error }

func makePlan(b *bag.Bag, o *Options) (*plan, error) {
	setup, err := record.ReadSetup(b.Metadata)
	if err != nil {
		return nil, err
	}
	if setup != nil && o.Robot != nil {
		setup.Config.Robot = o.Robot.Robot
	}
	switch {
	case setup == nil && o.Check:
		return nil, errors.New("it has no decisions to check, since modnav did not record it; make a recording from it with --goal=X,Y --record FILE.mcap, and check that")
	case o.Check || setup != nil && !setup.Live && !o.changesInputs():
		return planAsRecorded(b, setup)
	default:
		return planFromSurvey(b, setup, o)
	}
}

func refuseOverwriting(b *bag.Bag, outputs ...string) error {
	for _, output := range outputs {
		existing, err := os.Stat(output)
		for _, part := range b.Files {
			if info, _ := os.Stat(part); err == nil && os.SameFile(existing, info) {
				return fmt.Errorf("writing %s would destroy the bag; give another name", output)
			}
		}
	}
	return nil
}

func (p *plan) run(b *bag.Bag, name string, o *Options) (*Result, error) {
	t := &tally{config: p.Config}
	wires := inproc.New(p.Seed, (*tallyLog)(t))
	wires.Jump(p.Start.Seconds())
	var recorder *record.Recorder
	if o.Record != "" {
		var err error
		if recorder, err = record.Start(wires.Node("recorder"), o.Record, record.Setup{Config: p.Config, Seed: p.Seed}); err != nil {
			return nil, err
		}
	}
	var page *report.Report
	if o.Report != "" {
		// The robot obeyed these nodes only if this version recorded it, or if a check sends on what was recorded.
		openLoop := p.script != nil || !o.Check && p.MadeBy != version.Name()
		page = report.Watch(wires.Node("report"), report.Subject{Settings: &p.Config.Settings, OpenLoop: openLoop})
	}
	if o.Watch != nil {
		bus.Subscribe(wires.Node("watcher"), topics.Surroundings, func(s *msgs.Surroundings) { o.Watch(&p.Config.Robot, s) })
	}
	t.listen(wires.Node("tally"))
	player := newPlayer(wires, p, t)
	if o.Trajectory != "" {
		var err error
		if p.script.trajectory, err = startTrajectory(o.Trajectory, b, t); err != nil {
			return nil, err
		}
	}
	if o.Check {
		player.check(newVerdict(&p.Setup, t.node))
	}
	err := player.play(b, o.Progress)
	result := t.result(name, b, player)
	if o.Trajectory != "" {
		err = cmp.Or(err, p.script.trajectory.close())
		result.Trajectory, result.Poses = o.Trajectory, p.script.trajectory.poses
	}
	wires.Shutdown()
	if recorder != nil {
		err = cmp.Or(err, recorder.Err())
	}
	if err = cmp.Or(err, t.unusable(), result.Check.vacuous()); err == nil && page != nil {
		err = result.save(page, o.Report)
	}
	result.Recording = o.Record
	return result, err
}

func (p *plan) startNodes(wires *inproc.Bus) error {
	for _, name := range p.nodes {
		if err := stack.Start(name, wires.Node(name), p.Config); err != nil {
			return err
		}
	}
	return nil
}
