package slam

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

const (
	sectors = 180
	// A ray with no echo is drawn only this far: it may have met glass, or something dark.
	silentReach = 3.0
	// farthestDrawn keeps stray echoes through windows from swelling the map.
	farthestDrawn = 20.0
	// Rays are kept that end at least this far apart.
	raySpacing = 0.03
	// seenPast is how far beyond a place a view must reach to have seen through it.
	seenPast = 0.3
)

// A view is a scan that is kept, to draw the map with and to tell where there is nothing.
type view struct {
	pose     geom.Pose // of the sensor, with the robot's heading, in its submap
	heading  geom.Vec
	echoes   []end
	silences []end
	empty    [sectors]uint8 // the distance that is known to be empty, in decimetres
}

// An end is that of a ray, from the sensor and along the robot's axes.
type end struct{ x, y float32 }

func (e end) vec() geom.Vec { return geom.Vec{X: float64(e.x), Y: float64(e.y)} }

func sectorOf(direction geom.Vec) int {
	return int((direction.Angle()+math.Pi)*(sectors/(2*math.Pi))) % sectors
}

// newView takes the pose of the robot in its submap.
func newView(s *scan.Scan, robot geom.Pose) *view {
	v := &view{pose: robot.Compose(geom.At(s.Mount, 0)), heading: geom.Unit(robot.Yaw)}
	sensor, heading := s.Base.Apply(s.Mount), geom.Unit(s.Base.Yaw)
	var ends []end
	var before geom.Vec
	var nearest [sectors]uint8
	for i := range s.Rays {
		ray := &s.Rays[i]
		if ray.Evidence != scan.Echo {
			continue
		}
		at := ray.End().Sub(sensor).Unrotate(heading)
		if at.Dist(before) < raySpacing {
			continue
		}
		before = at
		ends = append(ends, end{float32(at.X), float32(at.Y)})
		sector := sectorOf(at)
		decimetres := uint8(geom.Clamp(10*ray.Range, 1, math.MaxUint8))
		if nearest[sector] == 0 || decimetres < nearest[sector] {
			nearest[sector] = decimetres
		}
	}
	echoes := len(ends)
	for i := range s.Rays {
		ray := &s.Rays[i]
		at := ray.Direction.Unrotate(heading).Scale(min(ray.Range, silentReach))
		if ray.Evidence == scan.Silence && at.Dist(before) >= raySpacing {
			before = at
			ends = append(ends, end{float32(at.X), float32(at.Y)})
		}
	}
	ends = append(make([]end, 0, len(ends)), ends...)
	v.echoes, v.silences = ends[:echoes], ends[echoes:]
	for i := range nearest {
		v.empty[i] = min(nearest[(i+sectors-1)%sectors], nearest[i], nearest[(i+1)%sectors])
	}
	return v
}

// seesThrough reports whether the view shows a place of its submap to be empty.
func (v *view) seesThrough(place geom.Vec) bool {
	at := place.Sub(v.pose.Position()).Unrotate(v.heading)
	return at.Len()+seenPast < float64(v.empty[sectorOf(at)])/10
}
