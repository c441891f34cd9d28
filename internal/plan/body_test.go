package plan

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/robots"
	"modnav/internal/mapfile"
	"modnav/internal/robotfile"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// longCart is 1.3 m by 0.55 m, and turns about a point near its tail.
func longCart(t testing.TB) *robots.Spec {
	t.Helper()
	spec, err := robotfile.BuiltIn("service")
	require.NoError(t, err)
	spec.Footprint, err = geom.Polygon([]geom.Vec{vec(1, 0.275), vec(-0.3, 0.275), vec(-0.3, -0.275), vec(1, -0.275)})
	require.NoError(t, err)
	return &spec
}

func facing(x, y, yaw float64) Place {
	return Place{Pose: geom.Pose{X: x, Y: y, Yaw: yaw}, HasYaw: true}
}

// floor saves a map 10 m square that is solid but for boxes, each given as left, bottom, right and top.
func floor(t *testing.T, boxes ...[4]float64) string {
	t.Helper()
	m := grid.New(200, 200, 0.05, geom.Pose{})
	for i := range m.Cells {
		p := m.Centre(i%m.Width, i/m.Width)
		inside := func(b [4]float64) bool { return p.X > b[0] && p.Y > b[1] && p.X < b[2] && p.Y < b[3] }
		if !slices.ContainsFunc(boxes, inside) {
			m.Cells[i] = grid.Occupied
		}
	}
	path := filepath.Join(t.TempDir(), "floor.yaml")
	require.NoError(t, mapfile.Save(path, m))
	return path
}

// mustFit holds a route to the obvious test: no solid cell has its centre within half a cell of the body.
func mustFit(t *testing.T, job Job) *Result {
	t.Helper()
	job.Plot = filepath.Join(t.TempDir(), "route.png")
	r, err := Run(job)
	require.NoError(t, err)
	require.True(t, r.Found, r.Reason)
	m, err := mapfile.Load(job.Map)
	require.NoError(t, err)
	least := math.Inf(1)
	for i, point := range r.Path {
		pose := geom.Pose{X: point[0], Y: point[1], Yaw: r.Headings[i]}
		for cell, occupancy := range m.Cells {
			centre := m.Centre(cell%m.Width, cell/m.Width)
			if occupancy.Solid() && math.Abs(centre.X-pose.X) < 2 && math.Abs(centre.Y-pose.Y) < 2 {
				least = min(least, job.Robot.Footprint.Distance(pose.Local(centre))-m.Resolution/2)
			}
		}
	}
	require.Positive(t, r.LeastGap)
	require.InDelta(t, least, r.LeastGap, m.Resolution/4)
	return r
}

func TestABodyTakesAnotherWayWhereOnlyADiscFits(t *testing.T) {
	// Two rooms, with a narrow bend between them.
	boxes := [][4]float64{{0.5, 0.5, 3, 4}, {3, 1, 5.7, 1.7}, {5, 1, 5.7, 4}, {4, 4, 9, 7}}
	job := Job{Map: floor(t, boxes...), From: at(1.7, 1.7), To: at(6.5, 5.5), Radius: 0.305}
	short := mustRoute(t, job)

	job.Robot, job.Radius = longCart(t), 0
	r, err := Run(job)
	require.NoError(t, err)
	require.Contains(t, r.Reason, "body does not fit past")
	require.Empty(t, r.Path)

	wayRound := [][4]float64{{0.5, 4, 2.5, 9.9}, {0.5, 8, 9, 9.9}, {7, 7, 9, 9}}
	job.Map = floor(t, slices.Concat(boxes, wayRound)...)
	require.Greater(t, mustFit(t, job).Length, short.Length+3)
}

func TestABodyBacksIntoABayToFaceOut(t *testing.T) {
	bay := floor(t, [4]float64{1, 1, 6, 5}, [4]float64{6, 2.6, 8, 3.4})
	r := mustFit(t, Job{Map: bay, From: facing(2, 2, 1), To: facing(7.3, 3, math.Pi), Robot: longCart(t)})
	last := r.Manoeuvres[len(r.Manoeuvres)-1]
	require.Equal(t, Manoeuvre{Kind: "reverse", First: last.First, Last: len(r.Path) - 1}, last)
	require.Equal(t, 1.0, r.Headings[0])
	require.InDelta(t, 0, geom.Wrap(r.Headings[last.Last]-math.Pi), 0.25)

	// With no heading given, it starts in one that fits.
	mustFit(t, Job{Map: bay, From: at(7.3, 3), To: at(2.5, 3), Robot: longCart(t)})
}

func TestInTheOpenARouteEndsWithATurnToTheGoalsHeading(t *testing.T) {
	hall := floor(t, [4]float64{1, 1, 9, 4})
	r := mustFit(t, Job{Map: hall, From: at(3, 2.5), To: facing(7, 2.5, 2), Robot: longCart(t)})
	end := len(r.Path) - 1
	require.Equal(t, []Manoeuvre{{Kind: "turn", First: end - 1, Last: end}}, r.Manoeuvres)
	require.Equal(t, 2.0, r.Headings[end])
}
