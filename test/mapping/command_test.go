package mapping

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/internal/mapfile"
	"modnav/internal/mapping"
	"modnav/internal/record"
	"modnav/internal/testkit"
	"modnav/pkg/geom"
	"modnav/test/rig"
)

func recordDrive(t *testing.T, robot string, to float64) string {
	path, s := filepath.Join(t.TempDir(), "run.mcap"), hall(t, robot)
	s.Goal.X = to
	r := rig.Start(t, s, func(r *rig.Rig) {
		_, err := record.Start(r.Bus.Node("recorder"), path, record.Setup{Config: &r.Config})
		require.NoError(t, err)
	})
	r.Reach()
	r.Close()
	return path
}

// rowsOf reads a table of eight numbers a line.
func rowsOf(t *testing.T, path string) (rows [][8]float64) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	for line := range strings.Lines(string(text)) {
		var r [8]float64
		_, err := fmt.Sscan(line, &r[0], &r[1], &r[2], &r[3], &r[4], &r[5], &r[6], &r[7])
		require.NoError(t, err)
		rows = append(rows, r)
	}
	return rows
}

func TestARecordingIsMappedAndNoFileIsLost(t *testing.T) {
	in := func(name string) string { return filepath.Join(t.TempDir(), name) }
	job := mapping.Job{Bag: recordDrive(t, "jackal", 10), Out: in("hall.yaml"), Trajectory: in("hall.tum"), Plot: in("hall.png")}
	result, err := mapping.Run(job)
	require.NoError(t, err)
	assert.InDelta(t, 90, result.FreeArea, 5)
	assert.Empty(t, result.Notes)
	poses := rowsOf(t, job.Trajectory)
	require.Len(t, poses, result.Scans)
	assert.InDeltaSlice(t, []float64{10, 0}, poses[len(poses)-1][1:3], 0.15)
	assert.FileExists(t, job.Plot)

	for words, bad := range map[string]mapping.Job{
		"already exists":   {Out: job.Out},
		"would destroy":    {Out: in("a.yaml"), Trajectory: job.Bag, Force: true},
		"hall.yaml would":  {Out: job.Out, Update: job.Out, Force: true},
		"hall.pgm would":   {Out: strings.TrimSuffix(job.Out, "yaml") + "yml", Update: job.Out, Force: true},
		"would both write": {Out: in("a.yaml"), Trajectory: job.Plot, Plot: job.Plot, Force: true},
		"--out needs":      {},
	} {
		bad.Bag = job.Bag
		_, err := mapping.Run(bad)
		assert.ErrorContains(t, err, words)
	}

	whole, err := os.ReadFile(job.Bag)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(job.Bag, whole[:len(whole)*2/3], 0o600))
	update := mapping.Job{Bag: job.Bag, Update: job.Out, Out: in("new.yaml")}
	cut, err := mapping.Run(update)
	require.NoError(t, err)
	assert.Contains(t, cut.String(), "cut short")
	assert.Less(t, cut.Changes.Built+cut.Changes.Gone, 0.02)
	assert.InDelta(t, result.FreeArea, cut.FreeArea, 1)
	_, err = mapfile.Load(update.Out)
	assert.NoError(t, err)
}

func TestSonarAloneIsRefusedInWords(t *testing.T) {
	_, err := mapping.Run(mapping.Job{Bag: recordDrive(t, "pioneer3", 1), Out: filepath.Join(t.TempDir(), "a.yaml")})
	assert.ErrorContains(t, err, "no lidar")
}

// The measure is that of Kümmerle et al. 2009. This log's odometry reports reversing as going forward.
func TestARealLogAgreesWithItsRelations(t *testing.T) {
	folder, out := testkit.Shared(t, "data/logs/fr079"), t.TempDir()
	job := mapping.Job{Bag: folder + "/fr079.clf.gz", Out: out + "/a.yaml", Trajectory: out + "/a.tum"}
	_, err := mapping.Run(job)
	require.NoError(t, err)
	poses, relations := rowsOf(t, job.Trajectory), rowsOf(t, folder+"/fr079.relations")
	poseAt := func(stamp float64) geom.Pose {
		i := slices.IndexFunc(poses, func(p [8]float64) bool { return math.Abs(p[0]-stamp) < 0.01 })
		require.GreaterOrEqual(t, i, 0)
		return geom.Pose{X: poses[i][1], Y: poses[i][2], Yaw: 2 * math.Atan2(poses[i][6], poses[i][7])}
	}
	var distance, turn float64
	for _, r := range relations {
		step := poseAt(r[0]).Inverse().Compose(poseAt(r[1]))
		distance += math.Hypot(step.X-r[2], step.Y-r[3]) / float64(len(relations))
		turn += math.Abs(geom.Wrap(step.Yaw-r[7])) / float64(len(relations))
	}
	assert.Less(t, distance, 0.035)
	assert.Less(t, turn*180/math.Pi, 0.48)
}

func TestAnUpdatedMapKeepsItsSite(t *testing.T) {
	dir := t.TempDir()
	first := mapping.Job{Bag: recordDrive(t, "jackal", 10), Out: filepath.Join(dir, "hall.yaml")}
	_, err := mapping.Run(first)
	require.NoError(t, err)
	const zones, edited = "# by hand\nkeep_out: {stairs: [[0, 0], [1, 0], [1, 1]]}\n", "places: {far: [900, 0]}\n"
	testkit.Write(t, dir, "hall.site.yaml", zones)
	update := func(wantSite string) string {
		r, err := mapping.Run(mapping.Job{Bag: first.Bag, Update: first.Out, Out: filepath.Join(dir, "new.yaml"), Force: true})
		require.NoError(t, err)
		require.Equal(t, filepath.Join(dir, "new.site.yaml"), r.Site)
		text, err := os.ReadFile(r.Site)
		require.NoError(t, err)
		require.Equal(t, wantSite, string(text))
		return r.String()
	}
	assert.Contains(t, update(zones), "were copied to")
	testkit.Write(t, dir, "new.site.yaml", edited)
	assert.Regexp(t, `(?s)is kept.*places.far is off the map`, update(edited))
}
