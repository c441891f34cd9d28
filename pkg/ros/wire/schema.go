package wire

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"modnav/msgs"
)

// Schema is a message type as one distribution defines it.
type Schema struct {
	Name      string // in the form of ROS 2, such as sensor_msgs/msg/Range
	constants []string
	fields    []field
	ros1      bool
}

const (
	single   = 0
	sequence = -1
)

type field struct {
	name      string
	primitive string  // empty for a message
	message   *Schema // nil for a primitive
	count     int     // single, sequence or an array's length
	late      bool    // older distributions lack it
}

// numbers gives the Go kind of every primitive but string.
var numbers = map[string]reflect.Kind{
	"bool": reflect.Bool, "byte": reflect.Uint8, "char": reflect.Uint8,
	"int8": reflect.Int8, "int16": reflect.Int16, "int32": reflect.Int32, "int64": reflect.Int64,
	"uint8": reflect.Uint8, "uint16": reflect.Uint16, "uint32": reflect.Uint32, "uint64": reflect.Uint64,
	"float32": reflect.Float32, "float64": reflect.Float64,
}

func schemaOf(t reflect.Type, d Distro) (*Schema, error) {
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%v has no ROS form", t)
	}
	members, err := membersOf(t, d)
	if err != nil {
		return nil, err
	}
	s := &Schema{Name: msgs.Name(t), constants: msgs.Constants(t), ros1: d == ROS1}
	for _, m := range members {
		if !m.exists {
			continue
		}
		f, element := field{name: m.name, late: m.late}, m.Type
		switch element.Kind() {
		case reflect.Slice:
			f.count, element = sequence, element.Elem()
		case reflect.Array:
			f.count, element = element.Len(), element.Elem()
		}
		if kind := element.Kind(); m.primitive != "" {
			f.primitive = m.primitive
		} else if kind == reflect.String || numbers[kind.String()] == kind {
			f.primitive = kind.String()
		} else if f.message, err = schemaOf(element, d); err != nil {
			return nil, fmt.Errorf("%v.%s: %w", t, m.Name, err)
		}
		s.fields = append(s.fields, f)
	}
	return s, nil
}

// A member is a struct's field with its tag read.
type member struct {
	reflect.StructField
	name, primitive string
	exists, late    bool
}

func membersOf(t reflect.Type, d Distro) ([]member, error) {
	var members []member
	for f := range t.Fields() {
		if !f.IsExported() || f.Type.Kind() == reflect.Array && f.Type.Len() == 0 {
			return nil, fmt.Errorf("%v.%s has no ROS form", t, f.Name)
		}
		m := member{StructField: f, name: SnakeCase(f.Name), exists: true}
		for option := range strings.SplitSeq(f.Tag.Get("ros"), ",") {
			key, value, _ := strings.Cut(option, "=")
			switch limit, known := distros[value]; {
			case option == "":
			case key == "since" && known:
				m.exists, m.late = m.exists && d >= limit, true
			case key == "until" && known:
				m.exists = m.exists && d <= limit
			case key == "name":
				m.name = value
			case key == "ros1":
				if d == ROS1 {
					m.name = value
				}
			case key == "type" && numbers[value] == reflect.Uint8:
				m.primitive = value
			default:
				return nil, fmt.Errorf("%v.%s has the unknown tag %q", t, f.Name, option)
			}
		}
		members = append(members, m)
	}
	return members, nil
}

var (
	wordStart  = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	acronymEnd = regexp.MustCompile(`([A-Z])([A-Z][a-z]{2})`) // two letters, so that IDs stays one word
)

// SnakeCase returns the ROS name of a Go field.
func SnakeCase(name string) string {
	return strings.ToLower(wordStart.ReplaceAllString(acronymEnd.ReplaceAllString(name, "${1}_$2"), "${1}_$2"))
}
