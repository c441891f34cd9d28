package runner

import (
	"context"
	"fmt"
	"time"

	"modnav/hardware/sim"
	"modnav/internal/liveview"
	"modnav/internal/sitefile"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
)

const viewNode = "view"

// Serving is a run in real time, with the live page. The world waits for the first viewer, and then the scenario is run
// and judged as ever, unless a viewer takes over. After that the robot takes their orders until the context ends.
type Serving struct {
	Context context.Context
	Page    liveview.Options
	Say     func(line string) // for the terminal, since the page shows nothing that only a simulator knows
}

// Run suits Job.Elsewhere.
func (v Serving) Run(scenario *sim.Scenario, o Options) (*Result, error) {
	var page *liveview.Server
	job := Job{Options: o}
	job.alsoPrepare(func(s *Session) error {
		named, err := sitefile.LoadNamed(v.Page.Site)
		s.Config.Site = named.Site
		if err == nil {
			page, err = liveview.Start(s.Bus.Node(viewNode), &s.Config.Settings, v.Page)
		}
		return err
	})
	s, err := start(scenario, job.Options)
	if err != nil {
		return nil, err
	}
	if err := s.startOthers(o); err != nil {
		s.Close()
		return nil, err
	}
	for _, link := range page.Links() {
		v.Say("open " + link)
	}
	v.Say("the robot sets off when the page is opened; Ctrl-C ends")
	select {
	case <-page.Opened():
	case <-v.Context.Done():
	}
	v.keepRealTime(s)
	result := s.driveAll()
	result.Rate(scenario.ReferenceLength, scenario.Robot.MaxSpeed)
	v.Say(result.Verdict())
	v.carryOn(s)
	s.Close()
	result.Lessons = s.Lessons
	return result, nil
}

// keepRealTime holds virtual time back. After a hitch it goes on from there, and does not rush to catch up.
func (v Serving) keepRealTime(s *Session) {
	const step, hitch = 1.0 / StepsPerSecond, 200 * time.Millisecond
	due := time.Now()
	s.Bus.Node("metronome").EverySteady(step, func() {
		if v.Context.Err() != nil {
			s.abandon("the run was interrupted")
			return
		}
		due = due.Add(bus.Duration(step))
		if time.Since(due) > hitch {
			due = time.Now()
		}
		time.Sleep(time.Until(due))
	})
	s.Bus.AddFilter(func(from string, c topics.Channel, _ any) bool {
		if from != viewNode {
			return true
		}
		switch c {
		case topics.GoalPose.Channel(), topics.GoalName.Channel():
			s.abandon("a viewer gave another goal")
		case topics.CancelGoal.Channel():
			s.abandon("a viewer cancelled the goal")
		}
		return true
	})
}

func (s *Session) abandon(reason string) {
	for _, robot := range s.fleet() {
		robot.judge.abandoned = reason
	}
}

// carryOn lets time pass with nothing judged. A robot slides along what it touches.
func (v Serving) carryOn(s *Session) {
	const step, sameContact = 1.0 / StepsPerSecond, 2.0
	for quietUntil := 0.0; v.Context.Err() == nil; {
		for _, robot := range s.fleet() {
			robot.Bus.Run(step)
		}
		now := s.Bus.Now()
		for _, robot := range s.fleet() {
			body := robot.Body
			body.AdvanceTo(now)
			if body.Clearance(step) > 0 {
				continue
			}
			if now >= quietUntil {
				v.Say(fmt.Sprintf("at %.1f s the robot touched %s", now, body.World.Nearest(body.Robot.Footprint, body.Pose(), now)))
			}
			quietUntil = now + sameContact
			body.PushClear()
		}
	}
}
