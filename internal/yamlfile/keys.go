package yamlfile

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"
)

// Version is the newest edition of modnav's own formats. A file may state the one it was written for.
const Version = 1

const maxMergeDepth = 16

// Fields is a set of keys with values.
type Fields struct {
	Value
	given map[string]Value
}

// Get returns the value under a key, which may be absent.
func (f Fields) Get(key string) Value {
	if value, ok := f.given[key]; ok {
		return value
	}
	return f.child(nil, key, -1)
}

// Fields returns a required mapping, in which any key but the known ones is a fault.
func (v Value) Fields(known ...string) Fields { return v.fields(known, true) }

// ForeignFields is Fields for a format that other programs extend: an unknown key is a fault only if it looks
// like a slip for a known one that is not given.
func (v Value) ForeignFields(known ...string) Fields { return v.fields(known, false) }

// Document is Fields for the root of one of modnav's own formats, which may also hold a version.
func (v Value) Document(known ...string) Fields {
	if version := v.ForeignFields("version").Get("version"); version.Present() && version.Int(1, 1e6) > Version {
		version.Fail("is newer than %d, which this modnav reads; upgrade modnav", Version)
	}
	return v.Fields(append(known, "version")...)
}

func (v Value) fields(known []string, strict bool) Fields {
	f := Fields{Value: v, given: map[string]Value{}}
	for _, key := range f.gather(v, 0) {
		name, place := key.Value, Value{doc: v.doc, key: v.key, line: key.Line}
		if slices.Contains(known, name) {
			continue
		}
		guess := Suggest(name, known)
		_, taken := f.given[guess]
		switch {
		case guess != "" && (strict || !taken):
			place.Fail("has an unknown key %.40q; did you mean %s?", name, guess)
		case strict:
			place.Fail("has an unknown key %.40q; the keys are %s", name, strings.Join(known, ", "))
		}
	}
	return f
}

// gather adds a mapping's entries, and then those that it merges with <<, and returns the keys that were new.
func (f Fields) gather(from Value, depth int) (added []*yaml.Node) {
	if depth > maxMergeDepth {
		from.Fail("merges itself")
	}
	if !from.is(yaml.MappingNode, "keys with values, as in `key: value`") {
		return nil
	}
	var merged []Value
	lines := map[string]int{}
	for pair := range slices.Chunk(from.node.Content, 2) {
		key, value := pair[0], f.child(pair[1], pair[0].Value, -1)
		_, overridden := f.given[key.Value]
		switch {
		case key.Tag == "!!merge" && value.node.Kind == yaml.SequenceNode:
			merged = append(merged, value.List(maxMergeDepth)...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case lines[key.Value] > 0:
			Value{doc: f.doc, key: f.key, line: key.Line}.Fail("has %.40q twice; the first is on line %d", key.Value, lines[key.Value])
		case !overridden:
			f.given[key.Value], added = value, append(added, key)
		}
		lines[key.Value] = key.Line
	}
	for _, source := range merged {
		added = append(added, f.gather(source, depth+1)...)
	}
	return added
}

// Suggest returns the choice that a word is most likely a slip for, or "" if none is close.
func Suggest(word string, choices []string) string {
	if len(word) > 100 {
		return ""
	}
	word = strings.ToLower(strings.TrimSpace(word))
	best, least := "", max(1, (len(word)+2)/3)+1
	for _, choice := range choices {
		if edits := levenshtein.ComputeDistance(word, strings.ToLower(choice)); edits < least {
			best, least = choice, edits
		}
	}
	return best
}
