package robotfile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"modnav/hardware/robots"
)

// Names lists the built-in robots.
func Names() []string {
	entries, _ := robots.Files.ReadDir(".") // the root of an embedded tree always exists
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), ".yaml")
	}
	return names
}

// Rough starts the names of the built-in robots that have real sensors' habits.
const Rough = "rough-"

// PlainNames lists the built-in robots whose sensors are flawless but for noise.
func PlainNames() []string {
	return slices.DeleteFunc(Names(), func(name string) bool { return strings.HasPrefix(name, Rough) })
}

// BuiltIn returns the built-in robot of that name.
func BuiltIn(name string) (robots.Spec, error) {
	file := strings.ToLower(name) + ".yaml"
	data, err := robots.Files.ReadFile(file)
	if err != nil {
		return robots.Spec{}, fmt.Errorf("%q is neither a robot file nor a built-in robot (%s)", name, strings.Join(Names(), ", "))
	}
	return Parse(file, data)
}

// Find returns the robot in the given file or, if there is no such file, the built-in one of that name.
func Find(nameOrPath string) (robots.Spec, error) {
	if info, err := os.Stat(nameOrPath); err == nil && !info.IsDir() || filepath.Ext(nameOrPath) != "" {
		return Load(nameOrPath)
	}
	return BuiltIn(nameOrPath)
}
