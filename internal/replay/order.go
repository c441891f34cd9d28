package replay

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"time"

	"modnav/msgs"
	"modnav/pkg/ros/bag"
)

// lateness is how long after it was sent a busy recorder may have heard a message, and still have it put right.
const lateness = time.Second

type queued struct {
	bag.Message
	stage int // orders messages of one time
}

// asSent puts a live recording into the order in which the nodes sent their messages. A recorder keeps the order
// within a topic, but not between topics.
func (p *plan) asSent(heard iter.Seq2[bag.Message, error]) iter.Seq2[bag.Message, error] {
	return func(yield func(bag.Message, error) bool) {
		var queue []queued
		var rewound time.Duration // from the nodes' clock to the log's
		held := 0
		for m, err := range heard {
			if err != nil {
				yield(m, err)
				return
			}
			next := queued{Message: bag.Message{Topic: m.Topic, Time: m.Time, Data: bytes.Clone(m.Data)}}
			if f := p.feeds[m.Topic]; f.codec.Decode(m.Data, f.message) == nil { // the player counts the others
				if jump, ok := f.message.(*msgs.Duration); ok {
					rewound -= min(0, stampOf(msgs.Time(*jump)))
				}
				sent, stage := sending(f.message)
				if late := time.Duration(m.Time) - sent - rewound; stage > 0 && late.Abs() < lateness {
					next.Time, next.stage = m.Time-int64(max(0, late)), stage
				}
			}
			at, _ := slices.BinarySearchFunc(queue, next, func(a, b queued) int {
				return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.stage, b.stage), -1)
			})
			queue, held = slices.Insert(queue, at, next), held+len(next.Data)
			for len(queue) > 0 && (queue[0].Time < m.Time-int64(lateness) || len(queue) > maxInstant || held > maxInstantBytes) {
				if !yield(queue[0].Message, nil) {
					return
				}
				queue, held = queue[1:], held-len(queue[0].Data)
			}
		}
		for _, m := range queue {
			if !yield(m.Message, nil) {
				return
			}
		}
	}
}

// sending says when a node sent a message. Its stage is 0 if the stamp does not tell, as a route's
// does not: that is when its search began.
func sending(message any) (sent time.Duration, stage int) {
	switch m := message.(type) {
	case *msgs.Goal:
		return stampOf(m.Header.Stamp), 1
	case *msgs.Surroundings:
		return stampOf(m.Header.Stamp), 2
	case *msgs.Directions:
		return stampOf(m.Header.Stamp), 3
	case *msgs.Avoidance:
		return stampOf(m.Header.Stamp), 4
	case *msgs.Decision:
		return stampOf(m.Header.Stamp), 5
	case *msgs.SensedCells:
		return stampOf(m.Header.Stamp), 6
	default:
		return 0, 0
	}
}
