package scenariofile

import (
	"slices"

	"modnav/hardware/sim"
	"modnav/internal/mapfile"
	"modnav/internal/sitefile"
	"modnav/internal/yamlfile"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// readFloors reads the map that the robot is given, and the true one.
func readFloors(f yamlfile.Fields, s *sim.Scenario) (err error) {
	if s.Map, err = readMap(f.Get("map")); err != nil {
		return err
	}
	if s.Map != nil {
		s.SiteFile = sitefile.Beside(f.Get("map").Path())
	}
	if s.World, err = readMap(f.Get("world")); err != nil {
		return err
	}
	ghosts := f.Get("ghosts").List(maxChanging)
	if len(ghosts) == 0 {
		return nil
	}
	if s.Map == nil {
		f.Get("ghosts").Fail("are drawn on the robot's map, and there is none: add `map`")
		return nil
	}
	told := *s.Map
	told.Cells = slices.Clone(told.Cells)
	for _, ghost := range ghosts {
		paint(&told, ghost.Polygon())
	}
	s.World, s.Map = s.Floor(), &told
	return nil
}

func readMap(v yamlfile.Value) (*grid.Map, error) {
	if !v.Present() {
		return nil, nil
	}
	path := existing(v)
	if v.Err() != nil {
		return nil, v.Err()
	}
	return mapfile.Load(path)
}

// paint makes solid the cells whose centres lie in a polygon.
func paint(m *grid.Map, shape geom.Footprint) {
	left := m.Width
	bottom := m.Height
	right := -1
	top := -1
	for _, corner := range shape.Corners() {
		col, row := m.Cell(corner)
		left = min(left, col)
		bottom = min(bottom, row)
		right = max(right, col)
		top = max(top, row)
	}
	for row := max(0, bottom); row <= min(top, m.Height-1); row++ {
		for col := max(0, left); col <= min(right, m.Width-1); col++ {
			if shape.Distance(m.Centre(col, row)) <= 0 {
				m.Cells[row*m.Width+col] = grid.Occupied
			}
		}
	}
}

// readWhereabouts reads what the robot knows of its start, and where it is carried. The world must have been read.
func readWhereabouts(f yamlfile.Fields, s *sim.Scenario) {
	known := f.Get("start_known")
	s.StartUnknown = known.Present() && !known.Flag()
	switch {
	case s.StartUnknown && s.Map == nil:
		known.Fail("is false, so the robot needs a `map` to find itself and its goal on")
	case s.StartUnknown && f.Get("start_error").Present():
		known.Fail("is false, so there is no pose for start_error to be added to; keep one")
	}
	earliest := 0.0
	for _, item := range f.Get("carried").List(maxChanging) {
		fields := item.Fields("at", "to")
		carry := sim.Carry{At: fields.Get("at").Float(earliest+0.001, maxTime), To: fields.Get("to").Pose()}
		if item.Err() == nil && !s.IsClear(carry.To, carry.At) {
			fields.Get("to").Fail(inContact)
		}
		s.Carried, earliest = append(s.Carried, carry), carry.At
	}
}
