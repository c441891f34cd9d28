package sensors

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

// ahead returns the distance to the nearest feature in the robot's lane, and +Inf if there is none.
func ahead(v *scan.Relief) (distance float64, layers scan.Layers) {
	distance = math.Inf(1)
	for _, f := range v.Features {
		if math.Abs(f.At.Y) < 0.2 && f.At.X > 0 && f.At.X < distance {
			distance, layers = f.At.X, f.Layers
		}
	}
	return distance, layers
}

func ramp(from, slope float64) scene {
	return func(x, _, z float64) bool { return z < slope*max(0, x-from) }
}

func stepDown(from, depth float64) scene {
	return func(x, _, z float64) bool { return z < -depth || x < from && z < 0 }
}

func TestWhatTheBodyCannotPassIsFound(t *testing.T) {
	floor := scene(flat)
	for name, c := range map[string]struct {
		scene
		at   float64
		drop bool
	}{
		"a table top":      {floor.with(1.2, 2, -1, 1, 0.7, 0.73), 1.2, false},
		"a box of 7 cm":    {floor.with(1.2, 2, -1, 1, 0, 0.07), 1.2, false},
		"a low lintel":     {floor.with(1.2, 1.4, -1, 1, 1.05, 2), 1.2, false},
		"a leg of 15 mm":   {floor.with(1.2, 1.215, 0, 0.015, 0, 0.4), 1.2, false},
		"a box on a ramp":  {ramp(0.9, 1.0/12).with(1.8, 2, -1, 1, 0, 0.2), 1.8, false},
		"a slope of 20°":   {ramp(1.1, 0.36), 1.3, false},
		"a step down":      {stepDown(1.2, 0.1), 1.2, true},
		"a bottomless pit": {stepDown(1.2, 100), 1.2, true},
	} {
		t.Run(name, func(t *testing.T) {
			r := roverWith(mast)
			r.study(t, mast.shoot(flat))
			v := r.show(mast.shoot(c.scene)).Relief
			distance, layers := ahead(v)
			assert.InDelta(t, c.at, distance, 0.09)
			assert.Equal(t, c.drop, layers == scan.Drop)
			assert.True(t, v.ShowsFloor(geom.Vec{X: 1}, 0))
			assert.False(t, c.drop && v.ShowsFloor(geom.Vec{X: 1.35}, 0))
		})
	}
}

func TestWhatTheBodyCanPassIsNoObstacle(t *testing.T) {
	for name, c := range map[string]struct {
		scene
		told, is camera
	}{
		"a bare floor":             {flat, mast, mast},
		"a camera 2° too steep":    {flat, mast, camera{160, 120, 1, 0.435}},
		"a camera 2° too level":    {flat, mast, camera{160, 120, 1, 0.365}},
		"a low camera 2° out":      {flat, low, camera{160, 120, 0.25, 0.035}},
		"a base frame on the axle": {flat, mast, camera{160, 120, 1.13, 0.4}},
		"a ramp up":                {ramp(1.2, 1.0/12), mast, mast},
		"a ramp down":              {ramp(1.2, -1.0/12), mast, mast},
		"a ramp under the camera":  {ramp(0.3, 1.0/12), mast, mast},
		"a ramp, seen from low":    {ramp(0.8, 1.0/12), low, low},
		"a sill, seen from low":    {scene(flat).with(1, 1.1, -2, 2, 0, 0.02), low, low},
		"a sill of 2 cm":           {scene(flat).with(1.2, 1.3, -2, 2, 0, 0.02), mast, mast},
		"a lintel over the robot":  {scene(flat).with(1.5, 1.7, -2, 2, 1.2, 2), mast, mast},
		"the robot's own deck":     {scene(flat).with(0, 0.17, -0.17, 0.17, 0, 0.85), mast, mast},
	} {
		t.Run(name, func(t *testing.T) {
			r := roverWith(c.told)
			r.study(t, c.is.shoot(flat))
			v := r.show(c.is.shoot(c.scene)).Relief
			assert.Empty(t, v.Features)
			assert.True(t, v.WatchesFloor && v.ShowsFloor(geom.Vec{X: 1.45}, 0))
			assert.InDelta(t, c.told.z-c.is.z, v.Floor.Height, 0.02)
			assert.InDelta(t, c.is.pitch-c.told.pitch, v.Floor.Slope.X, 0.01)
		})
	}
}

func TestALowCameraSeesAHoleThatItCannotLookInto(t *testing.T) {
	slot := func(x, _, z float64) bool { return z < 0 && (x < 0.9 || x > 1.02) }
	distance, layers := ahead(roverWith(low).study(t, low.shoot(slot)).Relief)
	assert.InDelta(t, 0.9, distance, 0.09)
	assert.Equal(t, scan.Drop, layers)
}

func TestALowCameraSeesSomeWayDownARamp(t *testing.T) {
	r := roverWith(low)
	r.study(t, low.shoot(flat))
	v := r.show(low.shoot(ramp(0.8, -1.0/12))).Relief
	assert.Empty(t, v.Surface(nil, 1.8))
	assert.True(t, v.ShowsFloor(geom.Vec{X: 1.45}, 0))
}

func TestANoisyCameraFindsNothingOnABareFloor(t *testing.T) {
	image, noise := mast.shoot(flat), rand.New(rand.NewPCG(1, 3))
	for pixel := range slices.Chunk(image.Data, 2) {
		depth := float64(little.Uint16(pixel))
		little.PutUint16(pixel, uint16(depth*(1+0.015*depth/1000*noise.NormFloat64())))
	}
	assert.Empty(t, roverWith(mast).show(image).Relief.Features, "in its very first image")
}

func TestALowerFloorThatFillsTheViewStaysADrop(t *testing.T) {
	r := roverWith(mast)
	r.study(t, mast.shoot(flat))
	brink := mast.shoot(stepDown(0.4, 0.12))
	for range 200 {
		r.show(brink)
	}
	v := r.Sensors[0].Relief
	_, layers := ahead(v)
	assert.Equal(t, scan.Drop, layers)
	assert.False(t, v.ShowsFloor(geom.Vec{X: 1.5}, 0))
}

func TestALongWaitBeforeARampDoesNotSpoilTheFloor(t *testing.T) {
	for _, slope := range []float64{1.0 / 12, -1.0 / 12} {
		r, slant := roverWith(mast), mast.shoot(ramp(0.5, slope))
		r.study(t, mast.shoot(flat))
		for range 400 {
			r.show(slant)
		}
		assert.Empty(t, r.show(mast.shoot(flat)).Relief.Features)
	}
}

func TestAHighBaseFrameNeedsAFootprintFrame(t *testing.T) {
	told := mast
	told.z -= 0.3
	r := roverWith(told)
	assert.False(t, r.study(t, mast.shoot(flat)).Relief.Floor.Found)
	assert.Contains(t, r.Floorless(), "eye has not found the floor")

	r = newRover(told.mount(), msgs.TransformStamped{Header: msgs.HeaderAt(0, "base_footprint"), ChildFrameID: "base_link", Transform: at(0.3)})
	r.info = mast.info()
	assert.Empty(t, r.study(t, mast.shoot(flat)).Relief.Features)
	assert.Empty(t, r.Floorless())
}

func TestFalsePixelsAreNoObstacles(t *testing.T) {
	fine := camera{480, 360, 1, 0.4}
	image, dice := fine.shoot(flat), rand.New(rand.NewPCG(1, 2))
	for range fine.width * fine.height / 500 {
		little.PutUint16(image.Data[2*dice.IntN(fine.width*fine.height):], uint16(300+dice.IntN(2000)))
	}
	assert.Empty(t, roverWith(fine).study(t, image).Relief.Features)
}

func TestRaysClearOnlyTheHeightsThatTheyPassThrough(t *testing.T) {
	r, place := roverWith(mast), geom.Vec{X: 1.2}
	_, layers := ahead(r.study(t, mast.shoot(scene(flat).with(1.2, 1.4, -1, 1, 0, 0.15))).Relief)
	require.NotZero(t, layers)
	passed, met, _ := r.Sensors[0].Relief.Passes(place, layers)
	assert.Equal(t, [2]scan.Layers{0, layers}, [2]scan.Layers{passed, met})

	v := r.show(mast.shoot(flat)).Relief
	passed, _, _ = v.Passes(place, layers)
	assert.Equal(t, layers, passed)
	passed, met, silent := v.Passes(geom.Vec{X: 0.5}, layers)
	assert.Zero(t, passed|met|silent, "under the view")
}
