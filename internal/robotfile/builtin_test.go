package robotfile

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/internal/testkit"
	"modnav/pkg/robot"
)

func TestEveryBuiltInRobotLoadsWithSensors(t *testing.T) {
	for _, name := range Names() {
		r, err := Find(strings.ToUpper(name))
		require.NoError(t, err)
		require.Equal(t, name, r.Name)
		require.Positive(t, len(r.Lidars)+len(r.Rangers), name)
	}
	_, err := Find("jackl")
	require.ErrorContains(t, err, "jackal, mecanum")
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

func TestABaseIsACarOrMecanumButNotBoth(t *testing.T) {
	for name, drive := range map[string]robot.Drive{"car": robot.Car, "mecanum": robot.Mecanum} {
		got, err := BuiltIn(name)
		require.NoError(t, err)
		require.Equal(t, drive, got.Drive())
		again, err := Parse("", Marshal(&got))
		require.NoError(t, err)
		require.Equal(t, got, again)

		got.MaxSideSpeed, got.MinTurnRadius = 1, 1
		require.ErrorContains(t, Validate(&got), "a car cannot move sideways")
	}
}
