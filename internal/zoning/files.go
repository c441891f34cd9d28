package zoning

import (
	"cmp"

	"modnav/internal/sitefile"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/zone"
	"modnav/pkg/site"
)

// Files name what a command was given. Each may be empty.
type Files struct {
	Site, KeepOutMask, SpeedMask string
}

// Load reads the files. With no site file named, it takes the one beside the map, if there is one. The map may be nil.
func (f Files) Load(mapPath string, floor *grid.Map) (site.Site, Sources, error) {
	s, err := sitefile.Load(cmp.Or(f.Site, sitefile.Beside(mapPath)), floor)
	if err != nil {
		return s, Sources{}, err
	}
	sources := Sources{Areas: s.Zones}
	for _, mask := range [...]struct {
		path string
		rule zone.Rule
	}{{f.KeepOutMask, zone.Rule{}}, {f.SpeedMask, zone.StockSpeedRule}} {
		if mask.path == "" {
			continue
		}
		filter, err := LoadMask(mask.path, mask.rule)
		if err != nil {
			return s, sources, err
		}
		sources.Filters = append(sources.Filters, filter)
	}
	return s, sources, nil
}
