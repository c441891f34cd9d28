package sitefile

import (
	"slices"

	"modnav/internal/yamlfile"
	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/zone"
)

const (
	fastestZone = 10.0 // m/s
	unitsAdvice = "give metres in the map's frame, as rviz's Publish Point shows them, and not pixels"
)

func (r *reader) readKeepOut(name string, v yamlfile.Value) {
	if v.IsMapping() { // as a speed zone is written
		v = v.Fields("polygon").Get("polygon")
	}
	r.addZone(name, v, 0)
}

func (r *reader) readSpeedZone(name string, v yamlfile.Value) {
	if v.IsList() {
		v.Fail("needs a speed: write {max_speed: 0.3, polygon: [[x, y], ...]}")
	}
	f := v.Fields("max_speed", "polygon")
	speed := f.Get("max_speed").Float(0, fastestZone)
	if speed < motion.Creep {
		f.Get("max_speed").Fail("must be at least %g m/s; to bar the robot, move the zone under keep_out", motion.Creep)
	}
	r.addZone(name, f.Get("polygon"), speed)
}

func (r *reader) addZone(name string, v yamlfile.Value, speed float64) {
	area := zone.Area{Outline: v.Points(yamlfile.MaxCorners), Speed: speed}
	first, second, crossed := area.Crossing()
	switch {
	case len(area.Outline) < 3:
		v.Fail("needs at least three corners; for a rectangle, give all four")
	case crossed:
		v.Fail("crosses itself, on the sides from corners %d and %d; list the corners in order round the zone", first+1, second+1)
	case area.Size() < 1e-6:
		v.Fail("has no area, since its corners are in a line; give it some width")
	case r.floor != nil && !touches(area, r.floor):
		v.Fail("is wholly off the map; %s", unitsAdvice)
	}
	r.Zones, r.ZoneNames = append(r.Zones, area), append(r.ZoneNames, name)
}

// touches reports false if all of an area's corners lie beyond one side of a map.
func touches(area zone.Area, m *grid.Map) bool {
	some := func(test func(col, row int) bool) bool {
		return slices.ContainsFunc(area.Outline, func(corner geom.Vec) bool { return test(m.Cell(corner)) })
	}
	return some(func(col, _ int) bool { return col >= 0 }) && some(func(col, _ int) bool { return col < m.Width }) &&
		some(func(_, row int) bool { return row >= 0 }) && some(func(_, row int) bool { return row < m.Height })
}

// checkStanding refuses a place at which no robot could stand.
func (r *reader) checkStanding(v yamlfile.Value, place geom.Vec) {
	for i, area := range r.Zones {
		if area.Speed == 0 && area.Distance(place) <= 0 {
			v.Fail("is inside the keep-out zone %s; move the place, or the zone's corners", r.ZoneNames[i])
		}
	}
	if r.floor == nil {
		return
	}
	switch col, row := r.floor.Cell(place); {
	case !r.floor.Contains(col, row):
		v.Fail("is off the map; %s", unitsAdvice)
	case r.floor.At(col, row).Solid():
		v.Fail("is in a wall or in unknown space on the map; move it onto free floor")
	}
}
