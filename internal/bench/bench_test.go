package bench

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/internal/runner"
	"modnav/internal/scenariofile"
	"modnav/internal/scenarios"
	"modnav/internal/testkit"
)

// smallSuite has a run for each outcome that the navigator cannot avoid, and two that it should reach.
func smallSuite(t *testing.T) (dir string, suite []scenarios.Entry) {
	t.Helper()
	dir = t.TempDir()
	for name, keys := range map[string]string{
		"ahead":   "goal: [3, 0]\ntime_limit: 20\nobstacles: {circles: [[1.5, 0.1, 0.2]]}",
		"heading": "goal: [2, 0, 1]\ntime_limit: 20",
		"late":    "goal: [30, 0]\ntime_limit: 0.5",
		"lost":    "goal: [1, 0, 0]\ntime_limit: 20\nstart_error: [1, 0, 0]",
		"rammed":  "goal: [9, 0]\ntime_limit: 20\nmovers: [{radius: 3, speed: 9, path: [[0, 6], [0, -6]]}]",
	} {
		testkit.Write(t, dir, name+".yaml", "robot: jackal\nstart: [0, 0, 0]\ngoal_tolerance: 0.3\nreference_length: 2\n"+keys)
	}
	suite, err := scenarios.Finder{}.Suite(dir)
	require.NoError(t, err)
	return dir, suite
}

func TestResultsDoNotDependOnHowManyRunAtOnce(t *testing.T) {
	_, suite := smallSuite(t)
	var progress []int
	alone, err := Run(suite, Options{Jobs: 1})
	require.NoError(t, err)
	together, err := Run(suite, Options{Jobs: 5, Progress: func(done, _ int) { progress = append(progress, done) }})
	require.NoError(t, err)
	require.Equal(t, alone.Results, together.Results)
	require.Equal(t, []int{1, 2, 3, 4, 5}, progress)
	require.Equal(t, []int{5, 2, 1, 1, 1}, []int{alone.Runs, alone.Reached, alone.Collided, alone.Timeout, alone.GaveUp})
	require.Regexp(t, `^late: timed out.*\nlost: gave up.*claimed arrival.*\nrammed: collided.*\nreached 2 of 5`, alone.String())
}

func TestTheSummaryWeighsSharesByCounts(t *testing.T) {
	s := summarise([]*runner.Result{
		{Outcome: runner.Reached, Time: 10, Score: 0.5, SPL: 0.8, LeastClearance: 0.25, Commands: 10, Guarded: 5, Wins: map[string]int{"a": 1}},
		{Outcome: runner.Collided, Time: 30, Commands: 90, Wins: map[string]int{"a": 2, "b": 1}},
	}, 2)
	s.Results = nil
	require.Equal(t, &Summary{
		Runs: 2, Reached: 1, Collided: 1, Score: 0.25, SPL: 0.4, MeanTime: new(10.0), MeanLeastClearance: 0.125,
		GuardShare: 0.05, WinShares: map[string]float64{"a": 0.75, "b": 0.25}, SimulatedSeconds: 40, CPUSeconds: 2, TimesRealTime: 20,
	}, s)
}

func TestABadScenarioEndsTheSuite(t *testing.T) {
	dir, suite := smallSuite(t)
	testkit.Write(t, dir, "late.yaml", "robott: jackal")
	_, err := Run(suite, Options{})
	require.ErrorContains(t, err, "late.yaml:1: has an unknown key")
}

// The referee shares no code with the simulator, and checks the traces' physics too.
func TestTheRefereeAgrees(t *testing.T) {
	referee, python := testkit.Shared(t, "tools/referee.py"), cmp.Or(os.Getenv("MODNAV_PYTHON"), "python3")
	if testing.Short() || os.Getenv("CI") == "" && exec.Command(python, "-c", "import numpy, yaml, PIL").Run() != nil {
		t.Skip("needs time, and a Python with numpy, PyYAML and Pillow: name it in MODNAV_PYTHON")
	}
	dir, _ := smallSuite(t)
	for _, name := range []string{"traps/002", "offices/001"} {
		s, err := scenarios.Finder{Seed: 1}.Scenario(name)
		require.NoError(t, err)
		require.NoError(t, scenariofile.Save(s, dir))
	}
	for _, name := range []string{"barn/world-288.yaml", "crowd/000-hall.yaml"} {
		s, err := scenarios.Finder{}.Scenario(testkit.Shared(t, filepath.Join("scenarios", name)))
		require.NoError(t, err)
		require.NoError(t, scenariofile.Save(s, dir))
	}
	suite, err := scenarios.Finder{}.Suite(dir)
	require.NoError(t, err)
	traces := t.TempDir()
	ours, err := Run(suite, Options{Traces: traces})
	require.NoError(t, err)

	out, err := exec.Command(python, referee, dir, traces).Output()
	require.NoError(t, err)
	var theirs struct {
		Summary
		Failed map[string]runner.Outcome
	}
	require.NoError(t, json.Unmarshal(out, &theirs))
	failed := map[string]runner.Outcome{}
	for _, r := range ours.Results {
		if r.Outcome == runner.GaveUp {
			failed[r.Name] = runner.Timeout
		} else if r.Outcome != runner.Reached {
			failed[r.Name] = r.Outcome
		}
	}
	require.Equal(t, theirs.Failed, failed)
	require.InDelta(t, theirs.Score, ours.Score, 1e-3)
	require.InDelta(t, theirs.SPL, ours.SPL, 1e-3)
	require.InDelta(t, *theirs.MeanTime, *ours.MeanTime, 0.01)
}
