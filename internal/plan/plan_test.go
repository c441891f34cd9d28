package plan

import (
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"modnav/internal/mapfile"
	"modnav/internal/testkit"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

func vec(x, y float64) geom.Vec { return geom.Vec{X: x, Y: y} }

func at(x, y float64) Place { return Place{Pose: geom.Pose{X: x, Y: y}} }

// twoRooms saves a map 6 m by 4 m with a wall at x = 3, a door 0.6 m wide in it, and an unexplored corner.
func twoRooms(t *testing.T) string {
	t.Helper()
	m := grid.New(120, 80, 0.05, geom.Pose{})
	for row := range m.Height {
		if row < 60 || row >= 72 {
			m.Cells[row*m.Width+60] = grid.Occupied
		}
	}
	m.Cells[0] = grid.Unknown
	path := filepath.Join(t.TempDir(), "rooms.yaml")
	if err := mapfile.Save(path, m); err != nil {
		t.Fatal(err)
	}
	return path
}

// slowClearance measures every centimetre of a path against every solid cell within a metre.
func slowClearance(m *grid.Map, path [][2]float64) float64 {
	least, cells := 1.0, int(1/m.Resolution)+1
	for i := 1; i < len(path); i++ {
		for step := range 11 {
			p := vec(path[i-1][0], path[i-1][1]).Lerp(vec(path[i][0], path[i][1]), float64(step)/10)
			local := m.Origin.Local(p)
			col, row := m.Cell(p)
			for y := row - cells; y <= row+cells; y++ {
				for x := col - cells; x <= col+cells; x++ {
					if m.At(x, y) != grid.Free {
						corner := vec(float64(x), float64(y)).Scale(m.Resolution)
						nearest := vec(geom.Clamp(local.X, corner.X, corner.X+m.Resolution), geom.Clamp(local.Y, corner.Y, corner.Y+m.Resolution))
						least = min(least, local.Dist(nearest))
					}
				}
			}
		}
	}
	return least
}

func mustRoute(t *testing.T, job Job) *Result {
	t.Helper()
	r, err := Run(job)
	if err != nil || !r.Found {
		t.Fatalf("got %v, %v; want a route", r, err)
	}
	first, last := r.Path[0], r.Path[len(r.Path)-1]
	if vec(first[0], first[1]) != job.From.Position() || vec(last[0], last[1]) != job.To.Position() {
		t.Errorf("the route runs from %v to %v", first, last)
	}
	m, err := mapfile.Load(job.Map)
	if err != nil {
		t.Fatal(err)
	}
	if measured := slowClearance(m, r.Path); measured < job.Radius || math.Abs(measured-r.LeastClearance) > 1e-6 {
		t.Errorf("clearance is %v, and is reported as %v, for a radius of %v", measured, r.LeastClearance, job.Radius)
	}
	return r
}

func TestARouteTakesTheDoorAndIsDrawn(t *testing.T) {
	job := Job{Map: twoRooms(t), From: at(1, 1), To: at(5, 1), Radius: 0.25, Plot: filepath.Join(t.TempDir(), "route.png")}
	throughDoor := 2 * math.Hypot(2, 2.3)
	if r := mustRoute(t, job); r.Length < throughDoor || r.Length > 1.1*throughDoor {
		t.Errorf("length %v, want a little over %v", r.Length, throughDoor)
	}
	file, err := os.Open(job.Plot)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := png.Decode(file); err != nil {
		t.Error(err)
	}
}

func TestNoRouteIsAResultWithItsReason(t *testing.T) {
	rooms := twoRooms(t)
	for want, job := range map[string]Job{
		"no passage":         {To: at(5, 1), Radius: 0.31},
		"inside an obstacle": {To: at(3.02, 1), Radius: 0.2},
		"robot's radius":     {To: at(2.9, 1), Radius: 0.2},
		"unknown space":      {To: at(0.01, 0.01), Radius: 0.2},
		"off the map":        {To: at(7, 1), Radius: 0.2},
		"over 10 km":         {To: at(1e300, 1), Radius: 0.2},
	} {
		job.Map, job.From, job.Plot = rooms, at(1, 1), filepath.Join(t.TempDir(), "none.png")
		if r, err := Run(job); err != nil || r.Found || len(r.Path) != 0 || !strings.Contains(r.Reason, want) {
			t.Errorf("got %v, %v; want no route because of %q", r, err, want)
		}
	}
}

func TestBadInputIsAnError(t *testing.T) {
	rooms := twoRooms(t)
	for want, job := range map[string]Job{
		"--radius is 0":      {Map: rooms, From: at(1, 1)},
		"--radius is NaN":    {Map: rooms, From: at(1, 1), Radius: math.NaN()},
		"inside an obstacle": {Map: rooms, From: at(3.02, 1), Radius: 0.2},
		"off the map":        {Map: rooms, From: at(-1, 1), Radius: 0.2},
		"absent.yaml":        {Map: "absent.yaml", Radius: 0.2},
	} {
		if _, err := Run(job); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestRoutesCrossRealMapsWithFullClearance(t *testing.T) {
	maps := testkit.Shared(t, "data/maps")
	for name, ends := range map[string][2]Place{
		"aws_hospital/hospital.yaml":         {at(7.2, -34.6), at(8.6, 18.5)},
		"nav2_100by100/100by100_20.yaml":     {at(8.6, 96.1), at(25.8, 3.4)},
		"stata_basement/stata_basement.yaml": {at(-48, 34.7), at(-3.8, -1.1)},
		"willow/willow-2010-02-18-0.10.yaml": {at(45.6, 40.3), at(28.1, 1.7)},
	} {
		t.Run(filepath.Dir(name), func(t *testing.T) {
			mustRoute(t, Job{Map: filepath.Join(maps, name), From: ends[0], To: ends[1], Radius: 0.22})
		})
	}
}
