// Package version names this build of modnav.
package version

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"
)

// release is set when one is linked.
var release string

// Name is what `modnav --version` prints, and what a recording says that it was made by.
func Name() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return withCommit(cmp.Or(release, info.Main.Version), info.Settings)
	}
	return release
}

// withCommit adds the commit that the program was built from, if Go noted one.
func withCommit(name string, settings []debug.BuildSetting) string {
	i := slices.IndexFunc(settings, func(s debug.BuildSetting) bool { return s.Key == "vcs.revision" })
	if i < 0 {
		return name
	}
	name += fmt.Sprintf(", commit %.12s", settings[i].Value)
	if slices.Contains(settings, debug.BuildSetting{Key: "vcs.modified", Value: "true"}) {
		name += " with changes"
	}
	return name
}
