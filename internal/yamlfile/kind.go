package yamlfile

import (
	"bytes"
	"slices"
)

// A Kind is one of the sorts of file that people keep side by side, and so mix up.
type Kind struct {
	name  string
	marks []string // keys that no other kind has
}

// The kinds.
var (
	Robot    = Kind{"a robot file", []string{"max_speed", "radius", "footprint"}}
	Scenario = Kind{"a scenario", []string{"start", "goal"}}
	Map      = Kind{"a map", []string{"image", "resolution"}}
	Site     = Kind{"a site file", []string{"places", "keep_out", "speed_zones", "routes"}}
)

// Expect returns the root of a file, having failed if the file is plainly of another kind.
func (v Value) Expect(want Kind) Value {
	if !v.IsMapping() || v.marked(want) {
		return v
	}
	for _, other := range []Kind{Robot, Scenario, Map, Site} {
		if v.marked(other) {
			Value{doc: v.doc}.Fail("is %s, not %s", other.name, want.name)
		}
	}
	return v
}

// mentionedIn reports whether a file may be of the kind, without parsing it.
func (k Kind) mentionedIn(data []byte) bool {
	return slices.ContainsFunc(k.marks, func(key string) bool { return bytes.Contains(data, []byte(key)) })
}

func (v Value) marked(kind Kind) bool {
	for key := range v.Entries() {
		if slices.Contains(kind.marks, key) {
			return true
		}
	}
	return false
}
