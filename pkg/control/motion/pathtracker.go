package motion

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

const (
	farLook   = 2.5  // metres along the route
	leastSway = 0.04 // how far a short cut may stray from the route, in all but the narrowest places
)

// PathTracker is a route being followed.
type PathTracker struct {
	points []trackPoint
	at     int // the nearest point when last asked
}

type trackPoint struct {
	geom.Vec
	along float64 // from the start
	sway  float64 // how far from here a short cut may pass
	pace  float64 // the speed from which every later bend can still be taken
}

// Lead is where to aim on a track, and how fast to go.
type Lead struct {
	Near, Far geom.Vec // the farthest points in clear sight within a short and a long look ahead
	Remaining float64
	Pace      float64
}

// Set starts on a route, given the distance from each point to the nearest obstacle. It reports false for
// a route that cannot be followed.
func (t *PathTracker) Set(r *robot.Robot, points []geom.Vec, clearance []float64) bool {
	t.points, t.at = t.points[:0], 0
	if len(points) != len(clearance) {
		return false
	}
	along := 0.0
	for i, point := range points {
		if !geom.Finite(point.X, point.Y) || math.IsNaN(clearance[i]) {
			return false
		}
		along += point.Dist(points[max(i-1, 0)])
		spare := clearance[i] - r.Footprint.HalfWidth() - pilotMargin.Still
		sway := max(geom.Clamp(spare/3, 0.01, leastSway), (min(clearance[i], farLook)-r.Footprint.Reach()-0.05)/2)
		t.points = append(t.points, trackPoint{Vec: point, along: along, sway: sway})
	}
	t.setPace(r)
	return len(points) > 0
}

// setPace limits the speed in each bend by the turn rate and the sideways grip, and brakes in time for it.
func (t *PathTracker) setPace(r *robot.Robot) {
	const window = 0.4 // metres either side, over which a bend is measured
	last := len(t.points) - 1
	before, after := last, last
	for i := last; i >= 0; i-- {
		p := &t.points[i]
		for before > 0 && p.along-t.points[before].along < window {
			before--
		}
		for after > i && t.points[after-1].along-p.along >= window {
			after--
		}
		p.pace = r.MaxSpeed
		if in, out := p.Sub(t.points[before].Vec), t.points[after].Sub(p.Vec); in.Len() > window/2 && out.Len() > window/2 {
			bend := math.Abs(out.Unrotate(in).Angle())
			// Where there is room the robot rounds a corner off, and so turns more gently than the route.
			radius := max((in.Len()+out.Len())/2/bend, 4*p.sway/(bend*bend))
			p.pace = min(p.pace, 0.7*r.MaxTurnRate*radius, math.Sqrt(r.MaxAcceleration*radius))
		}
		if i < last {
			next := &t.points[i+1]
			p.pace = min(p.pace, math.Sqrt(next.pace*next.pace+1.6*r.MaxAcceleration*(next.along-p.along)))
		}
	}
}

// Lead moves on to the point nearest a position, and looks ahead from there.
func (t *PathTracker) Lead(r *robot.Robot, position geom.Vec, speed float64) Lead {
	const search = 1.5 // metres ahead; a route may later pass close to itself
	for i, from := t.at+1, t.points[t.at].along; i < len(t.points) && t.points[i].along-from < search; i++ {
		if t.points[i].Dist(position) < t.points[t.at].Dist(position) {
			t.at = i
		}
	}
	here, end := &t.points[t.at], &t.points[len(t.points)-1]
	shortest := r.Footprint.Reach() + 0.15*math.Abs(speed)
	nearLook := shortest + 0.2 + 0.2*math.Abs(speed)
	lead := Lead{
		Near: here.Vec, Far: here.Vec, Pace: here.pace,
		Remaining: max(end.along-here.along, position.Dist(end.Vec)),
	}
	for i := t.at + 1; i < len(t.points); i++ {
		ahead := t.points[i].along - here.along
		// Where the way is hardly wider than the body, even the shortest look would cut a corner.
		if ahead > max(0.1, shortest*min(1, t.points[i].sway/leastSway)) && (ahead > farLook || !t.inSight(position, i)) {
			break
		}
		if lead.Far = t.points[i].Vec; ahead <= nearLook {
			lead.Near = lead.Far
		}
	}
	return lead
}

// inSight reports whether the straight line from a position to a point stays in the room beside the route.
func (t *PathTracker) inSight(position geom.Vec, target int) bool {
	to := t.points[target].Vec
	for _, p := range t.points[min(t.at+1, target):target] {
		if p.Dist(p.NearestOnSegment(position, to)) > p.sway {
			return false
		}
	}
	return true
}

// ArrivalPace is the speed from which the robot can stop gently within a distance.
func ArrivalPace(r *robot.Robot, distance float64) float64 {
	lag := r.ResponseTime() + 2*TickPeriod(r)
	braking := 0.8 * r.MaxAcceleration
	return max(1.5*creep, min(3*distance, braking*(math.Sqrt(lag*lag+2*distance/braking)-lag)))
}
