package protocol

import (
	"encoding/binary"
	"math"

	"modnav/pkg/geom"
)

// Command is the first byte of what a client sends.
type Command byte

// The handshake. The firmware echoes each, and follows the last with its Identity.
const (
	Sync0 Command = iota
	Sync1
	Sync2
)

// After the handshake, its numbers mean something else. Sync0 then keeps the last velocity alive.
const (
	Open                Command = 1
	Close               Command = 2
	Enable              Command = 4  // the motors, with 1
	SetAcceleration     Command = 5  // mm/s²; a negative value sets the braking
	SetMaxSpeed         Command = 6  // mm/s
	SetMaxTurnRate      Command = 10 // deg/s
	Speed               Command = 11 // mm/s
	RequestConfig       Command = 18
	TurnRate            Command = 21 // deg/s
	SetTurnAcceleration Command = 23 // deg/s²; a negative value sets the braking
	Sonar               Command = 28 // on, with 1
	Stop                Command = 29
)

// The units of arguments and reports, in metres and radians.
const (
	Millimetre = 0.001
	Degree     = math.Pi / 180
)

const positive, negative = 0x3B, 0x1B

// Alone is the payload of a command with no argument.
func (c Command) Alone() []byte { return []byte{byte(c)} }

// With is the payload of a command with an argument, which is rounded and cut to what the firmware can hold.
func (c Command) With(argument float64) []byte {
	whole, sign := math.Round(argument), byte(positive)
	if !geom.Finite(whole) {
		whole = 0
	} else if whole < 0 {
		sign = negative
	}
	return binary.LittleEndian.AppendUint16([]byte{byte(c), sign}, uint16(min(math.Abs(whole), math.MaxInt16)))
}

// ParseCommand reads a Packet's payload. An argument that is absent or no integer is zero.
func ParseCommand(payload []byte) (c Command, argument float64) {
	if len(payload) >= 4 {
		switch size := float64(binary.LittleEndian.Uint16(payload[2:])); payload[1] {
		case positive:
			argument = size
		case negative:
			argument = -size
		}
	}
	return Command(payload[0]), argument
}
