package mnn

import (
	"math"

	"modnav/pkg/geom"
)

// Sectors is the number of directions in which the robot senses.
const Sectors = 16

const sectorWidth = 2 * math.Pi / Sectors

// A Ring holds the range in each sector, anticlockwise from straight ahead, capped at 1.
type Ring [Sectors]float64

// Capped returns the ring of ranges that may be longer than 1, or infinite.
func Capped(ranges [Sectors]float64) (z Ring) {
	for i, r := range ranges {
		z[i] = geom.Clamp(r, 0, 1)
	}
	return z
}

// Leeway is about how far the robot can advance before the teacher would have it turn.
func (z *Ring) Leeway() float64 {
	least := 1.0
	for i, r := range z.ahead() {
		least = min(least, r-clearNorth[i])
	}
	return least
}

// The paper's sonars cannot measure under sonarBlind, and its infrared reads no more than infraredReach.
const sonarBlind, infraredReach = 0.5, 0.6

// Fuse is the paper's rule for one sector: infrared where the sonar is too near to tell, and never more than 1.
func Fuse(sonar, infrared float64) float64 {
	if sonar <= sonarBlind {
		return geom.Clamp(infrared, 0, infraredReach)
	}
	return min(sonar, 1)
}

// ahead returns the five ranges of the North quadrant, left to right.
func (z *Ring) ahead() [5]float64 { return [5]float64{z[2], z[1], z[0], z[15], z[14]} }

// around returns the range in direction d between those of its two neighbours, left to right.
func (z *Ring) around(d Direction) [3]float64 {
	sector := compass[d].sector + Sectors
	return [3]float64{z[(sector+1)%Sectors], z[sector%Sectors], z[(sector-1)%Sectors]}
}

// nearest returns the sector with the least range.
func (z *Ring) nearest() (sector int) {
	for i := range z {
		if z[i] < z[sector] {
			sector = i
		}
	}
	return sector
}

// A Direction is one of the six that the networks can name. The compass turns with the robot: North is ahead.
type Direction uint8

// The directions, in the order of their Gray codes.
const (
	North Direction = iota
	NorthWest
	NorthEast
	East
	South
	West
	directions
)

var compass = [directions]struct {
	name   string
	sector int
	code   [3]float64
}{
	North:     {"N", 0, [3]float64{0, 0, 0}},
	NorthWest: {"NW", 2, [3]float64{0, 0, 1}},
	NorthEast: {"NE", -2, [3]float64{0, 1, 1}},
	East:      {"E", -4, [3]float64{0, 1, 0}},
	South:     {"S", 8, [3]float64{1, 1, 0}},
	West:      {"W", 4, [3]float64{1, 1, 1}},
}

func (d Direction) String() string { return compass[d].name }

// Angle is the turn that faces d.
func (d Direction) Angle() float64 { return float64(compass[d].sector) * sectorWidth }

// Code is the direction's Gray code.
func (d Direction) Code() [3]float64 { return compass[d].code }

// Toward returns the direction nearest to a bearing.
func Toward(bearing float64) Direction {
	best, least := North, math.Inf(1)
	for d := range directions {
		if off := math.Abs(geom.Wrap(bearing - d.Angle())); off < least {
			best, least = d, off
		}
	}
	return best
}

// decode returns the direction whose code is nearest to a network's output; two of the eight codes mean nothing.
func decode(output [3]float64) Direction {
	best, least := North, math.Inf(1)
	for d := range directions {
		if off := squaredDistance(output[:], compass[d].code[:]); off < least {
			best, least = d, off
		}
	}
	return best
}
