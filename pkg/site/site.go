// Package site is what people say about a map: its named places, zones, docks and routes.
package site

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/planning/zone"
)

// Forever is the number of laps of a route that ends only when it is cancelled.
const Forever = math.MaxUint32

// Site is in the map's frame. No two of its places, routes and docks have one name. The zero value is a site with nothing in it.
type Site struct {
	Places []Place
	Routes []Itinerary
	Docks  []Dock
	Zones  []zone.Area
}

// A Place is somewhere to go.
type Place struct {
	Name   string
	Pose   geom.Pose
	HasYaw bool
}

// A Dock is as one of Nav2's dock database.
type Dock struct {
	Name, Type string
	Pose       geom.Pose // of the docked robot's turning centre, heading into the dock
	Backwards  bool
	Source     string // FILE:LINE, since only the mission can tell whether there is such a type
}

// An Itinerary is one of the routes: places to stop at, in order.
type Itinerary struct {
	Name  string
	Stops []Stop
	Laps  uint32 // at least 1
}

// A Stop is a place, and for how many seconds the robot waits there.
type Stop struct {
	Place
	Wait float64
}

// Names lists the places and the routes.
func (s *Site) Names() (names []string) {
	for _, p := range s.Places {
		names = append(names, p.Name)
	}
	for _, r := range s.Routes {
		names = append(names, r.Name)
	}
	return names
}

// Place finds a place by its name.
func (s *Site) Place(name string) (Place, bool) {
	for _, p := range s.Places {
		if p.Name == name {
			return p, true
		}
	}
	return Place{}, false
}

// Route finds a route by its name. A place counts as a route with one stop.
func (s *Site) Route(name string) (Itinerary, bool) {
	for _, r := range s.Routes {
		if r.Name == name {
			return r, true
		}
	}
	p, found := s.Place(name)
	return Itinerary{Name: name, Stops: []Stop{{Place: p}}, Laps: 1}, found
}
