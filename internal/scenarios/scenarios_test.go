package scenarios

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/internal/robotfile"
	"modnav/internal/testkit"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

func find(t *testing.T, f Finder, name string) *sim.Scenario {
	t.Helper()
	s, err := f.Scenario(name)
	require.NoError(t, err)
	return s
}

func TestAWorldDependsOnItsSeedAndItsNumber(t *testing.T) {
	for _, suite := range []string{"traps", "crowd", "thicket", "offices"} {
		first := find(t, Finder{Seed: 1}, suite+"/000")
		require.Equal(t, first, find(t, Finder{Seed: 1}, suite+"/"+first.Name))
		require.NotEqual(t, first.Obstacles, find(t, Finder{Seed: 2}, suite+"/000").Obstacles)
		require.NotEqual(t, first.Obstacles, find(t, Finder{Seed: 1}, suite+"/008").Obstacles)
	}
}

func TestAnotherRobotGetsTheSameWorld(t *testing.T) {
	pioneer, err := robotfile.BuiltIn("pioneer3")
	require.NoError(t, err)
	want := find(t, Finder{}, "traps/002")
	want.Robot = pioneer
	require.Equal(t, want, find(t, Finder{Robot: &pioneer}, "traps/002"))

	_, err = Finder{Robot: &robots.Spec{Robot: robot.Robot{Name: "barge", Footprint: geom.Disc(3)}}}.Scenario("traps/002")
	require.ErrorContains(t, err, "barge touches an obstacle where it starts")
}

func TestEveryKindIsSavedAndReadBackUnchanged(t *testing.T) {
	for suiteName, pattern := range map[string]string{"examples": "*", "traps": "00[0-7]-*", "crowd": "000-*", "changes": "00[024]-*", "thicket": "000-*", "offices": "001-*", "bodies": "0[01]?-*"} {
		suite, err := Finder{Seed: 3}.Suite(suiteName)
		require.NoError(t, err)
		suite, err = Only(suite, []string{pattern})
		require.NoError(t, err)
		dir, silent := t.TempDir(), func(int, int) {}
		require.NoError(t, Save(suite, dir, silent))
		require.ErrorContains(t, Save(suite, dir, silent), "is there already")

		saved, err := Finder{}.Suite(dir)
		require.NoError(t, err)
		require.Len(t, saved, len(suite))
		for i := range suite {
			want, err := suite[i].Load()
			require.NoError(t, err)
			got, err := saved[i].Load()
			require.NoError(t, err)
			require.Equal(t, want, got)
		}
	}
}

func TestEveryTrapBlocksTheStraightWay(t *testing.T) {
	for _, number := range []string{"001", "002", "003", "004", "005", "006", "007"} {
		s := find(t, Finder{Seed: 1}, "traps/"+number)
		require.Greater(t, s.ReferenceLength, 1.03*s.Start.Position().Dist(s.Goal.Position()), s.Name)
	}
}

func TestTheShortestWayRoundAPostIsKnown(t *testing.T) {
	s := &sim.Scenario{Start: geom.Pose{X: -3}, Goal: sim.Goal{Pose: geom.Pose{X: 3}}, Obstacles: []sim.Obstacle{sim.Circle(geom.Vec{}, 1.3)}}
	s.Robot.Footprint = geom.Disc(0.2)
	require.True(t, measure(s, 0))
	tangents, arc := 2*math.Sqrt(3*3-1.5*1.5), 1.5*math.Pi/3
	require.InEpsilon(t, tangents+arc, s.ReferenceLength, 0.015)
}

func TestADoorIsPassableOnlyWithTheMargin(t *testing.T) {
	s := &sim.Scenario{Start: geom.Pose{X: -1}, Goal: sim.Goal{Pose: geom.Pose{X: 1}}, Obstacles: append(room(4, trapWidth), partition(0, 2, 0.7)...)}
	s.Robot.Footprint = geom.Disc(0.2)
	require.True(t, passable(s, 0.1))
	require.False(t, passable(s, 0.16))
}

func TestAFolderGivesItsScenariosInOrder(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"b.yaml", "a.yml", "._b.yaml", "notes.txt", "robots/r.yaml"} {
		testkit.Write(t, dir, name, "")
	}
	suite, err := Finder{}.Suite(dir)
	require.NoError(t, err)
	require.Len(t, suite, 2)
	require.Equal(t, []string{"a", "b"}, []string{suite[0].Name, suite[1].Name})

	testkit.Write(t, dir, "a.yaml", "")
	_, err = Finder{}.Suite(dir)
	require.ErrorContains(t, err, "two scenarios named a")
}

func TestAFolderOfTracesDoesNotHideTheSuiteOfItsName(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.Write(t, ".", "crowd/000-hall.csv", "")
	suite, err := Finder{}.Suite("crowd")
	require.NoError(t, err)
	require.Len(t, suite, 50)
}

const twoPosts = `<sdf version='1.6'><world name='default'>
  <model name='ground_plane'><link><collision><geometry><plane/></geometry></collision></link></model>
  <model name='a'><pose frame=''>-1 6 0 0 0 0</pose>
    <link><collision><geometry><cylinder><radius>0.075</radius></cylinder></geometry></collision></link></model>
  <model name='b'><pose frame=''>-3.5 7 0 0 0 0</pose>
    <link><collision><geometry><cylinder><radius>0.1</radius></cylinder></geometry></collision></link></model>
  <state><model name='a'><pose>-1 6 0 0 0 0</pose></model></state>
</world></sdf>`

// onePoint is what NumPy saves for the path [[10, 20]].
const onePoint = "\x93NUMPY\x01\x00\x46\x00{'descr': '<i8', 'fortran_order': False, 'shape': (1, 2), }          \n" +
	"\x0a\x00\x00\x00\x00\x00\x00\x00\x14\x00\x00\x00\x00\x00\x00\x00"

func TestABARNWorldIsConverted(t *testing.T) {
	dir := t.TempDir()
	world := testkit.Write(t, dir, "world_7.world", twoPosts)
	_, err := Finder{}.Scenario(world)
	require.ErrorContains(t, err, "path_7.npy is missing")

	testkit.Write(t, dir, "path_files/path_7.npy", onePoint)
	suite, err := Finder{}.Suite(dir)
	require.NoError(t, err)
	s, err := suite[0].Load()
	require.NoError(t, err)
	require.Equal(t, "world-007", s.Name)
	require.Equal(t, []sim.Obstacle{sim.Circle(at(-1, 6), 0.075), sim.Circle(at(-3.5, 7), 0.1)}, s.Obstacles)
	require.InDelta(t, math.Hypot(0.825, 5.075)+math.Hypot(0.825, 4.925), s.ReferenceLength, 0.001)
}

func TestOtherWorldsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		twoPosts[:200]: "not a Gazebo world",
		"<sdf/>":       "holds no cylinder",
		strings.Replace(twoPosts, "'b'>", "'b'><plugin/>", 1): `"b" is not a cylinder that stands still`,
		strings.ReplaceAll(twoPosts, "cylinder", "sphere"):    `"a" is not a cylinder`,
		strings.Replace(twoPosts, "-3.5", "NaN", 1):           `"b" is not a cylinder`,
	} {
		_, err := Finder{}.Scenario(testkit.Write(t, t.TempDir(), "other.world", text))
		require.ErrorContains(t, err, want)
	}
}

func FuzzBARN(f *testing.F) {
	f.Add(twoPosts, onePoint)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, world, path string) {
		testkit.Write(t, dir, "path_files/path_0.npy", path)
		if s, err := (Finder{}).Scenario(testkit.Write(t, dir, "world_0.world", world)); err != nil {
			require.Regexp(t, `world.0|`+filepath.Join("path_files", "path_0.npy"), err.Error())
		} else {
			require.GreaterOrEqual(t, s.ReferenceLength, 10.0)
		}
	})
}
