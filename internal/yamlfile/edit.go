package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// The library cannot write a file back as it was typed, so these edit its text. They only guess where an entry's text
// ends: each guess is read back, and counts if it means what was intended and nothing else.

var errLayout = errors.New("is laid out in a way that cannot be changed safely from here; edit it by hand")

// Insert returns the text with `name: value` added under a part at its top level. Every byte that was there stays.
func Insert(text []byte, part, name, value string) ([]byte, error) {
	s, err := parseSource(text)
	if err != nil {
		return nil, err
	}
	entry := keyFor(name) + ": " + value
	var added map[string]any
	if err := yaml.Unmarshal([]byte(entry), &added); err != nil {
		return nil, err
	}
	if _, taken := s.meaning[part][name]; taken {
		return nil, fmt.Errorf("has %.40q under %s already; choose another name, or remove that first", name, part)
	}
	if s.meaning[part] == nil {
		s.meaning[part] = map[string]any{}
	}
	s.meaning[part][name] = added[name]

	key, entries := entryOf(s.root, part)
	switch {
	case key == nil && inBraces(s.root):
		return s.intoBraces(s.root, part+": {"+entry+"}")
	case key == nil:
		return s.append(part+":", "  "+entry)
	case inBraces(entries):
		return s.intoBraces(entries, entry)
	case len(entries.Content) == 0:
		return s.afterLine(key, strings.Repeat(" ", key.Column+1)+entry)
	default:
		return s.afterLine(lastOf(entries), strings.Repeat(" ", entries.Content[0].Column-1)+entry)
	}
}

// Remove returns the text without one entry of a part at its top level. A comment on the entry's own lines goes with it.
func Remove(text []byte, part, name string) ([]byte, error) {
	s, err := parseSource(text)
	if err != nil {
		return nil, err
	}
	if _, found := s.meaning[part][name]; !found {
		return nil, fmt.Errorf("has no %.40q under %s", name, part)
	}
	delete(s.meaning[part], name)
	_, entries := entryOf(s.root, part)
	key, value := entryOf(entries, name)
	switch {
	case key == nil: // it is merged in from elsewhere
		return nil, errLayout
	case inBraces(entries):
		return s.splice(s.offset(key), s.matchesAfter(s.offset(lastOf(value)), closing), "")
	default:
		return s.splice(s.lines[key.Line-1], s.lineEnds(lastOf(value)), "")
	}
}

var (
	lineBreak = regexp.MustCompile("\r\n|[\r\n\u0085\u2028\u2029]") // as the library counts them
	closing   = regexp.MustCompile(`[\]}](\s*,)? *`)
	opening   = regexp.MustCompile(`\{`)
	plainKey  = regexp.MustCompile(`^\pL[\pL\pN _-]*$`)
)

// mostGuesses bounds the times that a file is read back.
const mostGuesses = 8

// A source is a file's text, and what it should mean.
type source struct {
	text    []byte
	root    *yaml.Node // nil if there is nothing but comments
	lines   []int      // where each begins, and then the end
	newline string
	meaning map[string]map[string]any
}

func parseSource(text []byte) (*source, error) {
	if !utf8.Valid(text) {
		return nil, errors.New("is not UTF-8; save it so")
	}
	s := &source{text: text, newline: "\n", lines: []int{len(text) - len(bytes.TrimPrefix(text, []byte("\ufeff")))}}
	for _, at := range lineBreak.FindAllIndex(text, -1) {
		s.lines = append(s.lines, at[1])
	}
	s.lines = append(s.lines, len(text))
	if bytes.Contains(text, []byte("\r\n")) {
		s.newline = "\r\n"
	}
	var err error
	s.root, s.meaning, err = meaningOf(text)
	return s, err
}

// meaningOf reads a file as parts with entries. A part that is one value has that under the empty name.
func meaningOf(text []byte) (root *yaml.Node, meaning map[string]map[string]any, err error) {
	var document yaml.Node
	var parts map[string]yaml.Node
	if err = yaml.Unmarshal(text, &document); err == nil && len(document.Content) > 0 {
		root = document.Content[0]
		err = root.Decode(&parts)
	}
	meaning = map[string]map[string]any{}
	for name, part := range parts {
		var entries map[string]any
		if part.Decode(&entries) != nil {
			entries = map[string]any{"": part.Value}
		}
		meaning[name] = entries
	}
	return root, meaning, err
}

func (s *source) means(text []byte) bool {
	_, meaning, err := meaningOf(text)
	for name, entries := range s.meaning {
		if len(entries)+len(meaning[name]) > 0 && !reflect.DeepEqual(entries, meaning[name]) {
			return false
		}
	}
	return err == nil && len(meaning) == len(s.meaning)
}

// splice puts a text in place of what lies between from and the first of some ends that gives the intended meaning.
// A negative from removes nothing.
func (s *source) splice(from int, ends []int, with string) ([]byte, error) {
	for _, end := range ends[:min(len(ends), mostGuesses)] {
		before := s.text[:end]
		if from >= 0 {
			before = s.text[:from]
		}
		if edited := slices.Concat(before, []byte(with), s.text[end:]); s.means(edited) {
			return edited, nil
		}
	}
	return nil, errLayout
}

func (s *source) intoBraces(mapping *yaml.Node, entry string) ([]byte, error) {
	if len(mapping.Content) > 0 {
		entry += ", "
	}
	return s.splice(-1, s.matchesAfter(s.offset(mapping), opening), entry)
}

func (s *source) afterLine(n *yaml.Node, line string) ([]byte, error) {
	if edited, err := s.splice(-1, s.lineEnds(n), line+s.newline); err == nil {
		return edited, nil
	}
	return s.append(line)
}

func (s *source) append(lines ...string) ([]byte, error) {
	if last := s.lines[len(s.lines)-2]; last < len(s.text) { // the last line has no end
		lines = slices.Insert(lines, 0, "")
	}
	return s.splice(-1, []int{len(s.text)}, strings.Join(lines, s.newline)+s.newline)
}

// lineEnds lists where the node's line ends, and each later one.
func (s *source) lineEnds(n *yaml.Node) []int { return s.lines[min(n.Line, len(s.lines)):] }

func (s *source) matchesAfter(from int, pattern *regexp.Regexp) (ends []int) {
	for _, at := range pattern.FindAllIndex(s.text[from:], mostGuesses) {
		ends = append(ends, from+at[1])
	}
	return ends
}

func (s *source) offset(n *yaml.Node) int {
	at := s.lines[n.Line-1]
	for range n.Column - 1 {
		_, size := utf8.DecodeRune(s.text[at:])
		at += size
	}
	return at
}

func entryOf(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	if mapping == nil || mapping.Kind != yaml.MappingNode {
		return nil, nil
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == name {
			return pair[0], pair[1]
		}
	}
	return nil, nil
}

func inBraces(n *yaml.Node) bool { return n != nil && n.Style&yaml.FlowStyle != 0 }

// lastOf returns the last word under a node.
func lastOf(n *yaml.Node) *yaml.Node {
	for len(n.Content) > 0 {
		n = n.Content[len(n.Content)-1]
	}
	return n
}

// keyFor quotes a name that any YAML reader might take for something else.
func keyFor(name string) string {
	if written, _ := yaml.Marshal(name); plainKey.MatchString(name) && string(written) == name+"\n" {
		return name
	}
	return strconv.Quote(name)
}
