package occupancy

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

func newGrid() *Grid {
	g := New(geom.Disc(0.2), 0.01)
	g.Stand(geom.Pose{})
	return g
}

// standing is the odometry of a robot at rest.
type standing geom.Pose

func (s standing) PoseAt(float64) geom.Pose { return geom.Pose(s) }

// hear gives a grid one sonar's readings in turn.
func hear(g *Grid, pose geom.Pose, ranges ...float64) {
	c := scan.NewConditioner(g.body)
	for i, r := range ranges {
		c.Add(&scan.Reading{Time: 0.1 * float64(i), Geometry: scan.Geometry{Kind: scan.Sonar, Cone: 0.4, MinRange: 0.25, MaxRange: 5}, Ranges: []float32{float32(r)}}, standing(pose))
		g.AddRange(&c.Scan, false)
	}
}

func marksNear(g *Grid, x, y, radius float64) int {
	return len(g.Obstacles(nil, geom.Vec{X: x, Y: y}, radius))
}

func TestAnEchoIsForgottenOnlyOnGoodEvidence(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	for name, c := range map[string]struct {
		then  []float64
		stays bool
	}{
		"one lost echo":      {[]float64{inf}, true},
		"scattered lost":     {[]float64{inf, inf, 0.5, inf, inf}, true},
		"NaN":                {[]float64{nan, nan, nan, nan, nan, nan}, true},
		"a run of no echo":   {[]float64{inf, inf, inf, inf, inf}, false},
		"echoes from behind": {[]float64{2, 2}, false},
	} {
		g := newGrid()
		hear(g, geom.Pose{}, append([]float64{0.5}, c.then...)...)
		if got := marksNear(g, 0.5, 0, 0.05) > 0; got != c.stays {
			t.Errorf("%s: marked is %v, want %v", name, got, c.stays)
		}
	}
}

func TestALaterConeCarvesAnArcDown(t *testing.T) {
	g := newGrid()
	hear(g, geom.Pose{}, 0.85)
	hear(g, geom.Pose{Yaw: -0.15}, 3)
	if open, post := marksNear(g, 0.85, -0.08, 0.09), marksNear(g, 0.85, 0.13, 0.07); open != 0 || post == 0 {
		t.Errorf("%d marks in the doorway and %d on its post, want none and some", open, post)
	}
}

func TestDoubtForgetsVagueEchoesButNotWhatIsClose(t *testing.T) {
	g := newGrid()
	hear(g, geom.Pose{}, 0.85)
	hear(g, geom.Pose{Yaw: math.Pi}, 0.3)
	g.ClearUncertain()
	if far, near := marksNear(g, 0.85, 0, 0.3), marksNear(g, -0.3, 0, 0.1); far != 0 || near == 0 {
		t.Errorf("%d far marks and %d near ones are left, want none and some", far, near)
	}
}

func TestDoubtForgetsAnEchoAtTheRimOnlyIfItCameOnce(t *testing.T) {
	for echoes, stays := range map[int]bool{1: false, 2: true} {
		g := newGrid()
		hear(g, geom.Pose{X: -0.08}, slices.Repeat([]float64{0.3}, echoes)...)
		if g.ClearUncertain(); marksNear(g, 0.22, 0, 0.02) > 0 != stays {
			t.Errorf("after %d echoes, marked is %v", echoes, !stays)
		}
	}
}

func TestAWallThatIsSilentAtASlantIsDoubtedOnlyOnce(t *testing.T) {
	g := newGrid()
	survivesDoubt := func() bool {
		hear(g, geom.Pose{X: 1}, 0.28, 0.28)
		hear(g, geom.Pose{X: 1.28, Y: -0.4, Yaw: math.Pi / 2}, slices.Repeat([]float64{math.Inf(1)}, 4)...)
		g.ClearUncertain()
		return marksNear(g, 1.28, 0, 0.1) > 0
	}
	if survivesDoubt() {
		t.Error("the first doubt kept it")
	}
	g.Stand(geom.Pose{X: -3.5})
	if g.Stand(geom.Pose{}); !survivesDoubt() {
		t.Error("it was heard again, and yet forgotten again")
	}
	if g.Trust(); survivesDoubt() {
		t.Error("a new goal did not start afresh")
	}
}

func TestAMarkCloseByThatANewSideNeverHearsFades(t *testing.T) {
	g := newGrid()
	hear(g, geom.Pose{}, 0.4)
	hear(g, geom.Pose{X: 0.4, Y: -0.4, Yaw: math.Pi / 2}, slices.Repeat([]float64{math.Inf(1)}, 15)...)
	if left := marksNear(g, 0.4, 0, 0.05); left != 0 {
		t.Errorf("%d marks are left", left)
	}
}

func TestTheFrontierIsThatOfTheObviousSearch(t *testing.T) {
	g, rng := newGrid(), rand.New(rand.NewPCG(1, 2))
	for range 12 {
		hear(g, geom.Pose{X: rng.Float64() - 0.5, Y: rng.Float64() - 0.5, Yaw: 7 * rng.Float64()}, 0.5+2*rng.Float64())
	}
	centre, radius := geom.Vec{X: 0.31, Y: -0.17}, 2.2
	free := func(col, row int) bool { return g.is(seen, cell{col, row}) && g.markAt(cell{col, row}) == nil }
	got, want := g.Frontier(nil, centre, radius), 0
	for row := -60; row < 60; row++ {
		for col := -60; col < 60; col++ {
			c := cell{col, row}
			if !g.is(seen, c) && c.centre().Dist(centre) <= radius && (free(col-1, row) || free(col+1, row) || free(col, row-1) || free(col, row+1)) {
				if want++; !slices.Contains(got, c.centre()) {
					t.Errorf("cell %v is missing", c)
				}
			}
		}
	}
	if len(got) != want || want == 0 {
		t.Errorf("got %d cells, want %d", len(got), want)
	}
}

func TestChangesAddUpToTheWholeGrid(t *testing.T) {
	g, rng := newGrid(), rand.New(rand.NewPCG(3, 4))
	known := map[uint32]bool{}
	var changes Changes
	for range 300 {
		hear(g, geom.Pose{X: rng.Float64(), Yaw: 7 * rng.Float64()}, 0.3+rng.Float64())
		g.Changes(&changes)
		for _, id := range changes.Cleared {
			delete(known, id)
		}
		for _, c := range changes.Occupied {
			known[c.ID] = true
		}
	}
	changes.Whole = true
	g.Changes(&changes)
	if len(known) != len(changes.Occupied) || slices.ContainsFunc(changes.Occupied, func(c Cell) bool { return !known[c.ID] }) {
		t.Errorf("the changes add up to %d cells, which are not the grid's %d", len(known), len(changes.Occupied))
	}
}

func TestWhatWasLeftLongAgoIsForgotten(t *testing.T) {
	g := New(geom.Disc(0.2), 0.1)
	hear(g, geom.Pose{Yaw: math.Pi}, 0.5)
	for x := 0.0; x < 45; x += 0.5 {
		g.Stand(geom.Pose{X: x})
		if kept := marksNear(g, -0.5, 0, 0.2) > 0; x < 30 && !kept || x > 40 && kept {
			t.Fatalf("after %g m, kept is %v", x, kept)
		}
	}
}

// see gives a grid a narrow scan of a surface that lies ahead of a pose.
func see(g *Grid, pose geom.Pose, distance float32) { seeAt(g, 0, pose, distance) }

func seeAt(g *Grid, time float64, pose geom.Pose, distance float32) {
	c := scan.NewConditioner(g.body)
	for range 2 {
		geometry := scan.Geometry{Kind: scan.Lidar, Step: 0.01, MinRange: 0.1, MaxRange: 10}
		c.Add(&scan.Reading{Time: time, Geometry: geometry, Ranges: slices.Repeat([]float32{distance}, 9)}, standing(pose))
		g.MarkScan(&c.Scan, nil, 3)
	}
	g.ClearScan(&c.Scan)
}

func TestAWallThatDriftHasMovedLeavesNoCopyBehindIt(t *testing.T) {
	for drift, stays := range map[float64]bool{0.04: false, 0.005: true} {
		g := New(geom.Disc(0.2), drift)
		see(g, geom.Pose{}, 2)
		g.Changes(&Changes{})
		for step := range 10 {
			g.Stand(geom.Pose{Y: 0.5 * float64(step%2)})
		}
		for time := range 3 {
			seeAt(g, float64(1+time), geom.Pose{}, 1.8)
		}
		var changes Changes
		g.Changes(&changes)
		if kept := marksNear(g, 2, 0.08, 0.04) > 0; kept != stays || (len(changes.Forgotten) == 0) != stays || marksNear(g, 1.8, 0.08, 0.04) == 0 {
			t.Errorf("with a drift of %g, kept is %v, and %d are forgotten", drift, kept, len(changes.Forgotten))
		}
	}
}

func TestWhatALidarSawLongAgoIsForgottenThoughTheRobotStaysNear(t *testing.T) {
	g := New(geom.Disc(0.2), 0.1)
	see(g, geom.Pose{Yaw: math.Pi}, 2)
	for step := range 80 {
		g.Stand(geom.Pose{Y: 0.5 * float64(step%2)})
		see(g, geom.Pose{}, 2)
		if driven, kept := step/2, marksNear(g, -2, 0, 0.3) > 0; driven < 29 && !kept || driven > 33 && kept {
			t.Fatalf("after %d m, kept is %v", driven, kept)
		}
	}
	if marksNear(g, 2, 0, 0.3) == 0 {
		t.Error("what is still in view was forgotten too")
	}
}

func TestADoubtHoldsOnlyWhereThereWasSomethingToDoubt(t *testing.T) {
	g := newGrid()
	hear(g, geom.Pose{}, 0.85)
	g.ClearUncertain()
	hear(g, geom.Pose{}, 0.85)
	hear(g, geom.Pose{X: 10}, 0.85)
	if doubted, elsewhere := marksNear(g, 0.85, 0, 0.3), marksNear(g, 10.85, 0, 0.3); doubted != 0 || elsewhere == 0 {
		t.Errorf("%d marks where the echo was doubted and %d elsewhere, want none and some", doubted, elsewhere)
	}
}

func TestAMarkDeepInTheBodyGoesThoughTheRobotStands(t *testing.T) {
	g := newGrid()
	see(g, geom.Pose{X: -2}, 2.1)
	if marksNear(g, 0.1, 0, 0.05) == 0 {
		t.Fatal("there is no mark")
	}
	g.Stand(geom.Pose{})
	if marksNear(g, 0, 0, 0.15) > 0 {
		t.Error("it is still there")
	}
}
