// Package zoning gathers zones from a site's polygons and from Nav2's masks, in files or on topics, and publishes them as
// one message. The nodes know only that message.
package zoning

import (
	"fmt"
	"iter"
	"slices"

	"modnav/internal/mapfile"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/zone"
)

// Sources are where zones come from.
type Sources struct {
	Areas   []zone.Area
	Filters []Filter
}

// A Filter is a mask and its rule. Whichever is not known yet is awaited on a topic.
type Filter struct {
	zone.Mask
	MaskTopic string
	InfoTopic string // which gives the rule and the mask's topic
}

// Any reports whether zones are switched on.
func (s Sources) Any() bool { return len(s.Areas)+len(s.Filters) > 0 }

// LoadMask reads a mask's YAML file. It refuses a speed mask whose mode throws its greys away.
func LoadMask(path string, rule zone.Rule) (Filter, error) {
	m, err := mapfile.LoadMask(path)
	if err != nil {
		return Filter{}, err
	}
	limits := func(cell grid.Occupancy) bool {
		_, zoned := rule.Speed(cell, 1)
		return zoned
	}
	if rule.Kind != zone.KeepOut && !slices.ContainsFunc(m.Cells, limits) {
		return Filter{}, fmt.Errorf("%s: no cell of this speed mask limits the speed; paint the zones grey, and set mode to scale or raw", path)
	}
	return Filter{Mask: zone.Mask{Map: m, Rule: rule}}, nil
}

// Draw returns the zones that are known, for a robot with a top speed. The saved map may be nil.
func (s Sources) Draw(walls *grid.Map, topSpeed float64) (zone.Zones, error) {
	areas := []iter.Seq[zone.Area]{slices.Values(s.Areas)}
	var corner geom.Vec
	for _, f := range s.Filters {
		if f.Map == nil {
			continue
		}
		mask := f.Mask
		if walls != nil {
			mask = mask.Without(walls)
		}
		areas, corner = append(areas, mask.Areas(topSpeed)), mask.Origin.Position()
	}
	return zone.Draw(areas, topSpeed, corner)
}
