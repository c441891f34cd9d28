// Package scenarios finds scenarios and suites by what a user calls them: a path, or the name of a built-in one.
//
// A path that exists comes first. The built-in suites are drawn from a seed, and each world depends only on that
// seed, its suite and its number. Every one of them is passable for its own robot.
package scenarios

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/internal/scenariofile"
)

// Default is the scenario that is run when none is named.
const Default = "demo"

// Finder finds scenarios.
type Finder struct {
	Robot *robots.Spec // if not nil, the robot in every scenario
	Seed  uint64       // of the built-in suites' worlds
}

// Entry is one scenario of a suite. It is loaded when its turn comes, so that a suite never holds all its maps.
type Entry struct {
	Name string
	Load func() (*sim.Scenario, error)
}

// Scenario loads a scenario file, a BARN world, an example, or SUITE/NAME of a built-in suite, where NAME may be cut
// short, to its number for one.
func (f Finder) Scenario(name string) (*sim.Scenario, error) {
	if info, err := os.Stat(name); err == nil && !info.IsDir() || filepath.Ext(name) != "" {
		return f.file(name).Load()
	}
	suiteName, wanted, ok := strings.Cut(name, "/")
	if !ok {
		suiteName, wanted = examplesName, name
	}
	suite := f.builtIn(suiteName)
	if i := slices.IndexFunc(suite, func(e Entry) bool { return e.Name == wanted || strings.HasPrefix(e.Name, wanted+"-") }); i >= 0 {
		return suite[i].Load()
	}
	if ok && len(suite) > 0 {
		return nil, fmt.Errorf("the suite %s has no scenario %q: it runs from %s to %s", suiteName, wanted, suite[0].Name, suite[len(suite)-1].Name)
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() || f.builtIn(name) != nil {
		return nil, fmt.Errorf("%s is a whole suite: name one scenario in it, or run `modnav bench %s`", name, name)
	}
	return nil, fmt.Errorf("%q is neither a scenario file nor a built-in scenario (%s)", name, strings.Join(ExampleNames(), ", "))
}

// Suite lists a built-in suite, or a folder's scenario files or else its BARN worlds.
func (f Finder) Suite(name string) ([]Entry, error) {
	info, err := os.Stat(name)
	if err == nil && info.IsDir() {
		suite, err := f.folder(name)
		// A folder for a suite's traces or pictures may well have its name.
		if err == nil || f.builtIn(name) == nil {
			return suite, err
		}
	}
	if suite := f.builtIn(name); suite != nil {
		return suite, nil
	}
	if err == nil {
		return nil, fmt.Errorf("%s is a file, not a folder of scenarios: run one scenario with `modnav sim`", name)
	}
	return nil, fmt.Errorf("%q is neither a folder nor a built-in suite (%s)", name, strings.Join(SuiteNames(), ", "))
}

func (f Finder) folder(dir string) ([]Entry, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, endings := range [][]string{{".yaml", ".yml"}, {barnEnding}} {
		var suite []Entry
		for _, file := range files {
			// Editors and macOS leave hidden files with the same ending.
			if file.IsDir() || strings.HasPrefix(file.Name(), ".") || !slices.Contains(endings, strings.ToLower(filepath.Ext(file.Name()))) {
				continue
			}
			entry := f.file(filepath.Join(dir, file.Name()))
			if slices.ContainsFunc(suite, func(e Entry) bool { return e.Name == entry.Name }) {
				return nil, fmt.Errorf("%s holds two scenarios named %s: rename one", dir, entry.Name)
			}
			suite = append(suite, entry)
		}
		if len(suite) > 0 {
			slices.SortFunc(suite, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
			return suite, nil
		}
	}
	return nil, fmt.Errorf("%s holds no *.yaml scenario and no BARN *.world", dir)
}

func (f Finder) file(path string) Entry {
	if filepath.Ext(path) == barnEnding {
		return f.entry(barnName(path), "jackal", func(s *sim.Scenario) error { return readBARN(s, path) })
	}
	return Entry{scenariofile.NameOf(path), func() (*sim.Scenario, error) { return scenariofile.Load(path, f.Robot) }}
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

// Save writes a suite into a folder as scenario files. It replaces none that is there.
func Save(suite []Entry, dir string, progress func(done, total int)) error {
	for _, entry := range suite {
		path := filepath.Join(dir, entry.Name+".yaml")
		if _, err := os.Stat(path); err == nil {
			return fmt.Errorf("%s is there already: remove it, or name another folder", path)
		}
	}
	for i, entry := range suite {
		s, err := entry.Load()
		if err != nil {
			return err
		}
		if err := scenariofile.Save(s, dir); err != nil {
			return err
		}
		progress(i+1, len(suite))
	}
	return nil
}
