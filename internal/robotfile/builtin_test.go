package robotfile

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/internal/testkit"
)

func TestEveryBuiltInRobotLoadsWithSensors(t *testing.T) {
	for _, name := range Names() {
		r, err := Find(strings.ToUpper(name))
		require.NoError(t, err)
		require.Equal(t, name, r.Name)
		require.Positive(t, len(r.Lidars)+len(r.Rangers), name)
	}
	_, err := Find("jackl")
	require.ErrorContains(t, err, "jackal, nomad200")
}

func TestTheBuiltInRobotsAreThoseOfTheBenchmarks(t *testing.T) {
	dir := testkit.Shared(t, "scenarios/robots")
	for _, name := range []string{"jackal", "nomad200", "pioneer3", "service", "turtlebot3"} {
		want, err := Find(filepath.Join(dir, name+".yaml"))
		require.NoError(t, err)
		got, err := BuiltIn(name)
		require.NoError(t, err)
		require.Equal(t, want, got)

		want, err = Find(filepath.Join(dir, "rough", name+".yaml"))
		require.NoError(t, err)
		got, err = BuiltIn(Rough + name)
		require.NoError(t, err)
		want.Name = Rough + name
		require.Equal(t, want, got)
	}
}
