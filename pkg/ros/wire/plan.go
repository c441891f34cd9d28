package wire

import (
	"fmt"
	"reflect"
	"slices"
)

type action uint8

const (
	copyNumbers action = iota // count numbers whose bytes are the same in memory
	convert                   // one number that is of another kind in memory
	text                      // one string
	repeat                    // count elements in place
	list                      // a length and that many elements, in a slice
	zero                      // in memory only
)

// A step moves one field. A plan is the steps of a struct, with the structs inside it spelt out.
type step struct {
	action  action
	offset  uintptr
	target  reflect.Type // nil: on the wire only, so passed over or written as zeros
	kind    reflect.Kind // of a number on the wire
	size    int          // of a number on the wire; for repeat and list, the least that an element takes there
	count   int
	element []step
	late    bool // older distributions lack it
	mayEnd  bool // the message may end before it
}

var sizes = map[reflect.Kind]int{
	reflect.Bool: 1, reflect.Int8: 1, reflect.Uint8: 1, reflect.Int16: 2, reflect.Uint16: 2,
	reflect.Int32: 4, reflect.Uint32: 4, reflect.Float32: 4, reflect.Int64: 8, reflect.Uint64: 8, reflect.Float64: 8,
}

const lengthSize = 4

// A compiler pairs a schema's fields with a struct's, by name. Throughout, a nil type means no place in memory.
type compiler struct{ distro Distro }

func (c compiler) message(s *Schema, t reflect.Type, offset uintptr) ([]step, error) {
	var plan []step
	var members []member
	var err error
	if t != nil {
		if t.Kind() != reflect.Struct {
			return nil, fmt.Errorf("%s does not fit %v", s.Name, t)
		}
		if members, err = membersOf(t, c.distro); err != nil {
			return nil, err
		}
	}
	switch {
	case c.distro == ROS1 && s.Name == headerName:
		plan = append(plan, step{action: copyNumbers, size: 4, count: 1}) // seq
	case c.distro != ROS1 && len(s.fields) == 0:
		plan = append(plan, step{action: copyNumbers, size: 1, count: 1}) // CDR has no empty structs
	}
	for _, f := range s.fields {
		var m member
		if i := slices.IndexFunc(members, func(m member) bool { return m.exists && m.name == f.name }); i >= 0 {
			m = members[i]
			members = slices.Delete(members, i, i+1)
		}
		steps, err := c.field(f, m.Type, offset+m.Offset)
		if err != nil {
			return nil, fmt.Errorf("%s.%s: %w", s.Name, f.name, err)
		}
		for _, next := range steps {
			next.late = next.late || f.late
			if last := len(plan) - 1; last >= 0 && plan[last].leadsInto(next) {
				plan[last].count += next.count
			} else {
				plan = append(plan, next)
			}
		}
	}
	for _, m := range members {
		plan = append(plan, step{action: zero, offset: offset + m.Offset, target: m.Type})
	}
	return plan, nil
}

func (c compiler) field(f field, t reflect.Type, offset uintptr) ([]step, error) {
	if f.count == single {
		return c.element(f, t, offset)
	}
	whole := step{action: repeat, offset: offset, target: t, count: f.count}
	if f.count == sequence {
		whole.action = list
	}
	var elementType reflect.Type
	if t != nil {
		if f.count == sequence && t.Kind() != reflect.Slice || f.count != sequence && (t.Kind() != reflect.Array || t.Len() != f.count) {
			return nil, fmt.Errorf("%s does not fit %v", f.brackets(), t)
		}
		elementType = t.Elem()
	}
	var err error
	whole.element, err = c.element(f, elementType, 0)
	whole.size = leastSize(whole.element)
	return []step{whole}, err
}

func (c compiler) element(f field, t reflect.Type, offset uintptr) ([]step, error) {
	if f.message != nil {
		return c.message(f.message, t, offset)
	}
	kind, number := numbers[f.primitive]
	s := step{offset: offset, target: t, kind: kind, size: sizes[kind], count: 1}
	switch {
	case !number && (t == nil || t.Kind() == reflect.String):
		s.action = text
	case number && (t == nil || t.Kind() == kind && kind != reflect.Bool):
		s.action = copyNumbers
	case number && sizes[t.Kind()] > 0: // bools too, since any byte but 0 is true
		s.action = convert
	default:
		return nil, fmt.Errorf("%s does not fit %v", f.primitive, t)
	}
	return []step{s}, nil
}

// leadsInto reports whether two steps are one run of like numbers, on the wire and in memory.
func (s *step) leadsInto(next step) bool {
	return s.action == copyNumbers && next.action == copyNumbers && s.target != nil && next.target != nil &&
		s.size == next.size && !s.late && !next.late && s.offset+uintptr(s.size*s.count) == next.offset
}

// flat reports whether a sequence's elements are nothing but like numbers, so that all move in one copy.
func (s *step) flat() bool {
	if len(s.element) != 1 || s.element[0].action != copyNumbers {
		return false
	}
	return s.target == nil || s.element[0].target != nil && s.target.Elem().Size() == uintptr(s.size)
}

func leastSize(plan []step) int {
	const huge = 1 << 30 // keeps arrays of arrays from overflowing
	size := 0
	for _, s := range plan {
		switch s.action {
		case text, list:
			size += lengthSize
		default:
			size += min(s.size*s.count, huge)
		}
	}
	return min(size, huge)
}

// markEnding lets a message end before any of its last steps that older distributions lack.
func markEnding(plan []step) []step {
	for i := len(plan) - 1; i >= 0 && (plan[i].late || plan[i].action == zero); i-- {
		plan[i].mayEnd = true
	}
	return plan
}
