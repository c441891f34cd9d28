package yamlfile

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// Unquoted returns the list that a text such as "[[1, 2], [3, 4]]" spells, as ROS parameters must write nested lists.
// Any other value is returned as it is.
func (v Value) Unquoted() Value {
	if !v.Present() || v.node.Kind != yaml.ScalarNode || !strings.HasPrefix(strings.TrimSpace(v.node.Value), "[") {
		return v
	}
	var inner yaml.Node
	// The blank lines keep the line numbers in messages those of the file.
	text := strings.Repeat("\n", v.line-1) + v.node.Value
	if yaml.Unmarshal([]byte(text), &inner) != nil {
		v.Fail("is a list in quotes that is not valid: check its brackets and commas")
		return v
	}
	v.node = inner.Content[0]
	return v
}
