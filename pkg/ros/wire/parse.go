package wire

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Limits on a definition, far above real use.
const (
	maxFields = 4096 // with every nested type spelt out
	maxDepth  = 32
)

var (
	// The type, its bound, the brackets and their content, the name, and the sign of a constant.
	declaration = regexp.MustCompile(`^([\w/]+)(?:<=\d+)?(\[(<=)?(\d{0,8})\])?\s+(\w+)\s*(=)?`)

	errComplex = fmt.Errorf("has over %d fields or %d levels", maxFields, maxDepth)
)

// parse reads a ROS 2 type's definition, in the form that Schema.Definition writes.
func parse(name, definition string) (*Schema, error) {
	p := parser{sections: map[string][]string{}}
	root := shortName(name)
	section := root
	p.sections[root] = nil
	for line := range strings.Lines(definition) {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		if next, ok := strings.CutPrefix(line, "MSG:"); ok {
			section = shortName(strings.TrimSpace(next))
			p.sections[section] = nil
		} else if strings.Trim(line, "=") != "" {
			p.sections[section] = append(p.sections[section], line)
		}
	}
	return p.schema(root, 0)
}

type parser struct {
	sections map[string][]string // the lines of each type
	fields   int
}

func (p *parser) schema(name string, depth int) (*Schema, error) {
	lines, ok := p.sections[name]
	if !ok {
		return nil, errors.New("lacks the type " + name)
	}
	p.fields += len(lines)
	if p.fields > maxFields || depth > maxDepth {
		return nil, errComplex
	}
	s := &Schema{Name: strings.Replace(name, "/", "/msg/", 1)}
	for _, line := range lines {
		parts := declaration.FindStringSubmatch(line)
		if parts == nil {
			return nil, fmt.Errorf("has the unreadable line %.80q", line)
		}
		kind := parts[1]
		brackets := parts[2]
		bounded := parts[3] != ""
		length := parts[4]
		constant := parts[6] != ""
		if constant {
			continue
		}
		f := field{name: parts[5]}
		if brackets != "" {
			f.count, _ = strconv.Atoi(length)
			if bounded || f.count == 0 {
				f.count = sequence
			}
		}
		if _, number := numbers[kind]; number || kind == "string" {
			f.primitive = kind
		} else {
			if !strings.Contains(kind, "/") {
				kind = name[:strings.Index(name, "/")+1] + kind
			}
			var err error
			if f.message, err = p.schema(shortName(kind), depth+1); err != nil {
				return nil, err
			}
		}
		s.fields = append(s.fields, f)
	}
	return s, nil
}
