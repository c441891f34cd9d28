package wire

import (
	"crypto/md5"
	"fmt"
	"slices"
	"strings"
)

const headerName = "std_msgs/msg/Header"

// ros1Builtins are the messages of ROS 2 that are primitives in ROS 1.
var ros1Builtins = map[string]string{"builtin_interfaces/msg/Time": "time", "builtin_interfaces/msg/Duration": "duration"}

// ShortName is the type's name in ROS 1 and inside .msg files, such as sensor_msgs/Range.
func (s *Schema) ShortName() string { return shortName(s.Name) }

func shortName(name string) string { return strings.Replace(name, "/msg/", "/", 1) }

// Text is the content of the type's .msg file.
func (s *Schema) Text() string {
	var text strings.Builder
	for _, line := range s.lines(func(f field) string { return f.message.ShortName() + f.brackets() }) {
		text.WriteString(line + "\n")
	}
	return text.String()
}

// Definition is Text followed by that of every type inside, as ROS 1 connections and bags of both kinds carry it.
func (s *Schema) Definition() string {
	var text strings.Builder
	text.WriteString(s.Text())
	for _, part := range s.Parts() {
		fmt.Fprintf(&text, "%s\nMSG: %s\n%s", strings.Repeat("=", 80), part.ShortName(), part.Text())
	}
	return text.String()
}

// Parts lists the types inside this one, at any depth, once each.
func (s *Schema) Parts() []*Schema { return s.appendParts(nil) }

func (s *Schema) appendParts(parts []*Schema) []*Schema {
	for _, f := range s.fields {
		if s.primitiveOf(f) == "" && !slices.ContainsFunc(parts, func(p *Schema) bool { return p.Name == f.message.Name }) {
			parts = f.message.appendParts(append(parts, f.message))
		}
	}
	return parts
}

// MD5 is the md5sum by which ROS 1 tells types apart. It has a meaning only for the distribution ROS1.
func (s *Schema) MD5() string {
	lines := s.lines(func(f field) string { return f.message.MD5() })
	return fmt.Sprintf("%x", md5.Sum([]byte(strings.Join(lines, "\n"))))
}

func (s *Schema) lines(messageType func(field) string) []string {
	lines := slices.Clone(s.constants)
	if s.ros1 && s.Name == headerName {
		lines = append(lines, "uint32 seq")
	}
	for _, f := range s.fields {
		if primitive := s.primitiveOf(f); primitive != "" {
			lines = append(lines, primitive+f.brackets()+" "+f.name)
		} else {
			lines = append(lines, messageType(f)+" "+f.name)
		}
	}
	return lines
}

func (s *Schema) primitiveOf(f field) string {
	if f.message != nil && s.ros1 {
		return ros1Builtins[f.message.Name]
	}
	return f.primitive
}

func (f field) brackets() string {
	switch f.count {
	case single:
		return ""
	case sequence:
		return "[]"
	default:
		return fmt.Sprintf("[%d]", f.count)
	}
}
