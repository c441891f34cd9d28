// Package explore chooses where a robot should drive in order to finish its map: to the nearest frontier between the
// free and the unknown (Yamauchi, "A Frontier-Based Approach for Autonomous Exploration").
//
// It ends on any floor, since the area is bounded and each patch of it is tried only a few times.
package explore

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// FarthestFromWall is how far into open space the robot goes. Beyond it, a lidar has too little to keep its place by.
const FarthestFromWall = 10.0

const (
	patchSize = 0.5
	// Each patch of frontier may use up this much effort. Setting out for it takes one.
	mostEffort = 4
	// A failure takes this much besides, which leaves one more try.
	failureEffort = 2
	// trailSpacing is the distance between the places that are remembered as driven through.
	trailSpacing = 0.1
)

// An Explorer remembers where a robot has been and what it has tried.
type Explorer struct {
	body   geom.Footprint
	radius float64
	trail  []geom.Vec // from the start
	effort map[patch]int
}

type patch [2]int32

func patchOf(p geom.Vec) patch {
	return patch{int32(math.Floor(p.X / patchSize)), int32(math.Floor(p.Y / patchSize))}
}

// A Trip leads to a place from which a frontier can be seen.
type Trip struct {
	Path     []geom.Vec // from the robot, cell by cell
	Heading  float64    // that faces the unknown from the path's end
	Frontier []geom.Vec
}

// New returns an explorer that keeps within a radius of its start.
func New(body geom.Footprint, start geom.Vec, radius float64) *Explorer {
	return &Explorer{body: body, radius: radius, trail: []geom.Vec{start}, effort: map[patch]int{}}
}

// Follow notes the robot's position. Where it has driven it can drive again, however tight the map makes that look.
func (e *Explorer) Follow(position geom.Vec) {
	if position.Dist(e.trail[len(e.trail)-1]) >= trailSpacing {
		e.trail = append(e.trail, position)
	}
}

// Limits says what has kept the robot from floor that it could have driven to.
type Limits struct{ Radius, OpenSpace bool }

// Next returns the trip to the best frontier. Once there is none it returns nil, and the limits that were met.
func (e *Explorer) Next(m *grid.Map, from geom.Vec) (*Trip, Limits) {
	f := e.floorOf(m)
	frontiers := f.frontiers(func(p geom.Vec) bool { return e.effort[patchOf(p)] < mostEffort })
	views := f.views(frontiers)
	best, least := -1, math.Inf(1)
	f.spread(from, func(cell int, cost float64) bool {
		if v := views[cell]; v.frontier > 0 {
			price := cost + f.priceOf(v, cell) + e.penalty(f.centre(frontiers[v.frontier-1].middle))
			if price < least {
				best, least = cell, price
			}
		}
		return cost < least
	})
	if best < 0 {
		return nil, f.limits
	}
	chosen := &frontiers[views[best].frontier-1]
	trip := &Trip{Path: f.pathTo(best), Heading: chosen.beyond.Sub(f.centre(best)).Angle()}
	for _, cell := range chosen.cells {
		trip.Frontier = append(trip.Frontier, f.centre(cell))
	}
	e.spend(trip, 1)
	return trip, Limits{}
}

// penalty puts off the second try at a frontier, by when whatever was in the way may have gone.
func (e *Explorer) penalty(middle geom.Vec) float64 {
	const detour = 30.0 // metres
	if e.effort[patchOf(middle)] > failureEffort {
		return detour
	}
	return 0
}

// Way returns a path between two places over the known floor, or nil if the map shows none.
func (e *Explorer) Way(m *grid.Map, from, to geom.Vec) []geom.Vec {
	f := e.floorOf(m)
	end, found := f.index(to), false
	f.spread(from, func(cell int, _ float64) bool {
		found = cell == end
		return !found
	})
	if !found {
		return nil
	}
	return f.pathTo(end)
}

// Arrived notes that the robot has ended a trip. What it has not seen from there is not to be seen.
func (e *Explorer) Arrived(t *Trip) { e.spend(t, mostEffort) }

// Failed notes that the robot could not make a trip.
func (e *Explorer) Failed(t *Trip) { e.spend(t, failureEffort) }

func (e *Explorer) spend(t *Trip, effort int) {
	patches := map[patch]bool{}
	for _, p := range t.Frontier {
		patches[patchOf(p)] = true
	}
	for p := range patches {
		e.effort[p] += effort
	}
}

// Open reports whether a newer map still has the trip's frontier, so that it is worth going on.
func (t *Trip) Open(m *grid.Map) bool {
	cells := 0
	for _, p := range t.Frontier {
		if col, row := m.Cell(p); m.At(col, row) == grid.Free && outward(m, col, row) != (geom.Vec{}) {
			cells++
		}
	}
	return cells >= max(leastCells(m), len(t.Frontier)/3)
}
