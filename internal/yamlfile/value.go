package yamlfile

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"modnav/pkg/geom"
)

// MaxCoordinate bounds every number of a point or a pose. It leaves room for UTM coordinates.
const MaxCoordinate = 1e7

// Value is a part of a file, or the absence of one.
type Value struct {
	doc  *document
	node *yaml.Node // nil if absent
	key  string
	line int
}

// Err returns the first fault found anywhere in the file, as an *Error.
func (v Value) Err() error { return v.doc.err }

// Fail records a fault at this value, unless there already is one. The text follows the value's key.
func (v Value) Fail(format string, args ...any) {
	if v.doc.err == nil {
		v.doc.err = &Error{File: v.doc.name, Line: v.line, Key: v.key, Cause: fmt.Sprintf(format, args...)}
	}
}

// Present reports whether the value is given. A key with nothing after it is not.
func (v Value) Present() bool { return v.node != nil && v.node.Tag != "!!null" && v.doc.err == nil }

// child wraps the value under a key or, if index is not negative, at that place in a list.
func (v Value) child(node *yaml.Node, key string, index int) Value {
	c := Value{doc: v.doc, node: node, key: key, line: v.line}
	if index >= 0 {
		c.key = v.key + "[" + strconv.Itoa(index) + "]"
	} else if v.key != "" {
		c.key = v.key + "." + key
	}
	if node != nil {
		c.line = node.Line
		if node.Kind == yaml.AliasNode {
			c.node = node.Alias
		}
	}
	v.doc.values++
	if v.doc.values > maxValues {
		v.Fail("takes the file past %d values", maxValues)
	}
	return c
}

func (v Value) is(kind yaml.Kind, what string) bool {
	switch {
	case !v.Present():
		v.Fail("is missing: give %s", what)
	case v.node.Kind != kind:
		v.Fail("must be %s, not %s", what, v.describe())
	}
	return v.doc.err == nil
}

func (v Value) describe() string {
	switch v.node.Kind {
	case yaml.MappingNode:
		return "keys with values"
	case yaml.SequenceNode:
		return "a list"
	default:
		return fmt.Sprintf("%.40q", v.node.Value)
	}
}

// Text returns a required word or phrase.
func (v Value) Text() string {
	if !v.is(yaml.ScalarNode, "some text") {
		return ""
	}
	return v.node.Value
}

// Path returns a required file name, which is written relative to the file that holds it.
func (v Value) Path() string {
	path := filepath.FromSlash(strings.ReplaceAll(v.Text(), `\`, "/"))
	if path == "" || strings.ContainsAny(path, "\r\n") {
		v.Fail("must name a file")
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(v.doc.name), path)
}

// OneOf returns a required choice, whatever its case in the file.
func (v Value) OneOf(choices ...string) string {
	what := "one of " + strings.Join(choices, ", ")
	if !v.is(yaml.ScalarNode, what) {
		return ""
	}
	choice := strings.ToLower(strings.TrimSpace(v.node.Value))
	if !slices.Contains(choices, choice) {
		v.Fail("must be %s, not %s", what, v.describe())
	}
	return choice
}

// Flag returns an optional truth value, which is false if absent.
func (v Value) Flag() bool {
	if !v.Present() || !v.is(yaml.ScalarNode, "true or false") {
		return false
	}
	switch strings.ToLower(strings.TrimSpace(v.node.Value)) {
	case "true", "yes", "on", "1", "1.0":
		return true
	case "false", "no", "off", "0", "0.0":
	default:
		v.Fail("must be true or false, not %s", v.describe())
	}
	return false
}

// Float returns a required number in [low, high].
func (v Value) Float(low, high float64) float64 {
	if !v.is(yaml.ScalarNode, "a number") {
		return low
	}
	x, err := strconv.ParseFloat(strings.TrimSpace(v.node.Value), 64)
	switch {
	case err != nil || !geom.Finite(x):
		v.Fail("must be a finite number such as 0.25, with no unit, not %s", v.describe())
	case x < low || x > high:
		v.Fail("must be from %.8g to %.8g, not %.8g", low, high, x)
	default:
		return x
	}
	return low
}

// FloatOr is Float for a key that may be left out, though not left empty.
func (v Value) FloatOr(absent, low, high float64) float64 {
	if v.node == nil {
		return absent
	}
	return v.Float(low, high)
}

// Int returns a required whole number in [low, high].
func (v Value) Int(low, high int) int {
	x := v.Float(float64(low), float64(high))
	if x != math.Trunc(x) {
		v.Fail("must be a whole number, not %g", x)
	}
	return int(x)
}

// List returns the items of an optional list.
func (v Value) List(most int) []Value {
	if !v.Present() || !v.is(yaml.SequenceNode, "a list") {
		return nil
	}
	if len(v.node.Content) > most {
		v.Fail("has %d items; the limit is %d", len(v.node.Content), most)
		return nil
	}
	return v.items()
}

func (v Value) items() []Value {
	v.remarkOnCommas()
	items := make([]Value, len(v.node.Content))
	for i, node := range v.node.Content {
		items[i] = v.child(node, "", i)
	}
	return items
}

// Tuple returns the items of a required list with one of the given lengths. The form, such as "[x, y]", is
// for messages. After a fault the result has the first length.
func (v Value) Tuple(form string, lengths ...int) []Value {
	if v.is(yaml.SequenceNode, form) && !slices.Contains(lengths, len(v.node.Content)) {
		v.Fail("must be %s, not a list of %d%s", form, len(v.node.Content), v.commaAdvice())
	}
	if v.doc.err != nil {
		return slices.Repeat([]Value{v}, lengths[0])
	}
	return v.items()
}

// Coordinate returns one required number of a point or a pose.
func (v Value) Coordinate() float64 { return v.Float(-MaxCoordinate, MaxCoordinate) }

// Point returns a required [x, y].
func (v Value) Point() geom.Vec {
	t := v.Tuple("[x, y]", 2)
	return geom.Vec{X: t[0].Coordinate(), Y: t[1].Coordinate()}
}

// Pose returns a required [x, y, yaw].
func (v Value) Pose() geom.Pose {
	t := v.Tuple("[x, y, yaw]", 3)
	return geom.Pose{X: t[0].Coordinate(), Y: t[1].Coordinate(), Yaw: t[2].Yaw()}
}

// Yaw returns a required direction, in radians.
func (v Value) Yaw() float64 {
	yaw := v.Coordinate()
	if err := geom.CheckRadians(yaw); err != nil {
		v.Fail("%v", err)
	}
	return yaw
}

// Points returns a required list of at least one [x, y].
func (v Value) Points(most int) []geom.Vec {
	var points []geom.Vec
	for _, item := range v.List(most) {
		points = append(points, item.Point())
	}
	if len(points) == 0 {
		v.Fail("is missing: give a list of [x, y]")
	}
	return points
}

// MaxCorners is the most that a polygon may have.
const MaxCorners = 256

// Polygon returns a required convex outline.
func (v Value) Polygon() geom.Footprint {
	outline, err := geom.Polygon(v.Points(MaxCorners))
	if err != nil {
		v.Fail("%v", err)
	}
	return outline
}
