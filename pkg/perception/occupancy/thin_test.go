package occupancy

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

func TestAChairsLegOutlastsTheScansThatPassOnBothSidesOfIt(t *testing.T) {
	for name, c := range map[string]struct {
		beams int // that meet it
		stays bool
	}{"a leg": {1, true}, "a box": {4, false}} {
		g := newGrid()
		lidar := scan.NewConditioner(g.body)
		sweep := func(time float64, beams int) {
			ranges := slices.Repeat([]float32{6}, 360)
			copy(ranges[180:], slices.Repeat([]float32{3}, beams))
			geometry := scan.Geometry{Bearing: -math.Pi, Step: math.Pi / 180, MinRange: 0.1, MaxRange: 8}
			lidar.Add(&scan.Reading{Geometry: geometry, Time: time, Ranges: ranges}, standing(geom.Pose{}))
			g.ClearScan(&lidar.Scan)
			g.MarkScan(&lidar.Scan, nil, 4)
		}
		sweep(0, c.beams)
		sweep(0.1, c.beams)
		for i := range 10 {
			sweep(0.2+0.1*float64(i), 0)
		}
		require.Equal(t, c.stays, marksNear(g, 3, 0, 0.3) > 0, name)
		sweep(3, 0)
		sweep(3.1, 0)
		require.Zero(t, marksNear(g, 3, 0, 0.3), name)
	}
}

func TestAnEchoTooWideToMarkStillHidesWhatIsBehindIt(t *testing.T) {
	g := newGrid()
	for _, yaw := range []float64{-0.2, 0, 0.2} {
		hear(g, geom.Pose{Yaw: yaw}, 2.9)
	}
	require.Empty(t, g.Frontier(nil, geom.Vec{X: 1.5}, 0.15))
	hear(g, geom.Pose{}, 1.5, 1.5)
	require.Zero(t, marksNear(g, 1.5, 0, 0.3))
	require.NotEmpty(t, g.Frontier(nil, geom.Vec{X: 1.5}, 0.15))
}
