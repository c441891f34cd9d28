package live

import (
	"sync"
	"sync/atomic"
	"time"

	"modnav/msgs"
	"modnav/msgs/topics"
)

const (
	// A simulator's steps are far shorter than this, even when several messages were lost.
	simulatedLeap = 2 * time.Second
	// The system's clock is slewed by less than this; more is a step, as when a computer first finds a time server.
	systemLeap = 250 * time.Millisecond
	// How often the log is told that /clock is awaited.
	clockReminder = 5 * time.Second
)

// A timeSource gives its time, and the number of jumps that it has made.
type timeSource interface {
	read() (now time.Duration, jumps uint64)
}

// clock holds the three clocks of a process.
type clock struct {
	start     time.Time
	system    systemClock
	simulated simulatedClock
}

func newClock() *clock {
	c := &clock{start: time.Now()}
	c.system.sample = func() (wall, steady time.Duration) {
		now := time.Now()
		return time.Duration(now.UnixNano()), now.Sub(c.start)
	}
	return c
}

func (c *clock) steady() time.Duration { return time.Since(c.start) }

type systemClock struct {
	sample func() (wall, steady time.Duration)
	mutex  sync.Mutex
	offset time.Duration // from the steady clock
	jumps  uint64
}

func (c *systemClock) read() (time.Duration, uint64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	wall, steady := c.sample()
	if (wall - steady - c.offset).Abs() > systemLeap {
		c.jumps++
	}
	c.offset = wall - steady
	return wall, c.jumps
}

type simulatedClock struct {
	subscribe sync.Once
	heard     atomic.Bool
	mutex     sync.Mutex
	now       time.Duration
	jumps     uint64
	followers []*Node
}

func (c *simulatedClock) read() (time.Duration, uint64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.now, c.jumps
}

// set wakes only the nodes that have something to do: /clock may come a thousand times a second.
func (c *simulatedClock) set(stamp msgs.Time) {
	now := time.Duration(stamp.Sec)*time.Second + time.Duration(stamp.Nanosec)
	c.heard.Store(true)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	jumped := now < c.now || now > c.now+simulatedLeap
	if jumped {
		c.jumps++
	}
	c.now = now
	for _, n := range c.followers {
		if jumped || now >= time.Duration(n.simulatedDue.Load()) {
			n.rouse()
		}
	}
}

func (c *simulatedClock) follow(n *Node) {
	c.mutex.Lock()
	c.followers = append(c.followers, n)
	c.mutex.Unlock()
	c.subscribe.Do(func() {
		n.tap(topics.Clock.Channel(), false, func(p *envelope) { c.set(p.message.(*msgs.Clock).Clock) }).count(1)
		n.EverySteady(clockReminder.Seconds(), func() {
			if n.simulated && !c.heard.Load() {
				n.log.Warn("use_sim_time is true, but nothing has arrived on /clock; on a real robot, set it to false")
			}
		})
	})
}

// chooseClock acts on use_sim_time. A change of clock is a jump.
func (n *Node) chooseClock() error {
	var chosen timeSource = &n.bus.clock.system
	if n.simulated {
		chosen = &n.bus.clock.simulated
	}
	if chosen == n.clock {
		return nil
	}
	if n.simulated {
		n.bus.clock.simulated.follow(n)
	}
	_, n.jumps = chosen.read()
	if n.clock != nil {
		n.jumps--
	}
	n.clock = chosen
	return nil
}

// Now is the system's time, or with use_sim_time the last on /clock, which is zero until the first.
func (n *Node) Now() float64 {
	now, _ := n.clock.read()
	return (now - n.waited).Seconds()
}

// Steady is the time since the bus was made.
func (n *Node) Steady() float64 { return n.bus.clock.steady().Seconds() }

func (n *Node) noticeJump() {
	if _, jumps := n.clock.read(); jumps != n.jumps {
		n.leap()
	}
}

func (n *Node) leap() {
	now, jumps := n.clock.read()
	n.jumps = jumps
	n.catchUp()
	for _, t := range n.timers {
		if !t.steady {
			t.schedule(now)
		}
	}
	for _, reset := range n.onJump {
		reset()
	}
}
