package protocol

import (
	"bytes"
	"encoding/binary"
	"strings"
)

// The types of packet that the firmware sends once the link is open. Others may be passed over.
const (
	configType  = 0x20
	stoppedType = 0x32
	movingType  = 0x33
)

// The counters of a Status wrap round at these values.
const (
	PositionUnits = 1 << 15
	HeadingUnits  = 1 << 12 // in a turn
)

// The bits of State.Flags.
const (
	MotorsOn   = 1 << 0
	SonarOn    = 0b1111 << 1 // one for each array
	StopButton = 1 << 5
)

// The bits of State.LeftAndRear and State.RightAndFront.
const (
	Stalled = 0x01 // the wheel on that side
	Bumpers = 0xFE // at that end
)

// NoEcho and anything above it is the range of a sonar that heard nothing.
const NoEcho = 5000

// Status is the server information packet, which comes ten times a second.
type Status struct {
	State
	Echoes []Echo // only those that are new
}

// State is the part of a Status that every firmware lays out alike.
type State struct {
	X, Y          uint16 // in the Model's units
	Heading       int16
	Left, Right   int16 // the wheels, in mm/s
	Battery       uint8 // in 0.1 V
	LeftAndRear   uint8
	RightAndFront uint8
	_             int16 // the heading's set-point
	Flags         uint16
	_             uint8 // the compass
}

// Echo is one sonar's reading.
type Echo struct {
	Sonar uint8  // counted from 0
	Range uint16 // mm
}

// Moving reports whether a wheel turns.
func (s *State) Moving() bool { return s.Left != 0 || s.Right != 0 }

// Payload encodes the status, without the tail that depends on the firmware.
func (s *Status) Payload() []byte {
	kind := uint8(stoppedType)
	if s.Moving() {
		kind = movingType
	}
	return pack(kind, &s.State, uint8(len(s.Echoes)), s.Echoes)
}

// ParseStatus reads a payload, and reports whether it is a whole status.
func ParseStatus(payload []byte) (s Status, ok bool) {
	var kind, count uint8
	source := bytes.NewBuffer(payload)
	if !unpack(source, &kind, &s.State, &count) || kind != stoppedType && kind != movingType {
		return Status{}, false
	}
	s.Echoes = make([]Echo, count)
	return s, unpack(source, s.Echoes)
}

// Identity is the firmware's answer to Sync2.
type Identity struct{ Name, Type, Subtype string }

// Payload encodes the identity.
func (i Identity) Payload() []byte { return pack(Sync2, i.Name, i.Type, i.Subtype) }

// ParseIdentity reads a payload, and reports whether it is a whole identity. The subtype is made lower case.
func ParseIdentity(payload []byte) (i Identity, ok bool) {
	var kind Command
	ok = unpack(bytes.NewBuffer(payload), &kind, &i.Name, &i.Type, &i.Subtype) && kind == Sync2
	i.Subtype = strings.ToLower(i.Subtype)
	return i, ok
}

// Config is the start of the answer to RequestConfig.
type Config struct {
	Identity
	Ceilings
	Fittings
	BumperRings
}

// Ceilings are the limits that no command can raise, in degrees, millimetres and seconds.
type Ceilings struct {
	_                                    uint8
	TopTurnRate, TopSpeed                uint16
	TopTurnAcceleration, TopAcceleration uint16
	_                                    uint16 // of the motors' duty cycle
}

// Fittings are the robot's equipment and its stored settings.
type Fittings struct {
	StatusPeriod uint8    // ms
	_            [4]uint8 // two baud rates and the gripper
	FrontSonar   uint16   // nonzero if fitted
	RearSonar    uint8
	LowBattery   uint16 // in 0.1 V
	_            uint16 // encoder counts in a turn
	Watchdog     uint16 // the client's silence after which the robot stops, in ms; 0 for never
}

// BumperRings follow the Fittings, after the motors' tuning.
type BumperRings struct {
	_                         [33]uint8
	FrontBumpers, RearBumpers uint8 // the number of segments; 0 if none is fitted
}

// Payload encodes the configuration, with no serial number.
func (c *Config) Payload() []byte {
	return pack(uint8(configType), c.Type, c.Subtype, "", &c.Ceilings, c.Name, &c.Fittings, &c.BumperRings)
}

// ParseConfig reads a payload, and reports whether it is a configuration.
func ParseConfig(payload []byte) (c Config, ok bool) {
	var kind uint8
	var serial string
	source := bytes.NewBuffer(payload)
	ok = unpack(source, &kind, &c.Type, &c.Subtype, &serial, &c.Ceilings, &c.Name, &c.Fittings)
	if !unpack(source, &c.BumperRings) {
		c.BumperRings = BumperRings{FrontBumpers: 1, RearBumpers: 1} // a firmware that does not say may have them
	}
	return c, ok && kind == configType
}

// pack writes strings with a NUL after them, and all else low byte first.
func pack(fields ...any) (payload []byte) {
	for _, field := range fields {
		if text, ok := field.(string); ok {
			field = []byte(text + "\x00")
		}
		payload, _ = binary.Append(payload, binary.LittleEndian, field) // every field has a fixed size
	}
	return payload
}

func unpack(source *bytes.Buffer, fields ...any) bool {
	for _, field := range fields {
		var err error
		if text, ok := field.(*string); ok {
			*text, err = source.ReadString(0)
			*text = strings.TrimSuffix(*text, "\x00")
		} else {
			err = binary.Read(source, binary.LittleEndian, field)
		}
		if err != nil {
			return false
		}
	}
	return true
}
