package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"modnav/internal/outfile"
)

// checkOutputs refuses two flags that would write one file. Flags of these names are outputs in every command.
func checkOutputs(cmd *cobra.Command) error {
	var files outfile.Claims
	for _, name := range []string{"out", "trace", "trajectory", "plot", "record", "report", "learn"} {
		path, _ := cmd.Flags().GetString(name) // empty where the command has no such flag
		if err := files.Add("--"+name, path); err != nil {
			return err
		}
	}
	// Folders may be shared with each other, since what goes into them has different endings.
	for _, name := range []string{"traces", "plots", "keep"} {
		path, _ := cmd.Flags().GetString(name)
		withFolder := files
		if err := withFolder.Add("--"+name, path); err != nil {
			return err
		}
	}
	return nil
}

// onceLog is where the standard log goes. It says each line once, since a file may be read for every node or run.
type onceLog struct {
	to   io.Writer
	said map[string]bool
}

func (r *onceLog) Write(line []byte) (int, error) {
	if r.said[string(line)] {
		return len(line), nil
	}
	r.said[string(line)] = true
	_, err := fmt.Fprintf(r.to, "modnav: %s", line)
	return len(line), err
}

// printVerdict prints a result, and makes the exit status 1 if it failed.
func printVerdict(cmd *cobra.Command, result fmt.Stringer, failed bool) error {
	if err := printResult(cmd, result); err != nil || !failed {
		return err
	}
	return errUnsuccessful
}

// addJSONFlag lets printResult write JSON.
func addJSONFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("json", false, "print the result as one JSON object")
}

// printResult writes a result to standard output: its String for people or, with --json, its fields.
func printResult(cmd *cobra.Command, result fmt.Stringer) error {
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(result)
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), result)
	return err
}

// progressBar returns a function that shows how much of some long work is done, and one that takes the bar away.
// They draw only when standard error is a terminal.
func progressBar(cmd *cobra.Command, title string) (show func(done, total int), erase func()) {
	file, ok := cmd.ErrOrStderr().(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return func(int, int) {}, func() {}
	}
	bar := progressbar.NewOptions(1, progressbar.OptionSetWriter(file), progressbar.OptionSetDescription(title),
		progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(), progressbar.OptionThrottle(100*time.Millisecond))
	// A terminal that cannot be drawn on is no reason to stop the work.
	show = func(done, total int) {
		if total != bar.GetMax() {
			bar.ChangeMax(total)
		}
		_ = bar.Set(done)
	}
	return show, func() { _ = bar.Finish() }
}
