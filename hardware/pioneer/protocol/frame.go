// Package protocol is the serial protocol of the Pioneer's firmware (P2OS, AROS and ARCOS), in both directions.
//
// It knows no ports. No input makes it panic, and a Reader finds the first whole frame after any noise.
package protocol

import (
	"encoding/binary"
	"io"
	"slices"
	"time"
)

const (
	firstMark, secondMark = 0xFA, 0xFB
	headerSize            = 3 // the marks and the count
	checksumSize          = 2
)

// Frames wraps each payload, of at most 253 bytes, for the line.
func Frames(payloads ...[]byte) []byte {
	var line []byte
	for _, payload := range payloads {
		line = append(line, firstMark, secondMark, byte(len(payload)+checksumSize))
		line = binary.BigEndian.AppendUint16(append(line, payload...), checksum(payload))
	}
	return line
}

func checksum(payload []byte) (sum uint16) {
	for ; len(payload) >= 2; payload = payload[2:] {
		sum += binary.BigEndian.Uint16(payload)
	}
	if len(payload) == 1 {
		sum ^= uint16(payload[0])
	}
	return sum
}

// Packet is the content of a frame.
type Packet struct {
	Payload    []byte    // never empty; the first byte is the command or the packet's type
	Arrived    time.Time // of the frame's first byte, since at 9600 baud the rest takes 50 ms
	AfterNoise bool      // bytes that belong to no frame came before it
}

// Reader finds the frames in a stream. It is not safe for concurrent use.
type Reader struct {
	source  io.Reader
	chunk   [256]byte
	pending []byte
	arrived []time.Time // of each pending byte
	noise   bool
}

// NewReader reads frames from source.
func NewReader(source io.Reader) *Reader { return &Reader{source: source} }

// Next waits for a frame with a right checksum. Its only errors are the source's.
func (r *Reader) Next() (Packet, error) {
	for {
		if p, ok := r.take(); ok {
			return p, nil
		}
		n, err := r.source.Read(r.chunk[:])
		if n == 0 && err != nil {
			return Packet{}, err
		}
		r.pending = append(r.pending, r.chunk[:n]...)
		r.arrived = append(r.arrived, slices.Repeat([]time.Time{time.Now()}, n)...)
	}
}

// take prefers a whole frame to an unfinished one before it, so that a damaged count holds nothing up.
func (r *Reader) take() (Packet, bool) {
	unfinished := len(r.pending)
	for start := range r.pending {
		payload, possible := frameAt(r.pending[start:])
		if payload != nil {
			p := Packet{Payload: slices.Clone(payload), Arrived: r.arrived[start], AfterNoise: r.noise || start > 0}
			r.drop(start + headerSize + len(payload) + checksumSize)
			r.noise = false
			return p, true
		}
		if possible {
			unfinished = min(unfinished, start)
		}
	}
	r.noise = r.noise || unfinished > 0
	r.drop(unfinished)
	return Packet{}, false
}

func (r *Reader) drop(n int) {
	r.pending = slices.Delete(r.pending, 0, n)
	r.arrived = slices.Delete(r.arrived, 0, n)
}

// frameAt returns the payload of the frame that data starts with, or else whether more bytes could make one.
func frameAt(data []byte) (payload []byte, possible bool) {
	switch {
	case data[0] != firstMark, len(data) > 1 && data[1] != secondMark, len(data) > 2 && data[2] <= checksumSize:
		return nil, false
	case len(data) < headerSize || len(data) < headerSize+int(data[2]):
		return nil, true
	}
	end := headerSize + int(data[2]) - checksumSize
	payload = data[headerSize:end]
	if checksum(payload) != binary.BigEndian.Uint16(data[end:]) {
		return nil, false
	}
	return payload, false
}
