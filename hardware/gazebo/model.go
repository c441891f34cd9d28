package gazebo

import (
	"math"
	"slices"

	"modnav/hardware/robots"
	"modnav/pkg/geom"
)

// A robot file gives no build, so every robot has a Clearpath Jackal's proportions, from its jackal_description.
const (
	trackPerWidth      = 0.37559 / 0.430
	wheelbasePerLength = 0.262 / 0.508
	largestWheel       = 0.098
	massPerArea        = 16.5 / (0.508 * 0.430)
	wheelMassShare     = 0.477 / 16.5
)

const (
	hullBottom, hullTop = 0.04, 0.22
	// A skid-steer's tyres creep in proportion to the force on them, so that its body follows them with this lag.
	tyreLag = 0.03
)

type model struct {
	*robots.Spec
	Chassis, Wheel          solid
	WheelRadius, WheelWidth float64
	Wheels                  []wheel
	Casters                 []float64 // along x
	// Separation is that of the two wheels that would turn the robot as its own do.
	Separation   float64
	Creep        float64 // in m/s for each newton
	Sensors      []sensor
	DepthCameras []camera

	hull mesh
}

// A solid has a mass, and moments of inertia about its axis and across it.
type solid struct{ Mass, About, Across float64 }

func disc(mass, radius float64) solid {
	return solid{Mass: mass, About: mass * radius * radius / 2, Across: mass * radius * radius / 3}
}

type wheel struct {
	Name, Side string
	geom.Vec
}

func newModel(r *robots.Spec, wheels int) *model {
	ahead := r.Footprint.Rim(geom.Vec{X: 1})
	behind := r.Footprint.Rim(geom.Vec{X: -1})
	length := 2 * min(ahead, behind)
	width := 2 * min(r.Footprint.Rim(geom.Vec{Y: 1}), r.Footprint.Rim(geom.Vec{Y: -1}))
	mass, track := massPerArea*length*width, trackPerWidth*width
	m := &model{
		Spec: r, Chassis: disc(mass, math.Sqrt(length*width)/2), Separation: track,
		WheelRadius: min(largestWheel, length/5), WheelWidth: width / 10, Sensors: sensorsOf(r), DepthCameras: camerasOf(r),
	}
	m.Wheel = disc(wheelMassShare*mass, m.WheelRadius)
	top := hullTop
	if hasHeights(r) {
		top = max(r.Top(), 2*hullBottom)
	}
	m.hull = prism(outline(r.Footprint, geom.Vec{}), hullBottom, top)
	if wheels == 4 || wheels == 0 && isCentredRectangle(r.Footprint) {
		wheelbase := wheelbasePerLength * length
		m.addAxle("front_", wheelbase/2, track)
		m.addAxle("rear_", -wheelbase/2, track)
		// The tyres' drag across balances their pull along. For a Jackal this is 1.49 tracks, and Clearpath uses 1.5.
		m.Separation, m.Creep = track+wheelbase*wheelbase/track, 4*tyreLag/mass
	} else {
		m.addAxle("", 0, track)
		m.Casters = []float64{ahead - m.WheelRadius/2, m.WheelRadius/2 - behind}
	}
	return m
}

func (m *model) addAxle(prefix string, x, track float64) {
	m.Wheels = append(m.Wheels,
		wheel{Name: prefix + "left_wheel", Side: "left", Vec: geom.Vec{X: x, Y: track / 2}},
		wheel{Name: prefix + "right_wheel", Side: "right", Vec: geom.Vec{X: x, Y: -track / 2}})
}

func isCentredRectangle(f geom.Footprint) bool {
	corners := f.Corners()
	return len(corners) == 4 && !slices.ContainsFunc(corners, func(c geom.Vec) bool {
		return math.Hypot(math.Abs(c.X)-math.Abs(corners[0].X), math.Abs(c.Y)-math.Abs(corners[0].Y)) > 0.01
	})
}
