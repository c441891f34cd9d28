package bag

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/foxglove/mcap/go/mcap"
)

const (
	mcapPrefix      = 9             // a record's opcode and length
	mcapChunkFields = 8 + 8 + 8 + 4 // its times, size and checksum, before the compression's name
)

var (
	errCutShort = errors.New("the file ends too soon: it was cut short, or its recorder was killed")
	errChecksum = errors.New("its checksum is wrong")
)

type mcapFile struct {
	*file
	source  *io.SectionReader
	schemas map[uint16]*mcap.Schema
	record  []byte
	listed  uint64 // messages, by the file's own statistics
}

// surveyMCAP steps from record to record itself, so that it can go on after a damaged chunk. Each chunk is a
// block, and so is each run of other records.
func (f *file) surveyMCAP(source *io.SectionReader) {
	m := &mcapFile{file: f, source: source, schemas: map[uint16]*mcap.Schema{}}
	at := int64(len(mcapMagic))
	run, damage := at, len(f.Damage)
	endRun := func() {
		if start, size := run, at-run; size > 0 {
			f.survey(start, func(emit emitter) error {
				records, err := f.unpack("", io.NewSectionReader(source, start, size))
				return cmp.Or(err, m.readRecords(records, emit))
			})
		}
		run = at
	}
	for {
		var prefix [mcapPrefix]byte
		_, err := source.ReadAt(prefix[:], at)
		op := mcap.OpCode(prefix[0])
		length := binary.LittleEndian.Uint64(prefix[1:])
		start := at + mcapPrefix
		cut := err != nil || length > uint64(source.Size()-start)
		if cut || op == mcap.OpChunk || op == mcap.OpAttachment || op == mcap.OpFooter || op == mcap.OpReserved || at-run > blockSize {
			endRun()
		}
		if err == nil && op == mcap.OpChunk {
			size := int64(min(length, uint64(source.Size()-start)))
			f.survey(at, func(emit emitter) error { return m.readChunk(io.NewSectionReader(source, start, size), cut, emit) })
		}
		switch {
		case cut:
			f.fault(fmt.Sprint("byte ", source.Size()), errCutShort)
			return
		case op == mcap.OpReserved:
			f.fault(fmt.Sprint("byte ", at), errors.New("what follows is not MCAP"))
			return
		case op == mcap.OpFooter:
			m.compareCounts(damage)
			return
		}
		at = start + int64(length)
		if op == mcap.OpChunk || op == mcap.OpAttachment {
			run = at
		}
	}
}

// compareCounts notices a loss that nothing else has, as when damage makes a chunk look like an unknown record.
func (m *mcapFile) compareCounts(earlierDamage int) {
	var found uint64
	for _, count := range m.counts {
		found += uint64(count)
	}
	if found < m.listed && len(m.Damage) == earlierDamage {
		m.complain("%s: only %d of the %d messages that it lists can be found", m.name, found, m.listed)
	}
}

// readChunk gives what there is of a chunk that is cut, which the library's reader cannot do.
func (m *mcapFile) readChunk(chunk *io.SectionReader, cut bool, emit emitter) error {
	var head [mcapChunkFields + 4 + len("zstd") + 8]byte
	_, _ = chunk.ReadAt(head[:], 0) // what is missing stays zero
	checksum := binary.LittleEndian.Uint32(head[mcapChunkFields-4:])
	nameLength := binary.LittleEndian.Uint32(head[mcapChunkFields:])
	name := head[mcapChunkFields+4:][:min(nameLength, uint32(len("zstd")))]
	start := int64(mcapChunkFields + 4 + len(name) + 8)
	size := min(binary.LittleEndian.Uint64(head[start-8:]), uint64(max(0, chunk.Size()-start)))
	records, err := m.unpack(string(name), io.NewSectionReader(chunk, start, int64(size)))
	switch {
	case cut:
		_ = m.readRecords(records, emit) // the cut is reported once, for the file
		return nil
	case err != nil:
		return err
	case uint64(len(records)) != binary.LittleEndian.Uint64(head[mcapChunkFields-12:]):
		return errWrongSize
	case checksum != 0 && checksum != crc32.ChecksumIEEE(records):
		return errChecksum
	default:
		return m.readRecords(records, emit)
	}
}

func (m *mcapFile) readRecords(records []byte, emit emitter) error {
	lexer, err := mcap.NewLexer(bytes.NewReader(records), &mcap.LexerOptions{SkipMagic: true, EmitChunks: true, MaxRecordSize: len(records)})
	for err == nil {
		var token mcap.TokenType
		var record []byte
		if token, record, err = lexer.Next(m.record); err == nil {
			m.record, err = record, m.readRecord(token, record, emit)
		} else if err == io.EOF { //nolint:errorlint // a wrapped EOF is a record cut short
			return nil
		}
	}
	return err
}

func (m *mcapFile) readRecord(token mcap.TokenType, record []byte, emit emitter) error {
	switch token {
	case mcap.TokenMessage:
		var message mcap.Message
		if err := message.PopulateFrom(record, false); err != nil {
			return err
		}
		emit(uint32(message.ChannelID), int64(message.LogTime), message.Data)
	case mcap.TokenSchema:
		schema, err := mcap.ParseSchema(record)
		if err != nil {
			return err
		}
		m.schemas[schema.ID] = schema
	case mcap.TokenChannel:
		channel, err := mcap.ParseChannel(record)
		if err != nil {
			return err
		}
		m.declareChannel(channel)
	case mcap.TokenStatistics:
		if len(record) >= 8 {
			m.listed = binary.LittleEndian.Uint64(record)
		}
	case mcap.TokenMetadata:
		metadata, err := mcap.ParseMetadata(record)
		if err != nil {
			return err
		}
		m.Metadata[metadata.Name] = metadata.Metadata
	}
	return nil
}

func (m *mcapFile) declareChannel(c *mcap.Channel) {
	topic := Topic{Name: c.Topic, encoding: c.MessageEncoding}
	if schema := m.schemas[c.SchemaID]; schema != nil {
		topic.Type = schema.Name
		if schema.Encoding == "ros2msg" {
			topic.definition = string(schema.Data)
		}
	} else if c.SchemaID != 0 {
		return // its schema was lost, and the summary may yet give both
	}
	if topic.encoding == "ros1" {
		topic.definition = cmp.Or(c.Metadata["md5sum"], "*")
	}
	m.declare(uint32(c.ID), topic)
}
