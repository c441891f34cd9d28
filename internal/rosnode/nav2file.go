package rosnode

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"modnav/pkg/ros/bus/live"
	"modnav/pkg/ros/bus/ros2"
)

// A nav2File is the parameters as Nav2's nodes would get them, in the namespace of one of ours.
type nav2File struct {
	overrides ros2.Overrides
	sibling   string
}

// A nav2Node is what one of them is given, less what is given to every node.
type nav2Node struct {
	name      string
	overrides ros2.Overrides
}

func (f nav2File) namespace() string { return path.Dir(f.sibling) }

func (f nav2File) node(name string) nav2Node {
	n := nav2Node{name: path.Base(name)}
	for _, o := range f.overrides {
		if o.AppliesTo(path.Join(f.namespace(), name)) && !o.AppliesTo(f.sibling) {
			n.overrides = append(n.overrides, o)
		}
	}
	return n
}

// matching returns the parameters with one of the names, in which * stands for a plugin's.
func (n nav2Node) matching(names ...string) (found ros2.Overrides) {
	for _, o := range n.overrides {
		if slices.ContainsFunc(names, func(name string) bool { return matches(name, o.Name) }) {
			found = append(found, o)
		}
	}
	return found
}

func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // the patterns are constants
	return matched
}

// get returns a parameter, whose value is empty text if it is not given.
func (n nav2Node) get(name string) ros2.Override {
	for _, o := range slices.Backward(n.overrides) {
		if o.Name == name {
			return o
		}
	}
	return ros2.Override{Name: name, Value: ""}
}

func (n nav2Node) text(name string) string { return fmt.Sprint(n.get(name).Value) }

// words reads a list of names, which Nav2 has in some places as one text with spaces.
func (n nav2Node) words(name string) []string {
	return strings.Fields(strings.Trim(n.text(name), "[]"))
}

// isOff reports whether a switch is set to false. Nav2's are on by default.
func (n nav2Node) isOff(name string) bool {
	var on bool
	return live.Convert(n.get(name).Value, &on) == nil && !on
}

// refuse stops the start over something that the user asked for, and that modnav cannot honour.
func (n nav2Node) refuse(parameter, what, cure string) error {
	const form = "%s.%s asks for %s, which modnav does not support; %s"
	return n.get(parameter).Blame(fmt.Errorf(form, n.name, parameter, what, cure))
}
