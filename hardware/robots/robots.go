// Package robots holds the built-in robot files, and finds a robot by its name or its path.
package robots

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"modnav/pkg/robot"
)

//go:embed *.yaml
var files embed.FS

// Names lists the built-in robots.
func Names() []string {
	entries, _ := files.ReadDir(".") // the root of an embedded tree always exists
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), ".yaml")
	}
	return names
}

// BuiltIn returns the built-in robot of that name.
func BuiltIn(name string) (robot.Robot, error) {
	file := strings.ToLower(name) + ".yaml"
	data, err := files.ReadFile(file)
	if err != nil {
		return robot.Robot{}, fmt.Errorf("%q is neither a robot file nor a built-in robot (%s)", name, strings.Join(Names(), ", "))
	}
	return robot.Parse(file, data)
}

// Load returns the robot in the given file or, if there is no such file, the built-in one of that name.
func Load(nameOrPath string) (robot.Robot, error) {
	if info, err := os.Stat(nameOrPath); err == nil && !info.IsDir() || filepath.Ext(nameOrPath) != "" {
		return robot.Load(nameOrPath)
	}
	return BuiltIn(nameOrPath)
}
