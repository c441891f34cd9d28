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

// A Keeper stores what has been learned. It is called off the node's goroutine.
type Keeper func(*mnn.Weights) error

// pupil learns from the mistakes of each goal while the next is driven, and changes the network only between goals. So no
// tick waits for training, and a run in virtual time is still the same every time.
type pupil struct {
	*obstacle
	node    bus.Node
	robot   *robot.Robot
	network *behavior.Network
	learner *learning.Learner
	keep    Keeper
	lessons bus.Publisher[msgs.String]

	diary   learning.Diary
	goal    uint32
	driver  msgs.DriverStatus
	reviews chan review // nil unless one is under way
}

type review struct {
	lesson *learning.Lesson
	unkept error
}

func (p *pupil) start() {
	p.lessons = bus.Advertise(p.node, topics.Lesson)
	bus.Subscribe(p.node, topics.Decision, p.onDecision)
	bus.Subscribe(p.node, topics.DriverStatus, func(m *msgs.DriverStatus) {
		p.diary.Blame(m.Guarded > p.driver.Guarded, m.Fatal && !p.driver.Fatal)
		p.driver.Guarded, p.driver.Fatal = m.Guarded, m.Fatal
	})
	bus.Subscribe(p.node, topics.MissionStatus, func(m *msgs.MissionStatus) {
		if m.GoalID != p.goal || m.State != msgs.MissionActive {
			p.goal = m.GoalID
			p.endGoal()
		}
	})
	p.node.OnTimeJump(p.diary.Clear)
	p.node.OnShutdown(func() {
		p.endGoal()
		p.collect()
	})
}

func (p *pupil) onDecision(d *msgs.Decision) {
	if winner, found := p.directions.Winner(d); found && d.Tick == p.surroundings.Tick {
		scene := p.directions.Scene(p.robot, &p.surroundings)
		p.diary.Note(&scene, winner, learning.Moment{Time: d.Header.Stamp.Seconds(), Clearance: d.Clearance, Checked: learning.Checked(d.LimitCode)})
	}
}

func (p *pupil) endGoal() {
	if p.diary.Empty() {
		return
	}
	p.collect()
	diary, reviews := p.diary, make(chan review, 1)
	p.diary, p.reviews = learning.Diary{}, reviews
	go func() {
		r := review{lesson: p.learner.Review(diary.Cases())}
		if r.lesson != nil && r.lesson.Weights != nil {
			r.unkept = p.keep(r.lesson.Weights)
		}
		reviews <- r
	}()
}

// collect takes up the last review's lesson.
func (p *pupil) collect() {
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
