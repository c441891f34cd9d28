// Package bag reads the recordings that ROS makes, and writes MCAP.
//
// It reads rosbag2 folders (MCAP or SQLite; split; compressed by file, chunk or message; with or without
// metadata.yaml), their files on their own, ROS 1 bags (plain, bz2, lz4) and CARMEN logs (plain, gzip). It relies on no
// index, so a bag that was cut short or is damaged gives what can be read, and says what could not.
// It never changes a bag, and holds in memory only the blocks of about a megabyte that span the present moment.
package bag

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"modnav/msgs"
	"modnav/pkg/ros/wire"
)

// Limits far above real use.
const (
	maxRecord   = 256 << 20 // bytes in a message or a chunk, once unpacked
	maxHeld     = 1 << 30   // bytes of messages that wait for their turn
	maxTopics   = 1 << 16   // in one file
	maxSwelling = 1000      // times its size, beyond maxRecord, that a compressed file may unpack to
	maxDamages  = 10        // places that are described
)

// blockSize is how many bytes are read together, where the format has no chunks of its own.
const blockSize = 1 << 20

// Bag is an open recording.
type Bag struct {
	Format     string
	Files      []string // all that it is made of
	Topics     []*Topic // those with messages, by name
	Start, End int64    // when the first and the last message were logged, in nanoseconds
	// Damage says in a sentence each what could not be read.
	Damage []string
	// Notes says what is odd about it, but lost nothing.
	Notes []string
	// Metadata holds MCAP's metadata records, by name.
	Metadata map[string]map[string]string

	topics  map[Topic]*Topic // keyed with a count of zero
	blocks  []block
	closers []func() error
	unpacker

	ownStamps, steadyStamps []float64 // of a log's scans: as written, and as given out
}

// Topic is a stream of messages of one type.
type Topic struct {
	Name  string // with a leading slash
	Type  string // in the form of ROS 2, whatever the bag
	Count int

	encoding   string // cdr, ros1, or one that cannot be decoded
	definition string // for CDR, the .msg text if the bag has it; for ROS 1, the md5sum
}

// A block is a run of messages that are read together.
type block struct {
	file  *file
	start int64
	// channels has a bit for each channel in the block, modulo 64, so that blocks of no interest need not be read.
	channels uint64
	read     func(emit emitter) error
	// damaged means that read is known to fail, after it has given what it can.
	damaged bool
}

// An emitter is lent each message of a block.
type emitter func(channel uint32, time int64, data []byte)

// A file is one part of a bag.
type file struct {
	*Bag
	name     string
	channels map[uint32]*Topic
	counts   map[uint32]int
	latest   int64
}

// Open reads a bag through once, to count its messages. The path is a folder, its metadata.yaml, or a file.
func Open(path string) (*Bag, error) {
	b := &Bag{Start: math.MaxInt64, Metadata: map[string]map[string]string{}, topics: map[Topic]*Topic{}}
	if err := b.addParts(path); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	for topic := range maps.Values(b.topics) {
		if topic.Count > 0 {
			b.Topics = append(b.Topics, topic)
		}
	}
	slices.SortFunc(b.Topics, func(x, y *Topic) int {
		return cmp.Or(cmp.Compare(x.Name, y.Name), cmp.Compare(x.Type, y.Type), cmp.Compare(x.definition, y.definition))
	})
	if len(b.Topics) == 0 && len(b.Damage) > 0 {
		return nil, errors.Join(fmt.Errorf("no message can be read: %s", b.Damage[0]), b.Close())
	}
	b.Start = min(b.Start, b.End)
	return b, nil
}

// Close releases the bag's files.
func (b *Bag) Close() (err error) {
	for _, release := range slices.Backward(b.closers) {
		err = errors.Join(err, release())
	}
	return err
}

// Duration is the time from the first message to the last, in seconds.
func (b *Bag) Duration() float64 { return float64(b.End-b.Start) / 1e9 }

func (b *Bag) complain(format string, args ...any) {
	switch {
	case len(b.Damage) < maxDamages:
		b.Damage = append(b.Damage, fmt.Sprintf(format, args...))
	case len(b.Damage) == maxDamages:
		b.Damage = append(b.Damage, "there is more damage besides")
	}
}

// fault notes damage at a place in the file, such as "byte 4096".
func (f *file) fault(place string, cause error) {
	when := "before any message"
	if len(f.counts) > 0 {
		when = fmt.Sprintf("%.1f s into the bag", float64(f.latest-f.Start)/1e9)
	}
	f.complain("%s: at %s, %s: %v", f.name, place, when, cause)
}

// declare says what a channel of the file carries.
func (f *file) declare(channel uint32, t Topic) {
	if f.channels[channel] != nil || len(f.channels) >= maxTopics {
		return
	}
	t.Name = AbsoluteName(t.Name)
	if strings.Count(t.Type, "/") == 1 {
		t.Type = strings.Replace(t.Type, "/", "/msg/", 1)
	}
	if t.encoding == "cdr" && !strings.HasPrefix(t.Type, ownPackage) {
		t.definition = "" // the parts of a split bag may word it differently
	}
	if f.topics[t] == nil {
		f.topics[t] = &t
	}
	f.channels[channel] = f.topics[t]
}

// count notes a message, as part of a block.
func (f *file) count(b *block, channel uint32, time int64) {
	if time < 0 || f.counts[channel] == 0 && len(f.counts) >= maxTopics {
		return
	}
	f.counts[channel]++
	b.channels |= 1 << (channel % 64)
	b.start, f.latest = min(b.start, time), time
	f.Start, f.End = min(f.Start, time), max(f.End, time)
}

func (f *file) newBlock() block { return block{file: f, start: math.MaxInt64} }

func (f *file) keep(b block) {
	if b.start < math.MaxInt64 {
		f.blocks = append(f.blocks, b)
	}
}

// survey counts the messages of the block at an offset, and keeps it for Messages.
func (f *file) survey(offset int64, read func(emitter) error) {
	b := f.newBlock()
	err := read(func(channel uint32, time int64, _ []byte) { f.count(&b, channel, time) })
	b.read, b.damaged = read, err != nil
	if b.damaged {
		f.fault(fmt.Sprint("byte ", offset), fmt.Errorf("a block cannot be read to its end (%w)", err))
	}
	f.keep(b)
}

// settle adds up the counts. That is left to the end, where both formats repeat what their channels carry, in
// case the first mention was lost.
func (f *file) settle() {
	orphans := 0
	for channel, count := range f.counts {
		if topic := f.channels[channel]; topic != nil {
			topic.Count += count
		} else {
			orphans += count
		}
	}
	if orphans > 0 {
		f.complain("%s: %d messages belong to no topic", f.name, orphans)
	}
}

// AbsoluteName returns a topic's name as a bag has it.
func AbsoluteName(topic string) string { return "/" + strings.TrimPrefix(topic, "/") }

const ownPackage = "modnav/"

// Holds reports whether the topic's type is the given one of package msgs.
func (t *Topic) Holds(message reflect.Type) bool {
	name := msgs.Name(message)
	return t.Type == name || t.Type == "tf/msg/tfMessage" && name == "tf2_msgs/msg/TFMessage"
}

// Codec returns what decodes the topic's messages into a type that it Holds. modnav's own types are read by the
// definition in the bag, so that a recording stays readable when they change.
func (t *Topic) Codec(message reflect.Type) (*wire.Codec, error) {
	switch {
	case t.encoding == "ros1":
		c, err := wire.For(message, wire.ROS1)
		if err == nil && c.Schema().MD5() != t.definition && t.definition != "*" {
			return nil, fmt.Errorf("%q has another definition of %s than the usual one (md5sum %q)", t.Name, t.Type, t.definition)
		}
		return c, err
	case t.encoding != "cdr":
		return nil, fmt.Errorf("%q is encoded as %q; only CDR and ROS 1 can be read", t.Name, t.encoding)
	case t.definition != "":
		return wire.ForDefinition(message, t.Type, t.definition)
	default:
		return wire.For(message, layout)
	}
}

// layout is that of the standard messages in the bags that we write. It also reads those of Humble.
const layout = wire.Jazzy

// Printable returns text from a bag without the control characters that a terminal would obey.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}
