package obstacle

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/mnn"
)

const (
	// The supervisor counts decisions. Driving without pause, one is a stride of travel, or decisionTime without it.
	decisionTime = 0.3
	// agreeing is the swerve up to which the paper's compass would still say straight on.
	agreeing = math.Pi / 8
	// openWay is the room, as a share of what is ample, at which the way to the goal counts as open.
	openWay = 0.5
	// tightGap, beyond the robot's width, is too little to drive through: both its sides are one obstacle.
	tightGap = 0.2
)

// A detour is how `full` gets round things with no route: by the supervisor, contour mode and angular memory.
type detour struct {
	*mnn.Supervisor
	constants mnn.Constants

	goal      uint32
	decidedAt float64
	place     geom.Vec // of the last decision
	anchor    geom.Vec // the nearest point of the obstacle being contoured
}

func newDetour(w *mnn.Weights) detour {
	c := mnn.DefaultConstants()
	return detour{Supervisor: mnn.NewSupervisor(w.Network(mnn.SupervisoryModule), c), constants: c}
}

// supervise takes the network's advice for the bearing of the goal, and replaces it while a contour is followed.
// The robot is at the place that the points are relative to.
func (o *obstacle) supervise(lane mnn.Lane, at geom.Vec) {
	t, d, a, now := &o.detour, &o.directions, &o.avoidance, o.surroundings.Header.Stamp.Seconds()
	if d.GoalID != t.goal || now < t.decidedAt || now > t.decidedAt+3*decisionTime { // or there was a route meanwhile
		t.Reset()
		t.goal, t.decidedAt, t.place = d.GoalID, now, at
	}
	if now-t.decidedAt >= decisionTime || at.Dist(t.place) >= t.constants.Stride {
		// A robot that is held up is not doing what navigation asks, whatever the network says.
		agreed := math.Abs(geom.Wrap(a.Heading-d.Goal.Heading)) < agreeing && at.Dist(t.place) >= t.constants.Stride/2
		t.decidedAt, t.place = now, at
		t.Track(d.Goal.Distance, a.Room >= openWay)
		if t.Wall() == 0 && t.Suspects(agreed) {
			if wall, found := nearest(o.surroundings.Points, at, at, lane.HalfWidth+t.constants.WallRange); found {
				t.Enter(at, geom.Wrap(wall.Sub(at).Angle()-o.surroundings.Pose.Yaw))
				t.anchor = wall
			}
		}
	}
	if t.Wall() == 0 {
		return
	}
	// The anchor slides along its own obstacle, so that the far side of a passage cannot capture the robot.
	var held bool
	if t.anchor, held = nearest(o.surroundings.Points, at, t.anchor, 2*lane.HalfWidth+tightGap); !held {
		t.Leave(d.Goal.Distance)
		return
	}
	a.Active, a.Contouring = true, true
	a.Heading = o.steering.Skirt(lane, o.points, t.anchor.Sub(at).Angle(), t.Wall())
}

// nearest returns the point nearest to a place, of those within a radius of a centre.
func nearest(points []geom.Vec, place, centre geom.Vec, radius float64) (best geom.Vec, found bool) {
	for _, p := range points {
		if p.Dist(centre) <= radius && (!found || p.Dist(place) < best.Dist(place)) {
			best, found = p, true
		}
	}
	return best, found
}
