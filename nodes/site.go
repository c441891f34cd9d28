package nodes

import (
	"maps"
	"slices"
)

// Docks returns those of the dock database and of the site, by name.
func (s *Settings) Docks() map[string]Dock {
	docks := map[string]Dock{}
	maps.Copy(docks, s.Docking.Docks)
	for _, d := range s.Site.Docks {
		docks[d.Name] = Dock{Type: d.Type, Pose: d.Pose, Backwards: d.Backwards}
	}
	return docks
}

// GoalNames lists the places, the routes and the docks.
func (s *Settings) GoalNames() []string {
	return append(s.Site.Names(), slices.Sorted(maps.Keys(s.Docks()))...)
}
