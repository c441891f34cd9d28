package exploring

import (
	"errors"
	"math"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/internal/mapfile"
	"modnav/internal/mapping"
	"modnav/internal/robotfile"
	"modnav/internal/runner"
	"modnav/internal/scenariofile"
	"modnav/internal/scenarios"
	"modnav/internal/testkit"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bus"
)

// twoRooms has a door at x = 4, and a second room that cannot be seen whole from the first.
const twoRooms = `
start: [1, 1, 0]
goal: [2, 1]
goal_tolerance: 0.3
time_limit: 1
obstacles:
  polygons:
    - [[0, -0.1], [9, -0.1], [9, 0], [0, 0]]
    - [[0, 4], [9, 4], [9, 4.1], [0, 4.1]]
    - [[-0.1, 0], [0, 0], [0, 4], [-0.1, 4]]
    - [[9, 0], [9.1, 0], [9.1, 4], [9, 4]]
    - [[4, 0], [4.1, 0], [4.1, 2.8], [4, 2.8]]
`

func rooms(t *testing.T, robot, more string) *sim.Scenario {
	t.Helper()
	s, err := scenariofile.Parse("rooms.yaml", []byte("robot: "+robot+twoRooms+more), nil)
	require.NoError(t, err)
	return s
}

func explored(t *testing.T, s *sim.Scenario, radius float64) (*mapping.Exploration, *grid.Map) {
	t.Helper()
	job := mapping.Expedition{Scenario: s, Radius: radius}
	job.Out, job.Seed = filepath.Join(t.TempDir(), "made.yaml"), 1
	result, err := mapping.Explore(job)
	require.NoError(t, err)
	require.Equal(t, runner.Reached, result.Outcome, result.Reason)
	made, err := mapfile.Load(job.Out)
	require.NoError(t, err)
	return result, made
}

// score returns the share of the floor that a disc can sweep which a map has free, and that of its walls which are
// within 0.1 m of the floor's edge.
func score(s *sim.Scenario, made *grid.Map) (covered, trueWalls float64) {
	truth, radius := s.Floor(), s.Robot.Footprint.Reach()
	fromSolid := truth.Distances(grid.Occupancy.Solid)
	fromFloor := truth.Distances(func(o grid.Occupancy) bool { return !o.Solid() })
	centres := grid.New(truth.Width, truth.Height, truth.Resolution, truth.Origin)
	col, row := truth.Cell(s.Start.Position())
	for open := []int{row*truth.Width + col}; len(open) > 0; open = open[1:] {
		if i := open[0]; centres.Cells[i] == grid.Free && float64(fromSolid[i]) >= radius+truth.Resolution/2 {
			centres.Cells[i], open = grid.Occupied, append(open, i-1, i+1, i-truth.Width, i+truth.Width)
		}
	}
	var floor, free, walls, near int
	for i, distance := range centres.Distances(grid.Occupancy.Solid) {
		value := made.At(made.Cell(truth.Centre(i%truth.Width, i/truth.Width)))
		if float64(distance) <= radius {
			floor++
			if value == grid.Free {
				free++
			}
		}
		if value == grid.Occupied && max(fromSolid[i], fromFloor[i]) < 0.101 {
			near++
		}
	}
	for _, cell := range made.Cells {
		if cell == grid.Occupied {
			walls++
		}
	}
	return runner.Share(free, floor), runner.Share(near, walls)
}

func TestAnExploredFloorIsWholeTrueAndGoodToDriveOn(t *testing.T) {
	rough, err := robotfile.BuiltIn("rough-service")
	require.NoError(t, err)
	for name, find := range map[string]func(*testing.T) string{
		"office": func(*testing.T) string { return "offices/000" },
		"house":  func(t *testing.T) string { return testkit.Shared(t, "scenarios/floors/008-aws_house-turtlebot3.yaml") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, err := scenarios.Finder{Robot: &rough, Seed: 1}.Scenario(find(t))
			require.NoError(t, err)
			bare := *s
			bare.Obstacles = nil
			_, made := explored(t, &bare, nodes.UsualExploreRadius)
			covered, trueWalls := score(s, made)
			t.Logf("covered %.4f, with %.4f of the walls true", covered, trueWalls)
			require.Greater(t, covered, 0.95)
			require.Greater(t, trueWalls, 0.95)

			s.World, s.Map = s.Map, made
			result, err := runner.Run(s, runner.Options{Seed: 1})
			require.NoError(t, err)
			require.Equal(t, runner.Reached, result.Outcome, result.Reason)
		})
	}
}

func TestALidarThatLooksOnlyAheadIsTurnedToWhatIsBehind(t *testing.T) {
	s := rooms(t, "service", "")
	s.Start = geom.Pose{X: 1, Y: 1, Yaw: math.Pi}
	s.Robot.Lidars[0].FOV, s.Robot.Lidars[0].Pose.X = math.Pi, 0.25
	result, _ := explored(t, s, nodes.UsualExploreRadius)
	require.InDelta(t, 35, result.FreeArea, 1.5)
}

func TestExploringEndsWhereTheFloorDoesNot(t *testing.T) {
	s := rooms(t, "jackal", "")
	result, _ := explored(t, s, 2)
	require.Equal(t, []string{"the floor goes on beyond the limit of 2 m from the start"}, result.Notes)
	require.Less(t, result.FreeArea, 25.0)

	s.Obstacles = nil
	result, _ = explored(t, s, nodes.UsualExploreRadius)
	require.Equal(t, []string{"open space over 10 m from any wall was left"}, result.Notes)
}

func TestARoomBehindGlassIsLeftAndNamed(t *testing.T) {
	s := rooms(t, "nomad200", "    - [[4, 2.8], [4.1, 2.8], [4.1, 4], [4, 4]]\n")
	s.Obstacles[len(s.Obstacles)-1].Glass = true
	s.Robot.Lidars = rooms(t, "service", "").Robot.Lidars
	result, _ := explored(t, s, nodes.UsualExploreRadius)
	require.Len(t, result.Notes, 1)
	require.Contains(t, result.Notes[0], "could not get to all that is unmapped")
}

// An explorer is a robot that was started as by the parameter explore.
type explorer struct {
	*runner.Session
	user   bus.Node
	status msgs.MissionStatus
	areas  []float64 // of the maps that were saved
}

func startExplorer(t *testing.T, robot string, failure error) *explorer {
	t.Helper()
	e := &explorer{}
	var err error
	e.Session, err = runner.Start(rooms(t, robot, ""), runner.Options{Seed: 1, Prepare: func(s *runner.Session) error {
		s.Config.ExploreRadius, e.user = nodes.UsualExploreRadius, s.Bus.Node("user")
		s.Config.KeepExplored = func(m *grid.Map) (string, error) {
			e.areas = append(e.areas, m.FreeArea())
			return "rooms.yaml", failure
		}
		bus.Subscribe(e.user, topics.MissionStatus, func(m *msgs.MissionStatus) { e.status = *m })
		return nil
	}})
	require.NoError(t, err)
	t.Cleanup(e.Close)
	return e
}

func (e *explorer) wait(seconds float64) *runner.Result {
	return e.Await(sim.Goal{Pose: e.Scenario.Start, HasYaw: true, Tolerance: 0.25}, seconds)
}

func TestTheMapIsSavedBeforeTheWayBackAndAfterIt(t *testing.T) {
	e := startExplorer(t, "jackal", nil)
	require.Equal(t, runner.Reached, e.wait(120).Outcome)
	require.Len(t, e.areas, 3)
	require.InDeltaSlice(t, []float64{35, 35}, e.areas[1:], 1.5)
}

func TestCancellingStopsAnExplorerAndKeepsItsMap(t *testing.T) {
	e := startExplorer(t, "jackal", nil)
	require.Greater(t, e.wait(3).Length, 0.3)
	bus.Advertise(e.user, topics.CancelGoal).Publish(&msgs.Empty{})
	for range 200 {
		e.wait(0.05)
	}
	require.Equal(t, msgs.MissionCancelled, e.status.State)
	require.Zero(t, e.Body.Velocity())
	require.Len(t, e.areas, 2)
}

func TestAGoalReplacesExploringAndKeepsItsMap(t *testing.T) {
	e := startExplorer(t, "jackal", nil)
	e.wait(3)
	result := e.Drive(sim.Goal{Pose: geom.Pose{X: 3, Y: 1}, HasYaw: true, Tolerance: 0.25}, 30)
	require.Equal(t, runner.Reached, result.Outcome, result.Reason)
	require.Len(t, e.areas, 2)
}

func TestAnExplorerThatCannotMapOrSaveStaysAndSaysWhy(t *testing.T) {
	for reason, e := range map[string]*explorer{
		"exploring needs a lidar, and nomad200 has made no map from scan": startExplorer(t, "nomad200", nil),
		"the map is not saved: the disk is full":                          startExplorer(t, "jackal", errors.New("the disk is full")),
	} {
		result := e.wait(30)
		require.Contains(t, result.Reason, reason)
		require.Zero(t, result.Length)
	}
}
