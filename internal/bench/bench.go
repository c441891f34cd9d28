// Package bench runs a suite of scenarios side by side and sums up the results, which do not depend on how many run
// at once.
package bench

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"modnav/internal/runner"
	"modnav/internal/scenarios"
)

// Options say how a suite is run.
type Options struct {
	runner.Job        // for each scenario, less its files
	Jobs       int    // how many run at once; 0 is one for each core
	Traces     string // a folder for NAME.csv, or empty
	Plots      string // a folder for NAME.png, or empty
	Index      string // an HTML file that lists the runs and links to a report of each, or empty
	Title      string // of the index
	Progress   func(done, total int)
}

// Run runs every scenario. It stops at the first that cannot be loaded or run, but not at a goal missed.
func Run(suite []scenarios.Entry, o Options) (*Summary, error) {
	if o.Jobs < 0 {
		return nil, fmt.Errorf("cannot run %d scenarios at once", o.Jobs)
	}
	if err := o.Validate(); err != nil {
		return nil, err
	}
	for _, dir := range []string{o.Traces, o.Plots, pagesOf(o.Index)} {
		if err := os.MkdirAll(cmp.Or(dir, "."), 0o777); err != nil {
			return nil, err
		}
	}
	began, results := cpuSeconds(), make([]*runner.Result, len(suite))
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(cmp.Or(o.Jobs, runtime.GOMAXPROCS(0)))
	var progress sync.Mutex
	done := 0
	for i, entry := range suite {
		if failed.Err() != nil {
			break
		}
		group.Go(func() (err error) {
			results[i], err = o.runOne(entry)
			progress.Lock()
			defer progress.Unlock()
			done++
			if o.Progress != nil {
				o.Progress(done, len(suite))
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	summary := summarise(results, cpuSeconds()-began)
	if o.Index == "" {
		return summary, nil
	}
	return summary, summary.saveIndex(o.Index, o.Title)
}

func (o *Options) runOne(entry scenarios.Entry) (*runner.Result, error) {
	scenario, err := entry.Load()
	if err != nil {
		return nil, err
	}
	job := o.Job
	job.Trace, job.Plot = fileIn(o.Traces, entry.Name+".csv"), fileIn(o.Plots, entry.Name+".png")
	job.Report = fileIn(pagesOf(o.Index), entry.Name+".html")
	result, err := job.Do(scenario)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", entry.Name, err)
	}
	result.Trace = nil // a long suite would hold them all
	return result, nil
}

func fileIn(dir, name string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, name)
}
