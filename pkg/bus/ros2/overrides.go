package ros2

import (
	"strings"

	"modnav/pkg/bus/live"
)

// Transport is one process's connection to ROS 2.
type Transport interface {
	live.Transport
	// Overrides lists the parameters on the command line and in its files, whichever node they are for.
	Overrides() Overrides
	// Nodes gives the full name of each node that has connected, after remapping.
	Nodes() []string
	// Close lets what was published arrive, and leaves the graph.
	Close() error
}

// Override is one parameter as a user gave it.
type Override struct {
	Nodes string // a node's full name, in which * stands for one part and ** for any number
	Name  string
	Value any // as live.Convert takes it
}

// Overrides are in ROS's order, in which the last wins.
type Overrides []Override

// For finds the value of a parameter for the node with the given full name.
func (all Overrides) For(node, name string) (value any, given bool) {
	for _, o := range all {
		if o.Name == name && o.AppliesTo(node) {
			value, given = o.Value, true
		}
	}
	return value, given
}

// AppliesTo reports whether the override is for the node with the given full name. A name with no leading slash
// applies in every namespace, as it does under Nav2's launch files.
func (o Override) AppliesTo(node string) bool {
	pattern := parts(o.Nodes)
	if !strings.HasPrefix(o.Nodes, "/") {
		pattern = append([]string{"**"}, pattern...)
	}
	return matches(pattern, parts(node))
}

func parts(name string) []string { return strings.Split(strings.TrimPrefix(name, "/"), "/") }

func matches(pattern, name []string) bool {
	switch {
	case len(pattern) == 0:
		return len(name) == 0
	case pattern[0] == "**":
		return matches(pattern[1:], name) || len(name) > 0 && matches(pattern, name[1:])
	default:
		return len(name) > 0 && (pattern[0] == "*" || pattern[0] == name[0]) && matches(pattern[1:], name[1:])
	}
}
