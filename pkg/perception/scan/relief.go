package scan

import (
	"math"
	"math/bits"

	"modnav/pkg/geom"
)

// A cloud is reduced to the nearest point in each direction: a column for each degree of bearing, and rows of about one.
const (
	columns, rows = 360, 128
	columnAngle   = 2 * math.Pi / columns
)

// Layers is a set of heights over one place: a bit for missing floor, and then one for each layerHeight.
type Layers uint64

// Drop is the layer of a place where the floor is missing.
const Drop Layers = 1

const (
	layerHeight, lowestLayer = 0.05, -0.4 // a ramp may lead below the floor's plane
	floorStep                = 0.05       // along a column, for each bit of its floor
	// FloorReach is the farthest that a cloud shows the floor.
	FloorReach = 64 * floorStep
)

// Point is a return of a sensor that sees in three dimensions: from the sensor, along the axes of the base frame.
type Point struct{ X, Y, Z float32 }

// Feature is something that the body cannot pass: an obstacle between the floor and its top, or a drop.
type Feature struct {
	At     geom.Vec
	Layers Layers
}

// Relief is what a cloud or a depth image shows. Places are in the odometry frame.
type Relief struct {
	Time     float64
	Origin   geom.Vec
	Features []Feature
	Floor    Floor
	// Reach is how far off the sensor's noise still lets things be placed.
	Reach float64
	// Blind is how far off the view first meets the floor, on the bearing where that is least.
	Blind float64
	// AllRound says that the sensor has had returns from opposite sides at once, as a 3D lidar does and no camera.
	AllRound bool
	// WatchesFloor says that the sensor is a camera which looks at the floor close by.
	WatchesFloor bool

	heading geom.Vec
	mount   Geometry
	aim     Point
	columns [columns]column
	profile []sample
}

// A column is all that lies on one bearing.
type column struct {
	// Each holds the bits of a range, seen from above, over the index of the point. So the least is the nearest.
	bins      [rows]uint64
	low, high int // the rows that the sensor is known to look along; none if low is the greater

	floor uint64  // a bit for each floorStep over which there is some
	open  float64 // the range of the first feature, or the reach; 0 if the column is not in view
	blind float64 // the range at which the view first meets the floor
	// sound says that the view begins with floor or with an upright face, so that nothing speaks against the floor before it.
	sound bool
}

const (
	noReturn = math.MaxUint64
	// floorReturn replaces a bin that met the floor, since that hides nothing which stands on it.
	floorReturn = 0x7f000000 << 32
)

func rangeIn(bin uint64) float64 { return float64(math.Float32frombits(uint32(bin >> 32))) }

// columnOf is good to 0.04 degrees, at a fraction of an arc tangent's cost.
func columnOf(x, y float32) int {
	const perRadian = 1 / columnAngle
	ahead, aside := abs32(x), abs32(y)
	u := (aside - ahead) / (aside + ahead)
	uu := u * u
	column := int(columns/8 + u*(0.995354*perRadian+uu*(-0.288679*perRadian+uu*0.079331*perRadian)))
	column = min(max(column, 0), columns/4-1)
	if math.Float32bits(x)>>31 != 0 {
		column = columns/2 - 1 - column
	}
	if math.Float32bits(y)>>31 != 0 {
		column = columns - 1 - column
	}
	return column
}

// rowOf goes by the sine of the elevation.
func rowOf(r, z float32) int { return min(max(int(rows/2+rows/2*z/sqrt32(r*r+z*z)), 0), rows-1) }

// slopeOf returns the rise for each metre along the middle of a row.
func slopeOf(row int) float64 {
	sine := (float64(row)+0.5)/(rows/2) - 1
	return sine / math.Sqrt(1-sine*sine)
}

func abs32(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

func sqrt32(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func (p Point) span() float32 { return sqrt32(p.X*p.X + p.Y*p.Y) }

func layerAt(height float64) int { return int(geom.Clamp((height-lowestLayer)/layerHeight, 0, 62)) + 1 }

// locate returns the column that looks towards a place, and the place as seen from the sensor.
func (v *Relief) locate(place geom.Vec) (index int, local geom.Vec) {
	local = place.Sub(v.Origin).Unrotate(v.heading)
	return columnOf(float32(local.X), float32(local.Y)), local
}

func (v *Relief) column(index int) *column { return &v.columns[(index+columns)%columns] }

// facing is locate for a sensor whose rays may be too far apart to fill every column.
func (v *Relief) facing(place geom.Vec) (c *column, distance float64) {
	index, local := v.locate(place)
	c = v.column(index)
	if c.open == 0 && v.column(index+1).open > 0 {
		c = v.column(index - 1)
	}
	return c, local.Len()
}

// Shows reports whether nothing was met on the way to a place.
func (v *Relief) Shows(place geom.Vec, slack float64) bool {
	c, distance := v.facing(place)
	return c.open > 0 && distance-slack < c.open
}

// ShowsFloor reports whether there is floor at a place, and for so many steps before and behind it.
func (v *Relief) ShowsFloor(place geom.Vec, steps int) bool {
	c, distance := v.facing(place)
	step := int(distance / floorStep)
	wanted := stepsBetween(step-steps, step+steps)
	return distance < FloorReach && c.floor&wanted == wanted
}

func stepsBetween(first, last int) uint64 {
	return ^uint64(0) << max(first, 0) &^ (^uint64(0) << (last + 1))
}

// Underlooks reports whether a place lies in the strip between the sensor and the nearest floor that it can see, and
// before anything that it has met. It also returns the strip's length, and whether its far end seems sound.
func (v *Relief) Underlooks(place geom.Vec) (strip float64, sound, within bool) {
	c, distance := v.facing(place)
	if c.blind >= watchedWithin {
		return v.Blind + 2*floorStep, false, false
	}
	strip = c.blind + 2*floorStep
	return strip, c.sound, distance < min(strip, c.open)
}

// Passes sorts some layers over a place: those through which rays went on to something behind, those in which a ray
// met something there or sooner, and those that are in view and had no return. The rest are out of view.
func (v *Relief) Passes(place geom.Vec, layers Layers) (passed, met, silent Layers) {
	index, local := v.locate(place)
	distance, middle := local.Len(), v.column(index)
	if middle.open == 0 || distance > v.Reach {
		return 0, 0, 0
	}
	beyond := distance + 0.015 + 0.015*distance
	bottom := v.Floor.at(local.Add(v.mount.Mount)) - v.mount.Height + lowestLayer
	for left := layers &^ Drop; left != 0; left &= left - 1 {
		layer := bits.TrailingZeros64(uint64(left))
		top := bottom + float64(layer)*layerHeight
		low := rowOf(float32(distance), float32(top-layerHeight))
		high := rowOf(float32(distance), float32(top))
		nearest := uint64(noReturn)
		for side := -1; side <= 1; side++ {
			for _, bin := range v.column(index + side).bins[low : high+1] {
				nearest = min(nearest, bin)
			}
		}
		switch {
		case nearest != noReturn && rangeIn(nearest) < beyond:
			met |= 1 << layer
		case low <= middle.low || high >= middle.high:
		case nearest == noReturn:
			silent |= 1 << layer
		default:
			passed |= 1 << layer
		}
	}
	return passed, met, silent
}

// Surface appends the features within a distance of the sensor.
func (v *Relief) Surface(points []geom.Vec, within float64) []geom.Vec {
	for _, f := range v.Features {
		if f.At.Dist(v.Origin) <= within {
			points = append(points, f.At)
		}
	}
	return points
}
