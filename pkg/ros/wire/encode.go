package wire

import (
	"encoding/binary"
	"unsafe"
)

type encoder struct {
	out    []byte
	origin int // from which CDR counts alignment
	cdr    bool
}

var zeros [8]byte

func (e *encoder) run(plan []step, base unsafe.Pointer) {
	for i := range plan {
		s := &plan[i]
		place := unsafe.Add(base, s.offset)
		switch {
		case s.target == nil:
			e.numbers(unsafe.Pointer(&zeros), s.size, 1)
		case s.action == copyNumbers, s.action == convert: // under its own schema only a bool is converted
			e.numbers(place, s.size, s.count)
		case s.action == text:
			e.text(*(*string)(place))
		case s.action == repeat:
			e.elements(s, place, s.count)
		case s.action == list:
			slice := (*sliceHeader)(place)
			e.length(slice.length)
			e.elements(s, slice.data, slice.length)
		}
	}
}

func (e *encoder) elements(s *step, first unsafe.Pointer, count int) {
	if count > 0 && s.flat() {
		e.numbers(first, s.element[0].size, s.element[0].count*count)
		return
	}
	stride := s.target.Elem().Size()
	for i := range uintptr(count) {
		e.run(s.element, unsafe.Add(first, i*stride))
	}
}

func (e *encoder) align(size int) {
	if e.cdr {
		e.out = append(e.out, zeros[:(e.origin-len(e.out))&(size-1)]...)
	}
}

func (e *encoder) numbers(first unsafe.Pointer, size, count int) {
	e.align(size)
	e.out = append(e.out, unsafe.Slice((*byte)(first), size*count)...)
}

func (e *encoder) length(n int) {
	e.align(lengthSize)
	e.out = binary.LittleEndian.AppendUint32(e.out, uint32(n))
}

func (e *encoder) text(s string) {
	if e.cdr {
		e.length(len(s) + 1)
		e.out = append(append(e.out, s...), 0)
	} else {
		e.length(len(s))
		e.out = append(e.out, s...)
	}
}

// sliceHeader is the layout of a slice of any type.
type sliceHeader struct {
	data             unsafe.Pointer
	length, capacity int
}
