package bag

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// The kinds of record in a ROS 1 bag. The indexes are not needed.
const (
	ros1Message    = 0x02
	ros1BagHeader  = 0x03
	ros1Index      = 0x04
	ros1Chunk      = 0x05
	ros1ChunkInfo  = 0x06
	ros1Connection = 0x07
)

const maxROS1Header = 1 << 20

var errROS1Record = errors.New("a record is damaged")

// ros1Fields is a list of name=value, each with its length in front.
type ros1Fields []byte

// cutPrefixed splits off the bytes that a leading length counts.
func cutPrefixed(data []byte) (first, rest []byte, ok bool) {
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return nil, nil, false
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], true
}

func (f ros1Fields) bytes(name string) []byte {
	for field, rest, ok := cutPrefixed(f); ok; field, rest, ok = cutPrefixed(rest) {
		if key, value, _ := bytes.Cut(field, []byte("=")); string(key) == name {
			return value
		}
	}
	return nil
}

func (f ros1Fields) text(name string) string { return string(f.bytes(name)) }

func (f ros1Fields) number(name string) uint64 {
	var raw [8]byte
	copy(raw[:], f.bytes(name))
	return binary.LittleEndian.Uint64(raw[:])
}

func (f *file) surveyROS1(source *io.SectionReader) error {
	var index int64 // where the bag's header says that its index starts; 0 if it was never closed
	at := int64(len(ros1Magic))
	for at < source.Size() {
		header, start, size, err := readROS1Header(source, at)
		if err != nil {
			f.fault(fmt.Sprint("byte ", at), err)
			return nil
		}
		op := header.number("op")
		// The chunk that a killed recorder was writing has no length yet.
		cut := size > source.Size()-start || op == ros1Chunk && size == 0 && index == 0
		if cut {
			size = source.Size() - start
		}
		switch op {
		case ros1BagHeader:
			if encryptor := header.text("encryptor"); encryptor != "" && encryptor != "rosbag/NoEncryptor" {
				return errors.New("it is encrypted; run rosbag decrypt on it first")
			}
			index = int64(header.number("index_pos"))
		case ros1Chunk:
			f.surveyROS1Records(at, header, source, start, size, cut)
		case ros1Connection, ros1Message:
			f.surveyROS1Records(at, nil, source, at, start+size-at, cut)
		case ros1Index, ros1ChunkInfo:
		default:
			f.fault(fmt.Sprint("byte ", at), errROS1Record)
		}
		at = start + size
		if cut {
			index = 0
		}
	}
	if index == 0 || index > source.Size() {
		f.fault(fmt.Sprint("byte ", at), errCutShort)
	}
	return nil
}

// readROS1Header reads the record at an offset as far as its data, and says where that lies.
func readROS1Header(source *io.SectionReader, at int64) (header ros1Fields, start, size int64, err error) {
	var prefix [4]byte
	if _, err := source.ReadAt(prefix[:], at); err != nil {
		return nil, 0, 0, errCutShort
	}
	length := int64(binary.LittleEndian.Uint32(prefix[:]))
	if length == 0 || length > maxROS1Header {
		return nil, 0, 0, errROS1Record
	}
	header = make([]byte, length+4)
	if _, err := source.ReadAt(header, at+4); err != nil {
		return nil, 0, 0, errCutShort
	}
	return header[:length], at + 4 + length + 4, int64(binary.LittleEndian.Uint32(header[length:])), nil
}

// surveyROS1Records takes the header of the chunk that holds the records, if one does.
func (f *file) surveyROS1Records(at int64, chunk ros1Fields, source io.ReaderAt, start, size int64, cut bool) {
	compression, claimed := chunk.text("compression"), chunk.number("size")
	f.survey(at, func(emit emitter) error {
		records, err := f.unpack(compression, io.NewSectionReader(source, start, size))
		if cut {
			_ = f.readROS1Records(records, emit) // the cut is reported once, for the file
			return nil
		}
		if err != nil {
			return err // what failed its checksum cannot be trusted
		}
		if chunk != nil && uint64(len(records)) != claimed {
			return errWrongSize
		}
		return f.readROS1Records(records, emit)
	})
}

func (f *file) readROS1Records(records []byte, emit emitter) error {
	for len(records) > 0 {
		first, rest, _ := cutPrefixed(records)
		data, rest, ok := cutPrefixed(rest)
		header := ros1Fields(first)
		switch channel, op := uint32(header.number("conn")), header.number("op"); {
		case ok && op == ros1Message:
			time := header.number("time")
			emit(channel, int64(uint32(time))*1e9+int64(time>>32), data)
		case ok && op == ros1Connection:
			connection := ros1Fields(data)
			f.declare(channel, Topic{
				Name: cmp.Or(header.text("topic"), connection.text("topic")), Type: connection.text("type"),
				encoding: "ros1", definition: connection.text("md5sum"),
			})
		default:
			return errROS1Record
		}
		records = rest
	}
	return nil
}
