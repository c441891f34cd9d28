package replay

import (
	"fmt"
	"math"
	"reflect"
	"strings"

	"modnav/pkg/geom"
	"modnav/pkg/ros/wire"
)

const exactly = 0.0

// A difference is where two messages are furthest apart.
type difference struct {
	what string
	by   float64 // 0 if it is not a matter of degree
}

var (
	unpublished = &difference{what: "is in the recording, but was not published"}
	unrecorded  = &difference{what: "was published, but is not in the recording"}
)

// compare returns nil if no number is off by more than the tolerance, and all else is equal. Where there is a
// tolerance, a heading is compared round the circle.
func compare(recorded, recomputed any, tolerance float64) *difference {
	c := comparison{tolerance: tolerance}
	c.walk(reflect.ValueOf(recorded).Elem(), reflect.ValueOf(recomputed).Elem())
	return c.worst
}

type comparison struct {
	tolerance float64
	path      []step
	worst     *difference
}

// A step leads to a field of a struct, or to an element of a list.
type step struct {
	within reflect.Type
	index  int
}

func (c *comparison) walk(was, is reflect.Value) {
	into := func(count int, part func(reflect.Value, int) reflect.Value) {
		c.path = append(c.path, step{within: was.Type()})
		for i := range count {
			c.path[len(c.path)-1].index = i
			c.walk(part(was, i), part(is, i))
		}
		c.path = c.path[:len(c.path)-1]
	}
	switch kind := was.Kind(); {
	case kind == reflect.Struct:
		into(was.NumField(), reflect.Value.Field)
	case (kind == reflect.Slice || kind == reflect.Array) && was.Len() != is.Len():
		c.note(0, "has %d items, recorded with %d", is.Len(), was.Len())
	case kind == reflect.Slice || kind == reflect.Array:
		into(was.Len(), reflect.Value.Index)
	case was.CanFloat():
		c.numbers(was.Float(), is.Float())
	case !was.Equal(is):
		c.note(0, "is %#v, recorded as %#v", plain(is), plain(was))
	}
}

// plain keeps unsigned numbers from being printed in hexadecimal.
func plain(v reflect.Value) any {
	if v.CanUint() {
		return int64(v.Uint())
	}
	return v.Interface()
}

func (c *comparison) numbers(was, is float64) {
	if was == is || math.IsNaN(was) && math.IsNaN(is) {
		return
	}
	by := math.Abs(is - was)
	if c.tolerance > 0 && strings.HasSuffix(c.where(), "heading") {
		by = math.Abs(geom.Wrap(is - was))
	}
	if !geom.Finite(by) {
		c.note(0, "is %.6g, recorded as %.6g", is, was)
	} else if by > c.tolerance {
		c.note(by, "is %.6g, recorded as %.6g (off by %.3g)", is, was, by)
	}
}

func (c *comparison) note(by float64, format string, args ...any) {
	if c.worst == nil || by > c.worst.by {
		c.worst = &difference{by: by, what: c.where() + " " + fmt.Sprintf(format, args...)}
	}
}

// where names the present field as ROS tools do.
func (c *comparison) where() string {
	var text strings.Builder
	for _, s := range c.path {
		if s.within.Kind() == reflect.Struct {
			text.WriteString("." + wire.SnakeCase(s.within.Field(s.index).Name))
		} else {
			fmt.Fprintf(&text, "[%d]", s.index)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}
