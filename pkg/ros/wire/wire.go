// Package wire turns the plain structs of package msgs into the bytes of ROS 2 (CDR) and ROS 1, and back, and
// describes them in .msg text.
//
// A struct may hold bools, sized integers, floats, strings, structs, and arrays and slices of those. A field's
// ROS name is its Go name in snake case. The tag `ros` takes any of these, separated by commas:
//
//	since=jazzy   the field exists from that distribution on
//	until=humble  the field exists up to and including that distribution
//	name=poses    its ROS name, where snake case does not give it
//	ros1=K        its name in ROS 1, where that differs
//	type=byte     byte or char, for a uint8 that ROS declares so
//
// A field that the bytes lack is decoded as zero. A message may end before last fields that are marked since,
// whatever the codec's distribution, and in CDR whatever follows its last field is ignored.
//
// Decoding never panics, checks every length before it allocates, and reuses the destination's memory, so that
// it soon stops allocating. The host must be little-endian.
package wire

import (
	"fmt"
	"reflect"
	"sync"
	"unsafe"
)

// Distro is a release of ROS, in order of age. It chooses the format, and the fields that exist.
type Distro uint8

// The distributions whose layouts differ.
const (
	ROS1 Distro = iota
	Humble
	Iron
	Jazzy
	Kilted
	Lyrical
)

var distros = map[string]Distro{
	"noetic": ROS1, "humble": Humble, "iron": Iron, "jazzy": Jazzy, "kilted": Kilted, "lyrical": Lyrical,
}

// DistroNamed returns the distribution for a value of ROS_DISTRO. A name that it does not know, such as
// rolling, gives the newest and false.
func DistroNamed(name string) (Distro, bool) {
	if d, ok := distros[name]; ok {
		return d, true
	}
	return Lyrical, false
}

// Codec encodes and decodes one message type. It is safe for concurrent use.
type Codec struct {
	schema  *Schema
	pointer reflect.Type
	plan    []step
	cdr     bool
}

type codecKey struct {
	message reflect.Type
	distro  Distro
}

var codecs sync.Map // codecKey to *Codec

// For returns the codec of a struct type, or says which of its fields has no ROS form.
func For(message reflect.Type, d Distro) (*Codec, error) {
	key := codecKey{message, d}
	if known, ok := codecs.Load(key); ok {
		return known.(*Codec), nil
	}
	schema, err := schemaOf(message, d)
	if err != nil {
		return nil, err
	}
	c, err := newCodec(schema, message, d)
	if err == nil {
		codecs.Store(key, c)
	}
	return c, err
}

// ForDefinition returns a codec that decodes CDR written under another definition of the type, such as the one
// that an older recording carries. Fields are matched by name: those that the struct has lost are passed over,
// those that it has gained are zero, and numbers are converted. It cannot encode.
func ForDefinition(message reflect.Type, name, definition string) (*Codec, error) {
	schema, err := parse(name, definition)
	if err != nil {
		return nil, fmt.Errorf("the definition of %s %w", name, err)
	}
	c, err := newCodec(schema, message, Lyrical)
	if err != nil {
		return nil, err
	}
	c.schema = nil
	return c, nil
}

func newCodec(schema *Schema, message reflect.Type, d Distro) (*Codec, error) {
	plan, err := compiler{distro: d}.message(schema, message, 0)
	if err != nil {
		return nil, err
	}
	return &Codec{schema: schema, pointer: reflect.PointerTo(message), plan: markEnding(plan), cdr: d != ROS1}, nil
}

// Schema describes the codec's type. It is nil for a codec from ForDefinition.
func (c *Codec) Schema() *Schema { return c.schema }

// Append encodes a message, given as a pointer to the codec's type, after dst. CDR starts with its four-byte
// encapsulation header; ROS 1 has no length in front.
func (c *Codec) Append(dst []byte, message any) []byte {
	if c.schema == nil {
		panic("wire: a codec from ForDefinition cannot encode")
	}
	if c.cdr {
		dst = append(dst, 0, littleEndianCDR, 0, 0)
	}
	e := encoder{out: dst, origin: len(dst), cdr: c.cdr}
	e.run(c.plan, c.address(message))
	return e.out
}

// Decode fills a message, given as a pointer to the codec's type, and keeps no reference to data. After an
// error the message is safe to reuse but holds nothing of use.
func (c *Codec) Decode(data []byte, message any) error {
	d := decoder{data: data, cdr: c.cdr, budget: memoryPerByte*len(data) + memoryAllowance}
	if c.cdr {
		if len(data) < 4 || data[0] != 0 || data[1] > littleEndianCDR {
			return errNotCDR
		}
		d.data, d.swap = data[4:], data[1] != littleEndianCDR
	}
	d.run(c.plan, c.address(message))
	if d.err == nil && !c.cdr && d.at < len(d.data) {
		return errLong
	}
	return d.err
}

const littleEndianCDR = 1

func (c *Codec) address(message any) unsafe.Pointer {
	v := reflect.ValueOf(message)
	if v.Type() != c.pointer {
		panic(fmt.Sprintf("wire: the codec for %v was given %v", c.pointer, v.Type()))
	}
	return v.UnsafePointer()
}
