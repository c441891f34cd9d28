package bag

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"reflect"

	"github.com/foxglove/mcap/go/mcap"
	"github.com/klauspost/compress/zstd"

	"modnav/msgs/topics"
	"modnav/pkg/ros/wire"
)

// Writer writes an MCAP file of the ROS 2 profile, with schemas, checksums and an index. After an error it
// writes nothing more, and Err and Close return that error.
type Writer struct {
	mcap     *mcap.Writer
	options  *mcap.WriterOptions
	schemas  map[reflect.Type]uint16
	channels uint16
	start    uint64
	// The library ends a chunk only on a message that fills it, so the latest is held back for Flush.
	held    mcap.Message
	holding bool
	err     error
}

// NewWriter starts a file, with one named record of metadata.
func NewWriter(out io.Writer, name string, metadata map[string]string) (*Writer, error) {
	compressor, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(blockSize))
	if err != nil {
		return nil, err
	}
	w := &Writer{schemas: map[reflect.Type]uint16{}, start: math.MaxUint64, options: &mcap.WriterOptions{
		Chunked: true, IncludeCRC: true, Compressor: mcap.NewCustomCompressor(mcap.CompressionZSTD, compressor),
	}}
	if w.mcap, err = mcap.NewWriter(out, w.options); err != nil {
		return nil, err
	}
	return w, cmp.Or(
		w.mcap.WriteHeader(&mcap.Header{Profile: "ros2", Library: "modnav"}),
		w.mcap.WriteMetadata(&mcap.Metadata{Name: name, Metadata: metadata}),
	)
}

// Topic returns a function that writes a topic's messages, with times in nanoseconds. The topic enters the file
// with its first message.
func (w *Writer) Topic(c topics.Channel) func(time int64, message any) {
	codec, err := wire.For(c.Type, layout)
	w.err = cmp.Or(w.err, err)
	var channel uint16
	return func(time int64, message any) {
		w.release(blockSize)
		if w.err != nil {
			return
		}
		if channel == 0 {
			channel = w.declare(c, codec.Schema())
		}
		at := uint64(max(0, time))
		w.held = mcap.Message{ChannelID: channel, LogTime: at, PublishTime: at, Data: codec.Append(w.held.Data[:0], message)}
		w.holding, w.start = true, min(w.start, at)
	}
}

func (w *Writer) declare(c topics.Channel, schema *wire.Schema) uint16 {
	if w.schemas[c.Type] == 0 {
		w.schemas[c.Type] = uint16(len(w.schemas) + 1)
		w.err = w.mcap.WriteSchema(&mcap.Schema{ID: w.schemas[c.Type], Name: schema.Name, Encoding: "ros2msg", Data: []byte(schema.Definition())})
	}
	w.channels++
	w.err = cmp.Or(w.err, w.mcap.WriteChannel(&mcap.Channel{
		ID: w.channels, SchemaID: w.schemas[c.Type], Topic: AbsoluteName(c.Name), MessageEncoding: "cdr",
		Metadata: map[string]string{"offered_qos_profiles": offeredQoS(c.QoS)},
	}))
	return w.channels
}

// offeredQoS is what ros2 bag play will offer: always reliable, which suits every subscriber. The policies are
// numbers, as Humble has them and later distributions still read them.
func offeredQoS(qos topics.QoS) string {
	const forever = "{sec: 9223372036, nsec: 854775807}"
	durability := 2
	if qos.Latched {
		durability = 1
	}
	return fmt.Sprintf("- {history: 1, depth: %d, reliability: 1, durability: %d, deadline: %[3]s, lifespan: %[3]s, "+
		"liveliness: 1, liveliness_lease_duration: %[3]s, avoid_ros_namespace_conventions: false}", max(1, qos.Depth), durability, forever)
}

func (w *Writer) release(chunkSize int64) {
	if w.holding && w.err == nil {
		w.options.ChunkSize = chunkSize
		w.holding, w.err = false, w.mcap.WriteMessage(&w.held)
	}
}

// Flush hands every message so far to the file, which can then be read even if it is never closed.
func (w *Writer) Flush() { w.release(0) }

// Err returns the error that stopped the writing, if any has.
func (w *Writer) Err() error { return w.err }

// Close writes the index. It does not close the underlying file.
func (w *Writer) Close() error {
	w.Flush()
	if w.err != nil {
		return w.err
	}
	// The library takes a start at time zero, as in a simulation, for no start yet.
	w.mcap.Statistics.MessageStartTime = min(w.start, w.mcap.Statistics.MessageEndTime)
	return w.mcap.Close()
}
