package modnav_test

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav"
	"modnav/pkg/control/behavior"
)

func TestTheExampleRunsAsAModuleOutsideTheCheckout(t *testing.T) {
	checkout, err := os.Getwd()
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("examples/puddle")))
	// Our own sums stand in for `go mod tidy`, which needs the network.
	sums, err := os.ReadFile("go.sum")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o666))
	goIn := func(args ...string) string {
		cmd := exec.Command("go", args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
		return string(out)
	}
	goIn("mod", "edit", "-replace", "modnav="+checkout)
	out := goIn("run", "-mod=mod", ".")

	passing := func(label string) float64 {
		found := regexp.MustCompile(`(?m)^` + label + ` keep-dry: reached the goal .* passing (\S+) m`).FindStringSubmatch(out)
		require.NotNil(t, found, out)
		distance, err := strconv.ParseFloat(found[1], 64)
		require.NoError(t, err)
		return distance
	}
	require.Less(t, passing("without"), 0.3)
	require.Greater(t, passing("with"), 0.7)
	require.Regexp(t, `left for the behaviour keep-dry, because of the puddle \d\.\d m ahead`, out)
	require.FileExists(t, filepath.Join(dir, "puddle.html"))
}

// own is a behaviour that cannot say what it is about.
type own struct {
	name  string
	price func(*behavior.Scene, *behavior.Opinion)
}

func (b own) Name() string                                 { return b.name }
func (b own) Price(s *behavior.Scene, o *behavior.Opinion) { b.price(s, o) }

func run(t *testing.T, b own) (*modnav.Result, error) {
	scenario, err := modnav.Load("demo", 1)
	require.NoError(t, err)
	scenario.TimeLimit = 2
	return modnav.Run(scenario, modnav.Options{Seed: 1, Behaviours: []behavior.Behaviour{b}})
}

func TestABehaviourThatDecidesIsNamed(t *testing.T) {
	result, err := run(t, own{"stay", func(s *behavior.Scene, o *behavior.Opinion) {
		o.Begin(s.Set)
		for i := range s.Set.Trajectories {
			if s.Set.Trajectories[i].Command.Speed != 0 || s.Set.Trajectories[i].Command.TurnRate != 0 {
				o.Prices[i] = 100
			}
		}
	}})
	require.NoError(t, err)
	require.False(t, result.Arrived)
	require.Less(t, result.Length, 0.01)
	last := result.Said[len(result.Said)-1]
	require.Equal(t, "waiting for the behaviour stay", last.Text)
	require.Contains(t, last.Otherwise, "which stay prices at")
}

func TestABehaviourThatChangesNothingIsNotNamed(t *testing.T) {
	result, err := run(t, own{"grumble", func(s *behavior.Scene, o *behavior.Opinion) {
		o.Begin(s.Set)
		o.Urgency = 1
		for i := range o.Prices {
			o.Prices[i] = 100
		}
	}})
	require.NoError(t, err)
	require.Positive(t, result.Wins["grumble"], "it should lead the automata")
	require.False(t, slices.ContainsFunc(result.Said, func(s modnav.Sentence) bool { return strings.Contains(s.Text, "grumble") }))
}

func TestABadBehaviourIsAnErrorThatNamesIt(t *testing.T) {
	for want, b := range map[string]own{
		"the behaviour odd gave NaN": {"odd", func(s *behavior.Scene, o *behavior.Opinion) {
			o.Begin(s.Set)
			o.Prices[0] = math.NaN()
		}},
		"the behaviour few gave 1 prices":     {"few", func(_ *behavior.Scene, o *behavior.Opinion) { o.Prices = []float64{1} }},
		`a name of its own, which "give-way"`: {name: "give-way"},
		`a name of its own, which ""`:         {},
	} {
		_, err := run(t, b)
		require.ErrorContains(t, err, want)
	}
}
