package bag

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"slices"
)

// Message is one message of a bag. Its data is lent until the next is asked for.
type Message struct {
	Topic *Topic
	Time  int64 // when it was logged, in nanoseconds
	Data  []byte
}

// A batch is the wanted messages of one block, in order of time.
type batch struct {
	block    int
	messages []Message
	next     int
	data     []byte
}

// Messages gives the messages of the wanted topics in order of time, and those of one time in the order in which
// they were written. Damage that Open did not find is added to Damage. An error ends the sequence.
func (b *Bag) Messages(wanted func(*Topic) bool) iter.Seq2[Message, error] {
	return func(yield func(Message, error) bool) {
		waiting := make([]int, len(b.blocks))
		for i := range waiting {
			waiting[i] = i
		}
		slices.SortStableFunc(waiting, func(x, y int) int { return cmp.Compare(b.blocks[x].start, b.blocks[y].start) })
		var open, spare []*batch // open is in order of its next message
		held := 0
		place := func(x *batch) {
			if x.next == len(x.messages) {
				spare, held = append(spare, x), held-x.size()
				return
			}
			at, _ := slices.BinarySearchFunc(open, x, func(x, y *batch) int {
				return cmp.Or(cmp.Compare(x.head().Time, y.head().Time), cmp.Compare(x.block, y.block))
			})
			open = slices.Insert(open, at, x)
		}
		for len(open)+len(waiting) > 0 {
			if len(waiting) == 0 || len(open) > 0 && open[0].head().Time < b.blocks[waiting[0]].start {
				x := open[0]
				if !yield(b.unpackMessage(x.head()), nil) {
					return
				}
				x.next++
				open = slices.Delete(open, 0, 1)
				place(x)
				continue
			}
			x := &batch{}
			if last := len(spare) - 1; last >= 0 {
				x, spare = spare[last], spare[:last]
			}
			b.load(x, waiting[0], wanted)
			waiting, held = waiting[1:], held+x.size()
			if held > maxHeld {
				yield(Message{}, fmt.Errorf("%s is so far out of order that over %d MiB would have to be held; sort it with ros2 bag convert", b.blocks[x.block].file.name, maxHeld>>20))
				return
			}
			place(x)
		}
	}
}

func (x *batch) head() Message { return x.messages[x.next] }

func (x *batch) size() int { return len(x.data) + rowOverhead*len(x.messages) }

func (b *Bag) load(x *batch, index int, wanted func(*Topic) bool) {
	block := &b.blocks[index]
	*x = batch{block: index, messages: x.messages[:0], data: x.data[:0]}
	if !block.mayHold(wanted) {
		return
	}
	err := block.read(func(channel uint32, time int64, data []byte) {
		if topic := block.file.channels[channel]; topic != nil && time >= 0 && wanted(topic) {
			x.data = append(x.data, data...)
			x.messages = append(x.messages, Message{Topic: topic, Time: time, Data: x.data[len(x.data)-len(data):]})
		}
	})
	if err != nil && !block.damaged {
		block.damaged = true
		b.complain("%s: %.1f s into the bag: a block cannot be read to its end (%v)", block.file.name, float64(block.start-b.Start)/1e9, err)
	}
	slices.SortStableFunc(x.messages, func(m, n Message) int { return cmp.Compare(m.Time, n.Time) })
}

func (b *block) mayHold(wanted func(*Topic) bool) bool {
	for channel, topic := range b.file.channels {
		if b.channels&(1<<(channel%64)) != 0 && wanted(topic) {
			return true
		}
	}
	return false
}

// unpackMessage undoes rosbag2's compression by message, which cannot be taken for CDR. A message that will not
// unpack is left as it is, to be refused by its codec like any other that is damaged.
func (b *Bag) unpackMessage(m Message) Message {
	if m.Topic.encoding == "cdr" && bytes.HasPrefix(m.Data, zstdMagic) {
		if plain, err := b.unpack("zstd", bytes.NewReader(m.Data)); err == nil {
			m.Data = plain
		}
	}
	return m
}
