// Package weightfile writes the networks' weights, and takes back what a robot has learned in them.
package weightfile

import (
	"fmt"
	"io"
	"slices"

	"modnav/internal/outfile"
	"modnav/pkg/mnn"
)

// Save replaces a file whole, or not at all.
func Save(path string, w *mnn.Weights) error {
	data, err := w.Encode()
	if err != nil {
		return err
	}
	return outfile.Write(path, func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	})
}

// Undo puts the named modules of a file, or all if there are none, back as training left them. It returns those that changed.
func Undo(path string, only []string) (undone []string, err error) {
	w, err := mnn.LoadWeights(path)
	if err != nil {
		return nil, err
	}
	for _, m := range mnn.PriceModules() {
		if w.Prices() && w.Networks[m.Name].Learned != nil && (len(only) == 0 || slices.Contains(only, m.Name)) {
			w, undone = w.Taught(m.Name, nil), append(undone, m.Name)
		}
	}
	for _, name := range only {
		if !slices.Contains(undone, name) {
			return nil, fmt.Errorf("%s holds no lesson for a module %q", path, name)
		}
	}
	if len(undone) == 0 {
		return nil, nil
	}
	return undone, Save(path, w)
}
