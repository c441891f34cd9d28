package replay

import (
	"math"

	"modnav/internal/record"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
)

// An exactCheck holds each message of the nodes against the one recorded at the same instant, and sends the recorded
// one on in its place. So every node has its recorded inputs, and a change shows only in the node that made it.
type exactCheck struct {
	player *player
	judged map[topics.Channel]bool
	due    float64 // the player's instant, by the steady clock
	// ending means that the instant is the last, of which a recording holds only a part.
	ending bool
}

func newExactCheck(p *player) *exactCheck {
	e := &exactCheck{player: p, judged: map[topics.Channel]bool{topics.TF.Channel(): true}}
	for _, stream := range record.Streams(p.Config.Sources) {
		e.judged[stream.Channel] = e.judged[stream.Channel] || stream.Node != ""
	}
	return e
}

func (e *exactCheck) filter(from string, c topics.Channel, message any) bool {
	const nanosecond = 1e-9
	if from == playerName || !e.judged[c] {
		return true
	}
	p := e.player
	now := math.Abs(p.node.Steady()-e.due) < nanosecond/2
	for i := range p.instant {
		recorded := &p.instant[i]
		if !now || recorded.met || recorded.node == "" || recorded.channel != c {
			continue
		}
		recorded.met = true
		if recorded.decode(recorded.data) {
			found := compare(recorded.message, message, exactly)
			p.verdict.judge(from, c.Name, found)
			if found != nil {
				bus.CopyAny(message, recorded.message)
			}
		}
		return true
	}
	if !now || !e.ending {
		p.verdict.judge(from, c.Name, unrecorded)
	}
	return false
}

// expect runs the nodes until they have published a recorded message, and stands in for one that fails to.
func (e *exactCheck) expect(c *dueMessage) {
	p := e.player
	p.deliver()
	if !c.met {
		p.wires.Run(0) // it may be due to a timer that comes after the inputs
	}
	if !c.met && c.decode(c.data) {
		c.met = true
		p.verdict.judge(c.node, c.channel.Name, unpublished)
		p.publish(c.channel, c.message)
		p.deliver()
	}
}
