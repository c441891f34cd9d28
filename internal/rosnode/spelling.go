package rosnode

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"modnav/pkg/bus/live"
	"modnav/pkg/bus/ros2"
	"modnav/pkg/yamlfile"
)

// checkSpelling refuses a parameter that looks like a slip for one of ours, since a limit that is silently ignored
// is dangerous. Others may be meant for other programs, unless they are given to one of our nodes by name.
func checkSpelling(overrides ros2.Overrides, nodes []*live.Node, fullNames, rosArguments []string) error {
	known := parameterNames(nodes)
	for _, o := range overrides {
		i := slices.IndexFunc(fullNames, o.AppliesTo)
		if i < 0 {
			continue
		}
		_, declared := nodes[i].Parameter(o.Name)
		place := func() string { return locate(o.Name, rosArguments) }
		if meant := yamlfile.Suggest(o.Name, known); meant != "" && !slices.Contains(known, o.Name) {
			return fmt.Errorf("%sthere is no parameter %s; did you mean %s?", place(), o.Name, meant)
		} else if !declared && !strings.HasSuffix(o.Nodes, "*") {
			nodes[i].Log().Warn(place() + "this node has no parameter " + o.Name + ", so it is ignored")
		}
	}
	return nil
}

func parameterNames(nodes []*live.Node) (names []string) {
	for _, n := range nodes {
		for _, p := range n.Parameters() {
			names = append(names, p.Name)
		}
	}
	return names
}

// locate returns "FILE:LINE: " for a key in the parameter files, since rcl does not say where a value came from.
func locate(name string, rosArguments []string) string {
	key := regexp.MustCompile(`^\s*["']?` + regexp.QuoteMeta(name[strings.LastIndexByte(name, '.')+1:]) + `["']?\s*:`)
	for i := 1; i < len(rosArguments); i++ {
		if file := rosArguments[i]; rosArguments[i-1] == "--params-file" {
			text, _ := os.ReadFile(file) // rcl has just read it; if it is gone, the message only lacks a place
			if line := slices.IndexFunc(strings.Split(string(text), "\n"), key.MatchString); line >= 0 {
				return fmt.Sprintf("%s:%d: ", file, line+1)
			}
		}
	}
	return ""
}
