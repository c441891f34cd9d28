package obstacle

import (
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/control/behavior"
	"modnav/pkg/learning"
	"modnav/pkg/mnn"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
)

// A WeightSaver stores what has been learned. It is called off the node's goroutine.
type WeightSaver func(*mnn.Weights) error

// onlineLearner learns from the mistakes of each goal while the next is driven, and changes the network only between goals. So no
// tick waits for training, and a run in virtual time is still the same every time.
type onlineLearner struct {
	*obstacle
	node    bus.Node
	robot   *robot.Robot
	network *behavior.Network
	learner *learning.Learner
	keep    WeightSaver
	lessons bus.Publisher[msgs.String]

	experience learning.Experience
	goal       uint32
	driver     msgs.DriverStatus
	reviews    chan review // nil unless one is under way
}

type review struct {
	lesson *learning.Lesson
	unkept error
}

func (p *onlineLearner) start() {
	p.lessons = bus.Advertise(p.node, topics.Lesson)
	bus.Subscribe(p.node, topics.Decision, p.onDecision)
	bus.Subscribe(p.node, topics.DriverStatus, func(m *msgs.DriverStatus) {
		p.experience.Blame(m.Guarded > p.driver.Guarded, m.Fatal && !p.driver.Fatal)
		p.driver.Guarded, p.driver.Fatal = m.Guarded, m.Fatal
	})
	bus.Subscribe(p.node, topics.MissionStatus, func(m *msgs.MissionStatus) {
		if m.GoalID != p.goal || m.State != msgs.MissionActive {
			p.goal = m.GoalID
			p.endGoal()
		}
	})
	p.node.OnTimeJump(p.experience.Clear)
	p.node.OnShutdown(func() {
		p.endGoal()
		p.collect()
	})
}

func (p *onlineLearner) onDecision(d *msgs.Decision) {
	if winner, found := p.directions.Winner(d); found && d.Tick == p.surroundings.Tick {
		scene := p.directions.Scene(p.robot, &p.surroundings)
		p.experience.Note(&scene, winner, learning.Moment{Time: d.Header.Stamp.Seconds(), Clearance: d.Clearance, Checked: learning.Checked(d.LimitCode)})
	}
}

func (p *onlineLearner) endGoal() {
	if p.experience.Empty() {
		return
	}
	p.collect()
	experience, reviews := p.experience, make(chan review, 1)
	p.experience, p.reviews = learning.Experience{}, reviews
	go func() {
		r := review{lesson: p.learner.Review(experience.Cases())}
		if r.lesson != nil && r.lesson.Weights != nil {
			r.unkept = p.keep(r.lesson.Weights)
		}
		reviews <- r
	}()
}

// collect takes up the last review's lesson.
func (p *onlineLearner) collect() {
	if p.reviews == nil {
		return
	}
	r := <-p.reviews
	p.reviews = nil
	if r.lesson == nil {
		return
	}
	text := r.lesson.String()
	if r.lesson.Weights != nil {
		p.network.Pricer = r.lesson.Weights.Pricer()
	}
	if r.unkept != nil {
		text += " until the robot is switched off: " + r.unkept.Error()
	}
	p.node.Log().Info(text)
	p.lessons.Publish(&msgs.String{Data: text})
}
