package behavior

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/pkg/mnn"
)

func TestTheNetworkAddsNothingOnOpenFloorAndAllocatesNothing(t *testing.T) {
	network := &Network{Pricer: mnn.Embedded().Pricer()}
	var with, without Opinion
	for _, wall := range []float64{20, 0.5} {
		s := cruising(trajectory.Wide, wallAt(wall), nil)
		network.Price(s, &with)
		Clearance{}.Price(s, &without)
		if wall > 1 {
			require.Equal(t, without, with)
		} else {
			require.Greater(t, with.Prices[0], without.Prices[0])
		}
		require.Zero(t, testing.AllocsPerRun(5, func() { network.Price(s, &with) }))
	}
}

func TestAViewChangesSmoothlyAllRoundAndHasAMirror(t *testing.T) {
	var viewer Viewer
	viewOf := func(point geom.Vec) mnn.View {
		viewer.Load(quick, []geom.Vec{point, {X: math.NaN()}}, false)
		view, near := viewer.From(geom.Vec{}, geom.Vec{X: 1})
		require.True(t, near)
		return view
	}
	last := viewOf(geom.Vec{X: 0.6})
	for angle := 0.0; angle < 2*math.Pi; angle += 0.005 {
		point := geom.Unit(angle).Scale(0.6)
		view, mirrored := viewOf(point), viewOf(geom.Vec{X: point.X, Y: -point.Y}).Mirrored()
		require.InDeltaSlice(t, last.Closeness[:], view.Closeness[:], 0.04)
		require.InDeltaSlice(t, view.Closeness[:], mirrored.Closeness[:], 1e-9)
		nearest := int(math.Round(angle/(2*math.Pi)*mnn.Sectors)) % mnn.Sectors
		require.Greater(t, view.Closeness[nearest], 0.6*slices.Max(view.Closeness[:]))
		last = view
	}
}
