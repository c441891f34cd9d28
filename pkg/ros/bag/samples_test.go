package bag

import (
	"bytes"
	"database/sql"
	"encoding/binary"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/foxglove/mcap/go/mcap"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"modnav/msgs"
	"modnav/pkg/ros/wire"
)

// Every sample bag holds scans on /scan, ten a second, each with its number in its first range.
const (
	sampleScans = 60
	perChunk    = 10
	sampleStart = 1_700_000_000e9
)

var scanType = reflect.TypeFor[msgs.LaserScan]()

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func timeOf(number int) int64 { return sampleStart + int64(number)*1e8 }

func scanOf(number int, d wire.Distro) []byte {
	scan := msgs.LaserScan{Header: msgs.Header{FrameID: "laser"}, Ranges: make([]float32, 50)}
	for i := range scan.Ranges {
		scan.Ranges[i] = float32(number + i*i%7)
	}
	return must(wire.For(scanType, d)).Append(nil, &scan)
}

func sequence(from, to int) (numbers []int) {
	for i := from; i < to; i++ {
		numbers = append(numbers, i)
	}
	return numbers
}

var whole = sequence(0, sampleScans)

func asIs(data []byte) []byte { return data }

var compressor = must(zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest)))

func zstdOf(data []byte) []byte { return compressor.EncodeAll(data, nil) }

func lz4Of(data []byte) []byte {
	var packed bytes.Buffer
	w := lz4.NewWriter(&packed)
	check(w.Apply(lz4.BlockSizeOption(lz4.Block64Kb)))
	must(w.Write(data))
	check(w.Close())
	return packed.Bytes()
}

func mcapOf(numbers []int, options mcap.WriterOptions, pack func([]byte) []byte) []byte {
	var out bytes.Buffer
	options.IncludeCRC, options.ChunkSize = true, int64(perChunk*len(scanOf(0, wire.Jazzy)))
	w := must(mcap.NewWriter(&out, &options))
	check(w.WriteHeader(&mcap.Header{Profile: "ros2"}))
	check(w.WriteSchema(&mcap.Schema{ID: 1, Name: msgs.Name(scanType), Encoding: "ros2msg"}))
	check(w.WriteChannel(&mcap.Channel{ID: 1, SchemaID: 1, Topic: "/scan", MessageEncoding: "cdr"}))
	for _, n := range numbers {
		check(w.WriteMessage(&mcap.Message{ChannelID: 1, LogTime: uint64(timeOf(n)), Data: pack(scanOf(n, wire.Jazzy))}))
	}
	check(w.Close())
	return out.Bytes()
}

var chunked = mcap.WriterOptions{Chunked: true}

func sqliteOf(t testing.TB, numbers []int, pack func([]byte) []byte) []byte {
	path := filepath.Join(t.TempDir(), "sample.db3")
	check(fillSQLite(path, "OFF", numbers, pack).Close())
	return must(os.ReadFile(path))
}

func fillSQLite(path, journal string, numbers []int, pack func([]byte) []byte) *sql.DB {
	db := must(sql.Open("sqlite", path+"?_pragma=synchronous(0)&_pragma=page_size(1024)&_pragma=journal_mode("+journal+")"))
	must(db.Exec(`CREATE TABLE topics(id INTEGER PRIMARY KEY, name TEXT, type TEXT, serialization_format TEXT);
		CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER, timestamp INTEGER, data BLOB);
		INSERT INTO topics VALUES (1, '/scan', 'sensor_msgs/msg/LaserScan', 'cdr')`))
	for _, n := range numbers {
		must(db.Exec(`INSERT INTO messages(topic_id, timestamp, data) VALUES (1, ?, ?)`, timeOf(n), pack(scanOf(n, wire.Humble))))
	}
	return db
}

func prefixed(data []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(nil, uint32(len(data))), data...)
}

func fieldsOf(fields ...string) (all []byte) {
	for _, field := range fields {
		all = append(all, prefixed([]byte(field))...)
	}
	return all
}

func ros1Record(data []byte, fields ...string) []byte {
	return append(prefixed(fieldsOf(fields...)), prefixed(data)...)
}

func eightBytes(n uint64) string { return string(binary.LittleEndian.AppendUint64(nil, n)) }

func ros1Of(numbers []int, compression string, pack func([]byte) []byte) []byte {
	const conn = "conn=\x00\x00\x00\x00"
	md5 := must(wire.For(scanType, wire.ROS1)).Schema().MD5()
	connection := ros1Record(fieldsOf("type=sensor_msgs/LaserScan", "md5sum="+md5), "op=\x07", conn, "topic=scan")
	var chunks []byte
	records := connection
	for part := range slices.Chunk(numbers, perChunk) {
		for _, n := range part {
			time := eightBytes(uint64(timeOf(n)/1e9 | timeOf(n)%1e9<<32))
			records = slices.Concat(records, ros1Record(scanOf(n, wire.ROS1), "op=\x02", conn, "time="+time))
		}
		chunks, records = append(chunks, ros1Record(pack(records), "op=\x05", "compression="+compression, "size="+eightBytes(uint64(len(records)))[:4])...), nil
	}
	header := func(index int) []byte { return ros1Record(nil, "op=\x03", "index_pos="+eightBytes(uint64(index))) }
	return slices.Concat(ros1Magic, header(len(ros1Magic)+len(header(0))+len(chunks)), chunks, connection)
}

// samples returns a bag of each form that is one file, by its name.
func samples(t testing.TB) map[string][]byte {
	return map[string][]byte{
		"unchunked.mcap":  mcapOf(whole, mcap.WriterOptions{}, asIs),
		"chunked.mcap":    mcapOf(whole, chunked, asIs),
		"zstd.mcap":       mcapOf(whole, mcap.WriterOptions{Chunked: true, Compression: mcap.CompressionZSTD}, asIs),
		"lz4.mcap":        mcapOf(whole, mcap.WriterOptions{Chunked: true, Compression: mcap.CompressionLZ4}, asIs),
		"by-message.mcap": mcapOf(whole, chunked, zstdOf),
		"plain.db3":       sqliteOf(t, whole, asIs),
		"by-message.db3":  sqliteOf(t, whole, zstdOf),
		"plain.bag":       ros1Of(whole, "none", asIs),
		"lz4.bag":         ros1Of(whole, "lz4", lz4Of),
	}
}

// save writes files into a new folder, and returns it.
func save(t testing.TB, files map[string][]byte) string {
	folder := t.TempDir()
	for name, data := range files {
		check(os.WriteFile(filepath.Join(folder, name), data, 0o666))
	}
	return folder
}

func saveOne(t testing.TB, name string, data []byte) string {
	return filepath.Join(save(t, map[string][]byte{name: data}), name)
}

// read returns the numbers of the scans that can be decoded, and the bag's damage.
func read(path string) (numbers []int, damage []string, err error) {
	b, err := Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer b.Close()
	var scan msgs.LaserScan
	for m, err := range b.Messages(func(t *Topic) bool { return t.Holds(scanType) }) {
		if err != nil {
			return nil, nil, err
		}
		if codec, err := m.Topic.Codec(scanType); err == nil && codec.Decode(m.Data, &scan) == nil && len(scan.Ranges) > 0 {
			numbers = append(numbers, int(scan.Ranges[0]))
		}
	}
	return numbers, b.Damage, nil
}
