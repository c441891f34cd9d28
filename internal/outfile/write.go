package outfile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Write makes or replaces a file, and its folder. The file is never seen half written: after a failure, what was there
// is as it was.
func Write(path string, write func(io.Writer) error) error {
	if err := replace(path, write); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func replace(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		device, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(write(device), device.Close())
	}
	path = resolve(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	// os.CreateTemp would leave the file readable by its owner alone.
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".modnav-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if old != nil {
		_ = draft.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	out := bufio.NewWriter(draft)
	if err := cmp.Or(write(out), out.Flush(), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// Taken reports whether writing a path would replace a file.
func Taken(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
