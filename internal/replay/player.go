package replay

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"time"

	"modnav/internal/record"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bag"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
	"modnav/pkg/ros/tf"
	"modnav/pkg/ros/wire"
)

const (
	playerName = "bag"
	// The clock jumps over a silence longer than maxGap, and back to a time earlier by more than maxLag.
	maxGap = 30 * time.Second
	maxLag = 500 * time.Millisecond
	// An instant of more messages or bytes than these is played in parts.
	maxInstant      = 4096
	maxInstantBytes = 64 << 20
)

// A feed turns a topic of the bag into messages on the bus.
type feed struct {
	topic   *bag.Topic
	channel topics.Channel
	node    string // which made the messages when they were recorded; empty for an input
	codec   *wire.Codec
	message any // the latest that was decoded

	unreadable int
	fault      error // of the first that was unreadable
}

func newFeed(topic *bag.Topic, c topics.Channel) (*feed, error) {
	codec, err := topic.Codec(c.Type)
	return &feed{topic: topic, channel: c, codec: codec, message: reflect.New(c.Type).Interface()}, err
}

func (f *feed) decode(data []byte) bool {
	err := f.codec.Decode(data, f.message)
	if err != nil {
		f.unreadable, f.fault = f.unreadable+1, cmp.Or(f.fault, err)
	}
	return err == nil
}

// A dueMessage is one message of the present instant.
type dueMessage struct {
	*feed
	data []byte
	node string // that of the feed, unless this is the placer's part of /tf
	met  bool   // a node has published its counterpart
}

// A player publishes a bag's messages where a base would: after the timers that the nodes started with.
type player struct {
	*plan
	wires   *inproc.Bus
	node    bus.Node
	tally   *tally
	outlets map[topics.Channel]bus.Outlet
	await   func(seconds float64)
	verdict *Check      // nil unless checking
	exact   *exactCheck // at most one of these two
	live    *liveCheck

	at      time.Duration // in the bag's time
	leap    time.Duration // of the recorded clock, at the start of the instant
	instant []dueMessage
	bytes   []byte
}

func newPlayer(wires *inproc.Bus, p *plan, t *tally) *player {
	n := wires.Node(playerName)
	bus.Subscribe(n, topics.CmdVel, func(*msgs.Twist) {}) // or the driver would miss its base
	return &player{plan: p, wires: wires, node: n, tally: t, outlets: map[topics.Channel]bus.Outlet{}, at: p.Start}
}

func (p *player) check(verdict *Check) {
	p.verdict = verdict
	if p.Live {
		p.live = &liveCheck{verdict: verdict, config: p.Config}
		p.wires.AddFilter(p.live.filter)
	} else {
		p.exact = newExactCheck(p)
		bus.Subscribe(p.node, topics.Map, func(*msgs.OccupancyGrid) {}) // as the recorder did, or the mapper would draw none
		p.wires.AddFilter(p.exact.filter)
	}
}

func (p *player) play(b *bag.Bag, progress func(done, total int)) error {
	const percent = 100
	var logged, shown int64
	messages := b.Messages(func(t *bag.Topic) bool { return p.feeds[t] != nil })
	if p.live != nil {
		messages = p.asSent(messages)
	}
	for m, err := range messages {
		if err != nil {
			return err
		}
		if len(p.instant) > 0 && (m.Time != logged || len(p.instant) == maxInstant || len(p.bytes) > maxInstantBytes) {
			if err := p.playInstant(time.Duration(logged)); err != nil {
				return err
			}
		}
		logged, p.bytes = m.Time, append(p.bytes, m.Data...)
		f := p.feeds[m.Topic]
		p.instant = append(p.instant, dueMessage{feed: f, data: p.bytes[len(p.bytes)-len(m.Data):], node: f.node})
		if done := (m.Time - b.Start) / ((b.End-b.Start)/percent + 1); progress != nil && done != shown {
			progress(int(done), percent)
			shown = done
		}
	}
	if p.exact != nil {
		p.exact.ending = true
	}
	err := p.playInstant(time.Duration(logged))
	if p.live != nil {
		p.live.convict(math.Inf(1))
	}
	return err
}

func (p *player) playInstant(logged time.Duration) error {
	defer func() { p.instant, p.bytes = p.instant[:0], p.bytes[:0] }()
	if p.script == nil {
		p.attribute()
		p.allowForLeap(logged)
	}
	if p.exact != nil {
		p.exact.due = p.node.Steady() + (logged - p.at).Seconds()
	}
	if p.await == nil {
		if err := p.startNodes(p.wires); err != nil {
			return err
		}
		p.await = p.wires.Turn()
		if p.script != nil {
			p.script.open(p)
		}
	}
	if p.script != nil {
		p.script.play(p, logged)
		return nil
	}
	p.advance(logged)
	for i := range p.instant {
		p.playRecorded(&p.instant[i])
	}
	p.deliver()
	return nil
}

// allowForLeap keeps the time that the clock is about to leap over from also being played.
func (p *player) allowForLeap(logged time.Duration) {
	p.leap = 0
	if len(p.instant) == 0 {
		return
	}
	if c := &p.instant[0]; c.channel == record.TimeJump.Channel() && c.decode(c.data) {
		p.leap = max(0, min(jumpIn(c), (logged-p.at).Truncate(time.Millisecond)))
		p.at += p.leap
	}
}

func jumpIn(c *dueMessage) time.Duration {
	return stampOf(msgs.Time(*c.message.(*msgs.Duration))).Round(time.Millisecond)
}

// attribute finds the placer's messages among those on /tf.
func (p *player) attribute() {
	for i := range p.instant {
		if c := &p.instant[i]; p.placer() != "" && c.channel == topics.TF.Channel() && c.decode(c.data) {
			if slices.ContainsFunc(c.message.(*msgs.TFMessage).Transforms, p.placesOdometry) {
				c.node = p.placer()
			}
		}
	}
}

func (p *plan) placesOdometry(t msgs.TransformStamped) bool {
	return tf.Frame(t.ChildFrameID) == p.Config.OdomFrame
}

// playRecorded keeps the recorded order: inputs go out together until a node's answer stands between them.
func (p *player) playRecorded(c *dueMessage) {
	switch {
	case c.node != "" && p.exact != nil:
		p.exact.expect(c)
	case c.node != "" && p.live == nil:
		p.deliver()
	case !c.decode(c.data):
	case c.channel == record.TimeJump.Channel():
		p.jump(min(jumpIn(c), p.leap))
	case p.live != nil:
		p.live.recorded(c.message)
		p.publish(c.channel, c.message)
		p.deliver()
	default:
		p.publish(c.channel, c.message)
	}
}

func (p *player) publish(c topics.Channel, message any) {
	if p.outlets[c] == nil {
		p.outlets[c] = p.node.Advertise(c)
	}
	p.outlets[c].Send(message)
}

func (p *player) deliver() { p.await(0) }

// advance lets time pass, up to a time of the bag.
func (p *player) advance(to time.Duration) {
	step := to - p.at
	if step > maxGap || step < -maxLag {
		jump := step.Truncate(time.Millisecond)
		p.jump(jump)
		p.at, step = p.at+jump, step-jump
	}
	if step > 0 {
		p.at = to
		p.await(step.Seconds())
	}
}

func (p *player) jump(by time.Duration) {
	p.deliver()
	p.wires.Jump(by.Seconds())
	p.deliver()
}
