// Package scenarios finds scenarios and suites by what a user calls them: a path, or the name of a built-in one.
package scenarios

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"modnav/hardware/sim"
	"modnav/pkg/robot"
)

// Entry is one scenario of a suite. It is loaded when its turn comes, so that a suite never holds all its maps.
type Entry struct {
	Name string
	Load func() (*sim.Scenario, error)
}

// Suite lists the scenarios in a folder. A substitute, if not nil, is the robot in all of them.
func Suite(dir string, substitute *robot.Robot) ([]Entry, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var suite []Entry
	for _, file := range files {
		// Editors and macOS leave hidden files with the same ending.
		if name, ok := strings.CutSuffix(file.Name(), ".yaml"); ok && !file.IsDir() && !strings.HasPrefix(name, ".") {
			suite = append(suite, Entry{name, func() (*sim.Scenario, error) { return sim.Load(filepath.Join(dir, file.Name()), substitute) }})
		}
	}
	if len(suite) == 0 {
		return nil, fmt.Errorf("%s holds no *.yaml scenario", dir)
	}
	return suite, nil
}

// Only keeps the entries whose names match any of the shell patterns, or all if there are none.
func Only(suite []Entry, patterns []string) ([]Entry, error) {
	if len(patterns) == 0 {
		return suite, nil
	}
	for _, pattern := range patterns {
		if !slices.ContainsFunc(suite, func(e Entry) bool { return e.matches(pattern) }) {
			return nil, fmt.Errorf("no scenario matches %q; their names are like %q", pattern, suite[0].Name)
		}
	}
	return slices.DeleteFunc(slices.Clone(suite), func(e Entry) bool { return !slices.ContainsFunc(patterns, e.matches) }), nil
}

func (e Entry) matches(pattern string) bool {
	matched, _ := filepath.Match(strings.TrimSuffix(pattern, ".yaml"), e.Name) // a malformed pattern matches nothing
	return matched
}
