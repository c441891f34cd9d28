package zone

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/robot"
)

func drawn(t *testing.T, areas ...Area) Zones {
	t.Helper()
	z, err := Draw([]iter.Seq[Area]{slices.Values(areas)}, 2, geom.Vec{})
	require.NoError(t, err)
	return z
}

func square(left, bottom, side, speed float64) Area {
	right, top := left+side, bottom+side
	return Area{Outline: []geom.Vec{{X: left, Y: bottom}, {X: right, Y: bottom}, {X: right, Y: top}, {X: left, Y: top}}, Speed: speed}
}

func TestTheGridCoversAPolygonAndLittleElse(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 30 {
		var star Area
		for angle := 0.0; angle < 2*math.Pi; angle += 0.05 + random.Float64() {
			star.Outline = append(star.Outline, geom.Unit(angle).Scale(0.1+2*random.Float64()))
		}
		z := drawn(t, star)
		for range 3000 {
			p := geom.Vec{X: 5*random.Float64() - 2.5, Y: 5*random.Float64() - 2.5}
			if distance := star.Distance(p); distance < -0.001 || distance > finest*math.Sqrt2 {
				require.Equal(t, distance < 0, z.Bars(p), "%v in %v", p, star)
			}
		}
		for _, post := range z.Fence(0.3) {
			require.InDelta(t, 0.33, star.Distance(post), 0.09)
		}
	}
}

func TestAMaskKeepsItsCellsAndItsPlace(t *testing.T) {
	for _, origin := range []geom.Pose{{X: -3.02, Y: 1.01}, {X: 1, Y: 2, Yaw: 0.7}} {
		m := Mask{Map: grid.New(4, 3, float64(float32(0.05)), origin)}
		copy(m.Cells[4:], []grid.Occupancy{-1, 100, 100, 99})
		z, err := Draw([]iter.Seq[Area]{m.Areas(1)}, 1, origin.Position())
		require.NoError(t, err)
		require.True(t, z.Bars(m.Centre(1, 1)) && z.Bars(m.Centre(2, 1)))
		require.Nil(t, z.Slow)
		if origin.Yaw == 0 {
			require.Len(t, z.Fence(0), 6)
		}
	}
}

func TestRulesAreNav2s(t *testing.T) {
	for _, c := range []struct {
		Rule
		cell  grid.Occupancy
		speed float64 // 0 for no zone
	}{
		{StockSpeedRule, 70, 0.6}, {StockSpeedRule, 0, 0}, {StockSpeedRule, -1, 0}, {StockSpeedRule, 100, 0},
		{Rule{AbsoluteSpeed, 0.1, 0.01}, 20, 0.3}, {Rule{AbsoluteSpeed, 0.1, -0.01}, 20, 0},
	} {
		speed, zoned := c.Speed(c.cell, 2)
		require.Equal(t, c.speed > 0, zoned, c)
		require.True(t, !zoned || math.Abs(speed-c.speed) < 1e-9, c)
	}
}

func TestTheSpeedLimitLeavesRoomToSlowDown(t *testing.T) {
	r := &robot.Robot{Footprint: geom.Disc(0.3), MaxSpeed: 2, MaxAcceleration: 1, CommandDelay: 0.1}
	z := drawn(t, square(0, 0, 2, 1), square(1, 0, 1, 0.5))
	require.InDelta(t, 0.485, z.SpeedLimit(r, geom.Vec{X: 1.5, Y: 0.5}, 0.1), 1e-9)
	require.Equal(t, 0.5, z.Slowest(2))
	for x := 2.4; x < 6; x += 0.05 {
		speed := min(r.MaxSpeed, z.SpeedLimit(r, geom.Vec{X: x, Y: 0.5}, 0.1))
		require.LessOrEqual(t, r.StoppingDistance(speed)-r.StoppingDistance(0.5), x-2.4+1e-9)
	}
	require.Equal(t, math.Inf(1), z.SpeedLimit(r, geom.Vec{X: 1e18}, 0.1))
}

func TestZonesFarApartGetLargerCellsUpToALimit(t *testing.T) {
	z := drawn(t, square(0, 0, 1, 0), square(300, 300, 1, 0))
	require.Equal(t, 0.1, z.KeepOut.Resolution)
	_, err := Draw([]iter.Seq[Area]{slices.Values([]Area{square(0, 0, 1e7, 0)})}, 1, geom.Vec{})
	require.ErrorContains(t, err, "check their coordinates")
}

func TestOnlyACopyOfTheMapLosesItsWalls(t *testing.T) {
	walls, stairs := grid.New(40, 40, 0.1, geom.Pose{}), grid.New(40, 40, 0.1, geom.Pose{})
	for i := range walls.Cells {
		col, row := i%40, i/40
		if min(col, row) >= 10 && max(col, row) < 25 {
			walls.Cells[i], stairs.Cells[i] = grid.Occupied, grid.Occupied
		} else if min(col, row) == 0 || max(col, row) == 39 {
			walls.Cells[i] = grid.Occupied
		}
	}
	require.Equal(t, stairs.Cells, Mask{Map: stairs}.Without(walls).Cells)
	require.NotContains(t, Mask{Map: walls}.Without(walls).Cells, grid.Occupied)
}
