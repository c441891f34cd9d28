package wire

import (
	"encoding/binary"
	"errors"
	"math"
	"reflect"
	"slices"
	"unique"
	"unsafe"
)

// A message may take this much memory for its size on the wire, so that a few bytes cannot claim gigabytes.
const (
	memoryPerByte   = 64
	memoryAllowance = 1 << 16
)

// Strings up to this length are shared, so that the frames of a ring of sensors on one topic are not allocated
// again at every turn.
const sharedLength = 128

var (
	errNotCDR  = errors.New("the message is not in plain CDR")
	errShort   = errors.New("the message ends too soon, so it is damaged or of another type")
	errLong    = errors.New("the message is too long for its type")
	errSwollen = errors.New("the message claims far more elements than its size allows")
)

type decoder struct {
	data      []byte
	at        int
	cdr, swap bool
	budget    int // of memory
	err       error
}

func (d *decoder) run(plan []step, base unsafe.Pointer) {
	for i := 0; i < len(plan) && d.err == nil; i++ {
		s, start := &plan[i], d.at
		var place unsafe.Pointer
		if s.target != nil {
			place = unsafe.Add(base, s.offset)
		}
		switch s.action {
		case copyNumbers:
			d.numbers(place, s.size, s.count)
		case convert:
			d.convert(s, place)
		case text:
			d.text((*string)(place))
		case repeat:
			d.elements(s, place, s.count)
		case list:
			d.list(s, place)
		case zero:
			s.clear(place)
		}
		if s.mayEnd && d.err != nil && len(d.data)-start < 4 { // no more than padding was left
			d.err, d.at = nil, len(d.data)
			s.clear(place)
		}
	}
}

func (s *step) clear(place unsafe.Pointer) {
	switch {
	case place == nil:
	case s.action == copyNumbers:
		clear(unsafe.Slice((*byte)(place), s.size*s.count))
	default:
		reflect.NewAt(s.target, place).Elem().SetZero()
	}
}

// take returns the next count items of a size, or nil after setting the error.
func (d *decoder) take(size, count int) []byte {
	start := d.at
	if d.cdr {
		start += -start & (size - 1)
	}
	if d.err != nil || size*count > len(d.data)-start {
		d.err = errShort
		return nil
	}
	d.at = start + size*count
	return d.data[start:d.at]
}

func (d *decoder) numbers(place unsafe.Pointer, size, count int) {
	raw := d.take(size, count)
	if place == nil {
		return
	}
	memory := unsafe.Slice((*byte)(place), len(raw))
	copy(memory, raw)
	for ; d.swap && len(memory) > 0; memory = memory[size:] {
		slices.Reverse(memory[:size])
	}
}

func (d *decoder) bits(size int) uint64 {
	var raw [8]byte
	copy(raw[:], d.take(size, 1))
	if d.swap {
		slices.Reverse(raw[:size])
	}
	return binary.LittleEndian.Uint64(raw[:])
}

func (d *decoder) convert(s *step, place unsafe.Pointer) {
	bits := d.bits(s.size)
	if s.target.Kind() == reflect.Bool {
		*(*bool)(place) = bits != 0
		return
	}
	var value any = bits
	switch spare := 64 - 8*s.size; s.kind {
	case reflect.Float32:
		value = math.Float32frombits(uint32(bits))
	case reflect.Float64:
		value = math.Float64frombits(bits)
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		value = int64(bits) << spare >> spare
	}
	reflect.NewAt(s.target, place).Elem().Set(reflect.ValueOf(value).Convert(s.target))
}

func (d *decoder) text(place *string) {
	raw := d.take(1, int(d.bits(lengthSize)))
	if last := len(raw) - 1; d.cdr && last >= 0 && raw[last] == 0 {
		raw = raw[:last]
	}
	switch {
	case place == nil || *place == string(raw):
	case len(raw) <= sharedLength:
		*place = unique.Make(unsafe.String(unsafe.SliceData(raw), len(raw))).Value() // Make copies what it keeps
	default:
		*place = string(raw)
	}
}

func (d *decoder) list(s *step, place unsafe.Pointer) {
	count := int(d.bits(lengthSize))
	if d.err != nil || count*s.size > len(d.data)-d.at {
		d.err = errShort
		return
	}
	if place == nil {
		d.elements(s, nil, count)
		return
	}
	d.budget -= count * max(1, int(s.target.Elem().Size()))
	if d.budget < 0 {
		d.err = errSwollen
		return
	}
	slice := (*sliceHeader)(place)
	if count > slice.capacity {
		reflect.NewAt(s.target, place).Elem().Grow(count - slice.length)
	}
	slice.length = count
	d.elements(s, slice.data, count)
}

func (d *decoder) elements(s *step, first unsafe.Pointer, count int) {
	if count > 0 && s.flat() {
		d.numbers(first, s.element[0].size, s.element[0].count*count)
		return
	}
	var stride uintptr
	if s.target != nil {
		stride = s.target.Elem().Size()
	}
	for i := uintptr(0); i < uintptr(count) && d.err == nil; i++ {
		d.run(s.element, unsafe.Add(first, i*stride))
	}
}
