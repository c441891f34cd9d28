package rosnode

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"modnav/internal/yamlfile"
	"modnav/pkg/ros/bus/live"
	"modnav/pkg/ros/bus/ros2"
)

// particular are the parameters that only some nodes have. Given to every node, they are no slip for another.
var particular = []string{
	"goal_tolerance", "initial_pose", "cmd_vel_type", "port", "record", "learn", "trace", "seed", "listens_for", "view_address",
}

// slipFor returns the parameter that an unknown name was probably meant to be, or "".
func slipFor(name string, candidates []string) string {
	if slices.Contains(particular, name) {
		return ""
	}
	return yamlfile.Suggest(name, candidates)
}

// checkSpelling refuses what looks like a slip for one of a node's parameters, or for its name, since a limit that is
// silently ignored is dangerous. Anything else may be meant for another program.
func checkSpelling(overrides ros2.Overrides, n *live.Node, fullName string) error {
	var notGiven []string
	for _, p := range n.Parameters() {
		if _, given := overrides.Find(fullName, p.Name); !given {
			notGiven = append(notGiven, p.Name)
		}
	}
	for _, o := range overrides {
		_, declared := n.Parameter(o.Name)
		switch node := path.Base(o.Nodes); {
		case declared && !o.AppliesTo(fullName) && misnames(node, n.Name()) && node != path.Base(fullName):
			return o.Blame(fmt.Errorf("%s is set for a node named %s; did you mean %s, or /** for every node?", o.Name, node, n.Name()))
		case declared || !o.AppliesTo(fullName):
		case slipFor(o.Name, notGiven) != "":
			return o.Blame(fmt.Errorf("there is no parameter %s; did you mean %s?", o.Name, slipFor(o.Name, notGiven)))
		case !strings.HasSuffix(o.Nodes, "*"):
			n.Log().Warn(o.Blame(fmt.Errorf("this node has no parameter %s, so it is ignored", o.Name)).Error())
		}
	}
	return nil
}

// misnames reports whether a name in a parameter file is the program's, or a slip for the node's. One that only adds
// to it, such as driver2, is another node.
func misnames(given, node string) bool {
	slip := yamlfile.Suggest(given, []string{node}) != "" && !strings.Contains(given, node)
	return given == "modnav" || slip && !slices.Contains(Names(), given)
}

func parameterNames(nodes []*live.Node) (names []string) {
	for _, n := range nodes {
		for _, p := range n.Parameters() {
			names = append(names, p.Name)
		}
	}
	return names
}
