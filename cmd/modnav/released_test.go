package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"modnav/internal/record"
	"modnav/internal/scenariofile"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/mnn"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bag"
)

// Release 0.1.0 wrote these files, which must never be made again: a scenario, a robot and a map with every key that it
// had, and its recording of them by `modnav sim lab.yaml --seed 3 --record lab.mcap`.
const released = "testdata/0.1.0"

func TestAReleasedScenarioRobotAndMapLoseNothing(t *testing.T) {
	s, err := scenariofile.Load(filepath.Join(released, "lab.yaml"), nil)
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, scenariofile.Save(s, dir))
	for _, name := range []string{"lab.yaml", "robots/lab.yaml", "maps/lab.yaml"} {
		requireHolds(t, readYAML(t, filepath.Join(released, name)), readYAML(t, filepath.Join(dir, name)), name)
	}
	require.Equal(t, readFile(t, filepath.Join(released, "maps/lab.pgm")), readFile(t, filepath.Join(dir, "maps/lab.pgm")))
	require.Contains(t, succeed(t, "sim "+released+"/lab.yaml"), "reached the goal")
}

func TestReleasedWeightsLoseNothing(t *testing.T) {
	const path = "testdata/weights-0.1.0.json"
	w, err := mnn.LoadWeights(path)
	require.NoError(t, err)
	again, err := w.Encode()
	require.NoError(t, err)
	var old, now any
	require.NoError(t, json.Unmarshal(readFile(t, path), &old))
	require.NoError(t, json.Unmarshal(again, &now))
	requireHolds(t, old, now, path)
}

func TestEveryMessageOfAReleasedRecordingIsRead(t *testing.T) {
	b, err := bag.Open(filepath.Join(released, "lab.mcap"))
	require.NoError(t, err)
	defer b.Close()
	read, cells := 0, []grid.Occupancy(nil)
	for m, err := range b.Messages(func(*bag.Topic) bool { return true }) {
		require.NoError(t, err)
		i := slices.IndexFunc(topics.All, func(c topics.Channel) bool { return m.Topic.Holds(c.Type) })
		require.GreaterOrEqual(t, i, 0, "no type for %s", m.Topic.Name)
		codec, err := m.Topic.Codec(topics.All[i].Type)
		require.NoError(t, err)
		message := reflect.New(topics.All[i].Type).Interface()
		require.NoError(t, codec.Decode(m.Data, message), m.Topic.Name)
		if published, isMap := message.(*msgs.OccupancyGrid); isMap {
			floor, err := published.Map()
			require.NoError(t, err)
			cells = floor.Cells
		}
		read++
	}
	require.Equal(t, 689, read, "as that release counts them")
	require.Empty(t, b.Damage)

	s, err := scenariofile.Load(filepath.Join(released, "lab.yaml"), nil)
	require.NoError(t, err)
	setup, err := record.ReadSetup(b.Metadata)
	require.NoError(t, err)
	require.Equal(t, s.Robot.Robot, setup.Config.Robot)
	require.Equal(t, s.Map.Origin, setup.Config.Map.Origin)
	require.Equal(t, s.Map.Cells, cells)
	require.Contains(t, succeed(t, "replay "+released+"/lab.mcap"), "goal reached")
}

func readFile(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func readYAML(t *testing.T, path string) (content any) {
	require.NoError(t, yaml.Unmarshal(readFile(t, path), &content))
	return content
}

// requireHolds expects all that is in old to be in now, which may have more keys.
func requireHolds(t *testing.T, old, now any, place string) {
	switch old := old.(type) {
	case map[string]any:
		require.IsType(t, old, now, place)
		for key, value := range old {
			requireHolds(t, value, now.(map[string]any)[key], place+"."+key)
		}
	case []any:
		require.Len(t, now, len(old), place)
		for i, item := range old {
			requireHolds(t, item, now.([]any)[i], place)
		}
	default:
		require.Equal(t, old, now, place)
	}
}
