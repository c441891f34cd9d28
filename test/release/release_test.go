// Package release tests the archives that .ci/release builds. MODNAV_DIST names their folder.
package release

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// unpack returns the folder that an architecture's archive holds.
func unpack(t *testing.T, arch string) string {
	t.Helper()
	dist := os.Getenv("MODNAV_DIST")
	if dist == "" {
		t.Skip("needs the release archives and qemu-user: run .ci/install")
	}
	archives, err := filepath.Glob(filepath.Join(dist, "*-linux-"+arch+".tar.gz"))
	require.NoError(t, err)
	require.Len(t, archives, 1)
	dir := t.TempDir()
	run(t, dir, "tar", "-xzf", archives[0])
	return filepath.Join(dir, strings.TrimSuffix(filepath.Base(archives[0]), ".tar.gz"))
}

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, []string{"PATH=/usr/bin:/bin"}, &complaints
	out, err := cmd.Output()
	require.NoError(t, err, "%s%s", out, &complaints)
	return string(out)
}

func TestTheArchiveDoesTheMainJobAlone(t *testing.T) {
	home, empty := unpack(t, runtime.GOARCH), t.TempDir()
	modnav := filepath.Join(home, "modnav")
	require.Contains(t, run(t, empty, modnav, "sim"), "reached the goal")
	require.FileExists(t, filepath.Join(empty, "modnav-demo.png"))
	require.Contains(t, run(t, home, modnav, "sim", "examples/sonar.yaml", "--robot", "robots/jackal.yaml"), "reached the goal")
	version := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(home), "modnav-"), "-linux-"+runtime.GOARCH)
	named, _, _ := strings.Cut(strings.TrimSpace(run(t, empty, modnav, "--version")), ", commit ")
	require.Equal(t, "modnav version "+version, named)
	require.FileExists(t, filepath.Join(home, "LICENSE"))
	require.FileExists(t, filepath.Join(home, "licences/gonum.org/v1/gonum/LICENSE"))
}

func TestTheManualsLinksHoldInTheArchive(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(unpack(t, runtime.GOARCH), "docs/*.md"))
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	for _, page := range pages {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)[)#]`).FindAllStringSubmatch(string(text), -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(page), link[1]))
			require.NoError(t, err, page)
		}
	}
}

// The emulator stands in for the processors, and refuses every instruction that they lack. The times are logged, and
// say nothing exact about those processors.
func TestFieldReport24ReleaseRunsOnBaselineProcessors(t *testing.T) {
	for _, processor := range []struct{ name, arch, emulator string }{
		{"native", runtime.GOARCH, ""},
		{"x86-64", "amd64", "qemu-x86_64 -cpu Opteron_G1"},   // SSE2, and neither SSE4 nor AVX
		{"ARMv8.0", "arm64", "qemu-aarch64 -cpu cortex-a53"}, // as in a Raspberry Pi 3 or 4
	} {
		t.Run(processor.name, func(t *testing.T) {
			home := unpack(t, processor.arch)
			for _, scenario := range []string{"demo", "offices/001"} { // lidar; then sonar, a map and the localizer
				var result struct {
					Outcome        string
					Time, Commands float64
				}
				began := time.Now()
				out := run(t, home, "env", strings.Fields("GOMAXPROCS=1 "+processor.emulator+" ./modnav sim --json --plot run.png "+scenario)...)
				took := time.Since(began).Seconds()
				require.NoError(t, json.Unmarshal([]byte(out), &result))
				require.Equal(t, "reached", result.Outcome, scenario)
				t.Logf("%s: %.1f ms of one core in each control period of %.0f ms", scenario, 1000*took/result.Commands, 1000*result.Time/result.Commands)
			}
		})
	}
}
