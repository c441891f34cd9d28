package gzrun

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"
)

// How long a program has to end, once told to, before it is killed.
const grace = 5 * time.Second

type program struct {
	name, path string
	arguments  []string
	stop       os.Signal
}

// startAll runs the programs in a folder until the context ends. The first to end by itself ends the context. The
// function that it returns waits until all have gone.
func startAll(ctx context.Context, end context.CancelCauseFunc, programs []program, dir, environment string) (wait func()) {
	var running sync.WaitGroup
	for _, p := range programs {
		running.Go(func() { end(p.run(ctx, dir, environment)) })
	}
	return running.Wait
}

func (p program) run(ctx context.Context, dir, environment string) error {
	log, err := os.Create(filepath.Join(dir, strings.ToLower(p.name)+".log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.CommandContext(ctx, p.path, p.arguments...)
	cmd.Dir = dir
	cmd.Stdout = log
	cmd.Stderr = log
	cmd.Env = append(cmd.Environ(), environment)
	cmd.Cancel = func() error { return cmd.Process.Signal(p.stop) }
	cmd.WaitDelay = grace
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("%s did not start; is it installed? %w", p.name, err)
	}
	_ = cmd.Wait() // any end is too early, whatever its status
	return fmt.Errorf("%s ended early (%s), saying %q; --keep saves its log", p.name, cmd.ProcessState, lastLine(log.Name()))
}

var colours = regexp.MustCompile(`\x1b\[[0-9;]*m`)

func lastLine(path string) string {
	data, _ := os.ReadFile(path) // with no log there is nothing to quote
	text := strings.TrimSpace(colours.ReplaceAllString(string(data), ""))
	return text[strings.LastIndexByte(text, '\n')+1:]
}
