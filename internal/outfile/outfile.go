// Package outfile writes files whole or not at all, and keeps a command from writing two things to one file.
package outfile

import (
	"fmt"
	"os"
	"path/filepath"
)

// Claims are the files that a command will write. The zero value has none.
type Claims struct{ made []claim }

type claim struct{ by, path string }

// Add claims a file for a flag or a parameter, unless another has it. An empty path claims nothing.
func (c *Claims) Add(by, path string) error {
	if path == "" {
		return nil
	}
	for _, earlier := range c.made {
		if Same(earlier.path, path) {
			return fmt.Errorf("%s and %s would both write %s; give each a name of its own", earlier.by, by, path)
		}
	}
	c.made = append(c.made, claim{by, path})
	return nil
}

// Same reports whether two paths lead to one file, which need not exist yet. Devices, such as /dev/null, may be shared.
func Same(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(first, second) && first.Mode().IsRegular()
	}
	return resolve(a) == resolve(b)
}

// resolve follows links as far as they go, even to a file that is not there.
func resolve(path string) string {
	const maxLinks = 40
	path, _ = filepath.Abs(path) // with no working directory, the writing fails too
	for range maxLinks {
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(folder, filepath.Base(path))
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return path
}
