// Package train trains the networks of package mnn into a weights file, and reports them beside the paper's.
package train

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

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
	var group sync.WaitGroup
	finished := map[string]chan struct{}{}
	for _, m := range modules {
		finished[m.Name] = make(chan struct{})
	}
	for _, m := range modules {
		group.Go(func() {
			defer close(finished[m.Name])
			for _, name := range m.Needs {
				if wait, training := finished[name]; training {
					<-wait
				}
			}
			mutex.Lock()
			others := maps.Clone(weights.Networks)
			mutex.Unlock()
			trained := m.Train(o.Seed, others, func() {
				mutex.Lock()
				defer mutex.Unlock()
				done++
				o.Progress(done, total)
			})
			mutex.Lock()
			defer mutex.Unlock()
			weights.Networks[m.Name] = trained
		})
	}
	group.Wait()
	return weights, nil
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
			return nil, fmt.Errorf("there is no module %q; the modules are %s", name, strings.Join(append(names, mnn.PriceModule), ", "))
		}
	}
	return chosen, nil
}
