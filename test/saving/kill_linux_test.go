package saving

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/require"

	"modnav/internal/mapfile"
	"modnav/internal/outfile"
	"modnav/internal/sitefile"
	"modnav/internal/weightfile"
	"modnav/pkg/geom"
	"modnav/pkg/mnn"
	"modnav/pkg/planning/grid"
	"modnav/pkg/site"
)

// A kind of file has two versions, 0 and 1, which are saved in a folder.
type kind struct {
	save func(dir string, version int) error
	load func(dir string) (any, error)
}

var kinds = map[string]kind{
	// Its image is shorter than its YAML file, so that a limit on size can fall between the two.
	"map": {
		func(dir string, version int) error {
			return mapfile.Save(filepath.Join(dir, "lab.yaml"), grid.New(3+version, 3, 0.1, geom.Pose{X: float64(version)}))
		},
		func(dir string) (any, error) { return mapfile.Load(filepath.Join(dir, "lab.yaml")) },
	},
	"edited-site": {editSite, loadSite},
	"copied-site": {
		func(dir string, version int) error {
			return sitefile.Copy(fmt.Sprintf("testdata/%d.site.yaml", version), filepath.Join(dir, "lab.yaml"))
		},
		loadSite,
	},
	"weights": {
		func(dir string, version int) error {
			w := *mnn.Embedded()
			w.Seed = uint64(version)
			return weightfile.Save(filepath.Join(dir, "w.json"), &w)
		},
		func(dir string) (any, error) { return mnn.LoadWeights(filepath.Join(dir, "w.json")) },
	},
}

func loadSite(dir string) (any, error) {
	return sitefile.Load(filepath.Join(dir, "lab.site.yaml"), nil)
}

// editSite adds a place to a site for version 1, and removes it for version 0.
func editSite(dir string, version int) error {
	path := filepath.Join(dir, "lab.site.yaml")
	if !outfile.Taken(path) {
		if err := sitefile.Copy("testdata/0.site.yaml", filepath.Join(dir, "lab.yaml")); err != nil {
			return err
		}
	}
	now, err := sitefile.Load(path, nil)
	if err != nil || len(now.Places) == 1+version {
		return err
	}
	change := [...]sitefile.Change{sitefile.Remove(sitefile.Places, "hall"), sitefile.AddPlace(site.Place{Name: "hall"})}[version]
	_, err = sitefile.Edit(path, change, nil, func(sitefile.Named) error { return nil })
	return err
}

const (
	victimVariable = "MODNAV_TEST_VICTIM"
	noLimit        = -1
)

func TestMain(m *testing.M) {
	if task := strings.SplitN(os.Getenv(victimVariable), " ", 3); len(task) == 3 {
		limit, _ := strconv.Atoi(task[1])
		fmt.Fprintln(os.Stderr, saveForEver(kinds[task[0]], limit, task[2]))
		os.Exit(1)
	}
	m.Run()
}

// saveForEver is the victim. With a limit, the kernel kills it as a file grows past that many bytes.
func saveForEver(k kind, limit int, dir string) (err error) {
	if limit != noLimit {
		var byDefault [4]uint64 // Go would ignore the signal
		_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(syscall.SIGXFSZ), uintptr(unsafe.Pointer(&byDefault)), 0, 8, 0, 0)
		err = errors.Join(
			syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{}),
			syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(limit), Max: uint64(limit)}))
	}
	for version := 1; err == nil; version = 1 - version {
		fmt.Println("saving")
		err = k.save(dir, version)
	}
	return err
}

// kill has a victim die at a limit or, with none, some time after it has begun to save.
func kill(t *testing.T, name, dir string, limit int, after time.Duration) {
	victim, complaints := exec.CommandContext(t.Context(), os.Args[0]), &bytes.Buffer{}
	victim.Env, victim.Stderr = append(os.Environ(), fmt.Sprint(victimVariable, "=", name, " ", limit, " ", dir)), complaints
	out, err := victim.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, victim.Start())
	lines, want := bufio.NewScanner(out), syscall.SIGXFSZ
	if lines.Scan(); limit == noLimit {
		time.Sleep(after)
		want = syscall.SIGKILL
	} else {
		lines.Scan() // which ends at its death, or else at its second saving
	}
	_ = victim.Process.Kill() // it may be dead
	require.Error(t, victim.Wait())
	require.Equal(t, want, victim.ProcessState.Sys().(syscall.WaitStatus).Signal(), complaints)
}

func TestAKilledSaveLeavesTheOldFileOrTheNew(t *testing.T) {
	for name, k := range kinds {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			var versions []any
			for _, version := range []int{1, 0} {
				require.NoError(t, k.save(dir, version))
				content, err := k.load(dir)
				require.NoError(t, err)
				versions = append(versions, content)
			}
			require.NotEqual(t, versions[0], versions[1])
			files, err := os.ReadDir(dir)
			require.NoError(t, err)
			require.LessOrEqual(t, len(files), 2, "a save that ends leaves nothing else behind")

			check := func(limit int, after time.Duration) {
				kill(t, name, dir, limit, after)
				content, err := k.load(dir)
				require.NoError(t, err)
				require.Contains(t, versions, content, "with a limit of %d bytes, or after %v", limit, after)
			}
			for _, limit := range []int{0, 15, 50} {
				check(limit, 0)
			}
			// Wherever these fall, the files must be whole. Each victim starts from what the last has left.
			for i := range 20 {
				check(noLimit, time.Duration(i)*500*time.Microsecond)
			}
		})
	}
}
