// Package paramfile reads ROS 2 parameters from files and from the command line.
package paramfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"modnav/internal/yamlfile"
	"modnav/pkg/ros/bus/ros2"
)

const (
	section    = "ros__parameters"
	maxItems   = 10_000
	maxNesting = 32 // also ends an anchor that holds itself
)

// Read takes -p and --params-file out of a command line's ROS arguments, and returns the rest for rcl.
// rcl's own reader refuses [1, 2.5] and [], and forgets which line a value was on.
func Read(arguments []string) (all ros2.Overrides, rest []string, err error) {
	for i := 0; i < len(arguments) && err == nil; i++ {
		switch option := arguments[i]; {
		case option != "-p" && option != "--param" && option != "--params-file":
			rest = append(rest, option)
		case i+1 == len(arguments):
			err = fmt.Errorf("%s needs a value after it", option)
		case option == "--params-file":
			i++
			root := yamlfile.Read(ExpandHome(arguments[i]))
			readNodes(&all, root, nil)
			err = root.Err()
		default:
			i++
			err = readRule(&all, arguments[i])
		}
	}
	return all, rest, err
}

// ExpandHome replaces a leading ~/, which a shell leaves alone after :=.
func ExpandHome(path string) string {
	home, err := os.UserHomeDir()
	if rest, found := strings.CutPrefix(path, "~/"); found && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}

// readRule reads [NODE:]NAME:=VALUE.
func readRule(all *ros2.Overrides, rule string) error {
	o := ros2.Override{Nodes: "/**", Value: ""}
	target, text, found := strings.Cut(rule, ":=")
	if !found || target == "" {
		return fmt.Errorf("-p %s: write NAME:=VALUE", rule)
	}
	o.Name = target
	if strings.Contains(target, ":") {
		o.Nodes, o.Name, _ = strings.Cut(target, ":")
	}
	// Only lists and quoted text need YAML, and it would cut a path short at " #".
	o.Value = text
	if strings.IndexAny(text, `["'`) == 0 {
		value := yamlfile.Parse("-p "+rule, []byte(text))
		o.Value = plainValue(value, 0)
		if value.Err() != nil {
			return value.Err()
		}
	}
	*all = append(*all, o)
	return nil
}

// readNodes goes down through namespaces and nodes' names.
func readNodes(all *ros2.Overrides, v yamlfile.Value, path []string) {
	for key, value := range v.Entries() {
		switch {
		case key == section && len(path) == 0:
			value.Fail("must be under a node's name, or under /** for every node")
		case key == section:
			readValues(all, value, strings.ReplaceAll(strings.Join(path, "/"), "//", "/"), nil)
		case yamlfile.Suggest(key, []string{section}) != "":
			value.Fail("is misspelt: write %s, with two underscores", section)
		case value.IsMapping() && len(path) < maxNesting:
			readNodes(all, value, append(path, key))
		case value.Present():
			value.Fail("is outside any %s; a parameter file starts with `/**:` and, indented below it, `%s:`", section, section)
		}
	}
}

func readValues(all *ros2.Overrides, v yamlfile.Value, nodes string, path []string) {
	switch {
	case len(path) == 0 && !v.Present():
	case !v.Present():
		v.Fail("has no value; give one, or remove the line")
	case len(path) == 0 || v.IsMapping() && len(path) < maxNesting:
		for key, value := range v.Entries() {
			readValues(all, value, nodes, append(path, key))
		}
	default:
		*all = append(*all, ros2.Override{Nodes: nodes, Name: strings.Join(path, "."), Value: plainValue(v, 0), Place: v.Place()})
	}
}

// plainValue is text, or a list of plain values. The parameter's own type says what the text means.
func plainValue(v yamlfile.Value, depth int) any {
	if v.IsList() && depth < maxNesting {
		items := []any{}
		for _, item := range v.List(maxItems) {
			items = append(items, plainValue(item, depth+1))
		}
		return items
	}
	text := v.Text()
	if depth == 0 && strings.HasPrefix(text, "[") { // Nav2 has its footprints in quotes
		if quoted := yamlfile.Parse(v.Place(), []byte(text)); quoted.IsList() {
			if items := plainValue(quoted, 1); quoted.Err() == nil {
				return items
			}
		}
	}
	return text
}
