// Package testkit holds what the tests of several packages need: files to read, and the outside data.
package testkit

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

// Shared returns a path in the folder of maps, recordings and benchmarks that may lie beside the checkout. It skips
// the test if there is no such folder.
func Shared(t testing.TB, path string) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	shared := filepath.Join(filepath.Dir(here), "../../../shared")
	if _, err := os.Stat(filepath.Join(shared, "data")); err != nil {
		t.Skip("needs the outside data in ../shared")
	}
	return filepath.Join(shared, path)
}

// Write makes a file, and its folder, and returns its path.
func Write(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o666))
	return path
}

// Allocated returns how many bytes a function allocates.
func Allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}
