// Package train trains the networks of package mnn into a weights file, and reports them beside the paper's.
package train

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"modnav/pkg/mnn"
)

// Options say what to train.
type Options struct {
	Seed uint64
	// Only names the modules to train; the rest are copied from the embedded weights. Empty means all.
	Only []string
	// Progress is told of each step, one call at a time.
	Progress func(done, total int)
}

// Run trains the modules in parallel. The result does not depend on the number of cores.
func Run(o Options) (*mnn.Weights, error) {
	modules, err := choose(o.Only)
	if err != nil {
		return nil, err
	}
	weights := &mnn.Weights{Version: mnn.WeightsVersion, Seed: o.Seed, Networks: maps.Clone(mnn.Embedded().Networks)}

	var mutex sync.Mutex
	done, total := 0, 0
	for _, m := range modules {
		total += len(m.Momenta)
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, m := range slices.Backward(modules) { // the slowest are listed last
		group.Go(func() error {
			trained := m.Train(o.Seed, func() {
				mutex.Lock()
				defer mutex.Unlock()
				done++
				o.Progress(done, total)
			})
			mutex.Lock()
			defer mutex.Unlock()
			weights.Networks[m.Name] = trained
			return nil
		})
	}
	return weights, group.Wait()
}

func choose(only []string) ([]mnn.Module, error) {
	var chosen []mnn.Module
	var names []string
	for _, m := range mnn.Modules() {
		names = append(names, m.Name)
		if len(only) == 0 || slices.Contains(only, m.Name) {
			chosen = append(chosen, m)
		}
	}
	for _, name := range only {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no module %q; the modules are %s", name, strings.Join(names, ", "))
		}
	}
	return chosen, nil
}
