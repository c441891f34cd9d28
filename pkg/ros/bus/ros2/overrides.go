package ros2

import (
	"fmt"
	"slices"
	"strings"

	"modnav/pkg/ros/bus/live"
)

// Transport is one process's connection to ROS 2.
type Transport interface {
	live.Transport
	// Nodes gives the full name of each node that has connected, after remapping.
	Nodes() []string
	// Close lets what was published arrive, and leaves the graph.
	Close() error
}

// Override is one parameter as a user gave it.
type Override struct {
	Nodes string // a node's full name, in which * stands for one part and ** for any number
	Name  string
	Value any    // as live.Convert takes it
	Place string // FILE:LINE, or empty for the command line
}

// Blame adds the override's place, if it has one, to an error.
func (o Override) Blame(err error) error {
	if o.Place == "" {
		return err
	}
	return fmt.Errorf("%s: %w", o.Place, err)
}

// Overrides are in the order given, and the last wins.
type Overrides []Override

// Find returns the override of a parameter for the node with the given full name.
func (all Overrides) Find(node, name string) (Override, bool) {
	for _, o := range slices.Backward(all) {
		if o.Name == name && o.AppliesTo(node) {
			return o, true
		}
	}
	return Override{}, false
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
