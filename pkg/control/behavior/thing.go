package behavior

import (
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/pkg/perception/tracking"
)

// Thing is something that changed the robot's choice. The zero value is nothing.
type Thing struct {
	Name               string   // as it reads in a sentence, such as "a person"
	Position, Velocity geom.Vec // in the odometry frame
	Radius             float64
	Others             float64 // the share of the behaviour's preference that is due to other things
}

// The names of what modnav itself can tell apart.
const (
	Person      = "a person"        // a mover on legs
	Moving      = "a moving object" // any other mover
	Newcomer    = "something new"
	Obstacle    = "an obstacle"
	Zone        = "a keep-out zone"
	Unseen      = "unseen space"
	BlindCorner = "a blind corner"
)

// A Blamer is a behaviour that can say what its prices are about. That is optional.
type Blamer interface {
	// Blame names what makes one trajectory of the scene dearer than the chosen one. It is called after Price, with the
	// same scene, and only at a tick that the behaviour has decided.
	Blame(s *Scene, shunned, chosen *trajectory.Trajectory) Thing
}

// ThingOf names a mover.
func ThingOf(m tracking.Mover) Thing {
	t := Thing{Name: Moving, Position: m.Position, Velocity: m.Velocity, Radius: m.Radius}
	if m.Legs {
		t.Name = Person
	} else if m.Standing {
		t.Name = Obstacle
	}
	return t
}

// ObstacleNear names the static obstacle or the zone that is nearest to a place. Someone who stands is among those.
func (s *Scene) ObstacleNear(place geom.Vec) Thing {
	point, distance := place.Nearest(s.Points)
	if post, toFence := place.Nearest(s.Zones.Fence); toFence < distance {
		return Thing{Name: Zone, Position: post}
	}
	if !geom.Finite(distance) {
		return Thing{}
	}
	for _, m := range s.Movers {
		if m.Standing && m.Position.Dist(point) < m.Radius {
			return ThingOf(m)
		}
	}
	return Thing{Name: Obstacle, Position: point}
}
