package yamlfile

import (
	"iter"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// Entries goes through a required mapping whose keys are the writer's to choose, in the file's order.
func (v Value) Entries() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		f := Fields{Value: v, given: map[string]Value{}}
		for _, key := range f.gather(v, 0) {
			if !yield(key.Value, f.given[key.Value]) {
				return
			}
		}
	}
}

// IsMapping reports whether the value is keys with values.
func (v Value) IsMapping() bool { return v.Present() && v.node.Kind == yaml.MappingNode }

// IsList reports whether the value is a list.
func (v Value) IsList() bool { return v.Present() && v.node.Kind == yaml.SequenceNode }

// Place is FILE:LINE, for a fault that is found only after the file has been read.
func (v Value) Place() string { return v.doc.name + ":" + strconv.Itoa(v.line) }
