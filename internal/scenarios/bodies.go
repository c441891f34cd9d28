package scenarios

import (
	"math"
	"slices"

	"modnav/hardware/sim"
	"modnav/pkg/geom"
)

// A course builds a world for a body, and returns a way through it, or nil if that body could not be asked to drive it.
type course struct {
	name  string
	build func(*sim.Scenario, *body, worldRand) *way
}

var courses = []course{
	{"door", door}, {"bend", bend}, {"deadend", deadEnd}, {"bay", bay},
	{"backin", backIn}, {"legs", chairLegs}, {"slalom", slalom}, {"wall", besideWall},
}

func bodyKinds() (kinds []kind) {
	for _, c := range courses {
		draw := func(s *sim.Scenario, d worldRand) bool { return c.draw(s, d.body(), d) != nil }
		kinds = append(kinds, kind{name: c.name, draw: draw})
	}
	return kinds
}

func (c course) draw(s *sim.Scenario, b *body, d worldRand) *way {
	w := c.build(s, b, d)
	if w == nil {
		return nil
	}
	s.Robot = b.Spec
	s.Start = w.start
	s.Goal.Pose = geom.At(w.end.Position(), 0)
	if s.Goal.HasYaw {
		s.Goal.Yaw = w.end.Yaw
	}
	s.Goal.Tolerance = tidy(max(0.2, 0.65*b.halfWidth()))
	s.TimeLimit = math.Ceil(100 + 3*w.seconds(&b.Robot))
	if d.IntN(2) == 0 {
		mirror(s, w)
	}
	turn(s, d.within(math.Pi))
	w.start = s.Start
	return w
}

// mirror swaps left and right, so that a course need be built only one way round.
func mirror(s *sim.Scenario, w *way) {
	s.Start.Y, s.Start.Yaw, s.Goal.Y, s.Goal.Yaw = -s.Start.Y, -s.Start.Yaw, -s.Goal.Y, tidy(-s.Goal.Yaw)
	reshape(s.Obstacles, func(p geom.Vec) geom.Vec { return at(p.X, -p.Y) })
	for i := range w.moves {
		w.moves[i].TurnRate *= -1
	}
}

// block is a rectangle with two opposite corners.
func block(x1, y1, x2, y2 float64) sim.Obstacle {
	return sim.Box(geom.Pose{X: (x1 + x2) / 2, Y: (y1 + y2) / 2}, math.Abs(x2-x1), math.Abs(y2-y1))
}

// A yard is a rectangle of open floor.
type yard struct{ low, high geom.Vec }

// walls have their inner faces on the yard's edge.
func (y yard) walls() []sim.Obstacle {
	out := at(wallThickness/2, wallThickness/2)
	low, high := y.low.Sub(out), y.high.Add(out)
	return walls(low, at(high.X, low.Y), high, at(low.X, high.Y), low)
}

// open is how far from the walls a start or a goal in the open lies. A blind rear can drive off before it turns.
func (b *body) open() float64 { return b.Footprint.Reach() + 0.4 }

// spot is a place in the open.
func (d worldRand) spot(y yard, b *body) geom.Vec {
	return at(d.between(y.low.X+b.open(), y.high.X-b.open()), d.between(y.low.Y+b.open(), y.high.Y-b.open()))
}

// apron is the floor before an opening at the origin, which faces down the x axis. It reaches far to one side, and may
// be no deeper than a corridor.
func (d worldRand) apron(b *body) yard {
	depth := 2*b.open() + d.between(0, 1+2*b.length())
	return yard{at(-depth, -b.open()-d.between(0, 1)), at(0, 3*b.open()+d.between(0.5, 2))}
}

// opening is a tight passage from the apron's edge to x = depth, in a yard that goes on to x = end.
func opening(before yard, b *body, depth, end float64) []sim.Obstacle {
	return append(yard{before.low, at(end, before.high.Y)}.walls(),
		block(0, before.low.Y, depth, -b.lane()), block(0, b.lane(), depth, before.high.Y))
}

// approach is a way from anywhere on the apron to the last place before the opening with room to turn.
func (d worldRand) approach(before yard, b *body) *way {
	w := wayFrom(geom.At(d.spot(before, b), d.within(math.Pi)))
	w.to(at(-b.turning(), 0))
	return w
}

func door(s *sim.Scenario, b *body, d worldRand) *way {
	before, depth := d.apron(b), d.between(0.08, 0.5)
	beyond := yard{at(depth, before.low.Y), at(depth+2*b.open()+d.between(0, 2), before.high.Y)}
	s.Obstacles = opening(before, b, depth, beyond.high.X)
	w := d.approach(before, b)
	w.to(at(depth+b.turning(), 0))
	w.to(d.spot(beyond, b))
	return w
}

func bay(s *sim.Scenario, b *body, d worldRand) *way {
	before, depth := d.apron(b), b.length()+b.room+d.between(0, 0.4)
	s.Obstacles, s.Goal.HasYaw = opening(before, b, depth, depth), true
	w := d.approach(before, b)
	w.to(at(depth-b.room-b.nose(), 0))
	return w
}

// backIn faces the bay before it turns its back on it, so that a blind rear has seen where it goes.
func backIn(s *sim.Scenario, b *body, d worldRand) *way {
	if b.MaxReverseSpeed == 0 || b.Footprint.Reach() < b.lane() {
		return nil
	}
	before, depth := d.apron(b), b.length()+b.room+d.between(0, 0.4)
	s.Obstacles, s.Goal.HasYaw = opening(before, b, depth, depth), true
	w := d.approach(before, b)
	w.face(0)
	w.face(math.Pi)
	w.move(-(b.turning() + depth - b.room - b.tail()), 0)
	return w
}

// deadEnd starts nose first at the end of a passage that is too narrow to turn in.
func deadEnd(s *sim.Scenario, b *body, d worldRand) *way {
	if b.MaxReverseSpeed == 0 || b.Footprint.Reach() < b.lane() || !b.seesBehind {
		return nil
	}
	before, depth := d.apron(b), b.length()+d.between(0.5, 2.5)
	s.Obstacles = opening(before, b, depth, depth)
	w := wayFrom(geom.Pose{X: depth - b.nose() - b.room - d.between(0, 0.1)})
	w.move(-w.start.X-b.turning(), 0)
	w.to(d.spot(before, b))
	return w
}

// sweep is how far the body reaches from the middle of an arc that it drives.
func (b *body) sweep(radius float64) (reach float64) {
	for _, corner := range b.Footprint.Outline() {
		reach = max(reach, corner.Dist(at(0, radius)))
	}
	return reach
}

// bend is a corridor just wide enough for the body to wind round its inner corner, which is at the origin.
func bend(s *sim.Scenario, b *body, d worldRand) *way {
	angle, width := d.between(1.3, 1.9), b.sweep(b.lane())+b.room
	in, out := b.nose()+d.between(1, 3), b.tail()+d.between(1, 3)
	w := wayFrom(geom.Pose{X: -in, Y: -b.lane()})
	w.move(in, 0)
	w.arc(b.lane(), angle)
	w.move(out, 0)

	onward := geom.Pose{Yaw: angle}
	back := -in - b.open()
	beyond := out + b.open()
	inner, _ := geom.Polygon([]geom.Vec{{}, at(back, 0), onward.Apply(at(beyond, 0))}) // a triangle
	outer := width + wallThickness/2
	s.Obstacles = append(walls(at(back, 0), at(back, -outer), at(outer*math.Tan(angle/2), -outer),
		onward.Apply(at(beyond, -outer)), onward.Apply(at(beyond, 0))), sim.Obstacle{Shape: inner})
	return w
}

// slalom has baffles from each side in turn, just far enough apart for the body to wind round their tips.
func slalom(s *sim.Scenario, b *body, d worldRand) *way {
	const thickness = 0.1
	radius := b.lane() + thickness/math.Sqrt2
	gap := b.sweep(radius) + b.room
	pitch := max(gap+thickness/2, 2*radius+0.01)
	tip := d.between(0, 0.25)
	side := 1.0
	baffles, half := 3+d.IntN(2), tip+gap
	hall := yard{at(-2*b.open()-gap, -half), at(pitch*float64(baffles)+2*b.open(), half)}
	s.Obstacles = hall.walls()

	w := wayFrom(geom.Pose{X: hall.low.X + b.open(), Yaw: d.within(math.Pi)})
	// From tip to tip it follows the tangent that crosses between their circles.
	between := at(pitch, 2*tip)
	slant := between.Angle() + math.Asin(2*radius/between.Len())
	first := at(0, side*tip).Sub(w.end.Position())
	w.face(first.Angle() + side*math.Asin(radius/first.Len()))
	w.move(math.Sqrt(first.Dot(first)-radius*radius), 0)
	for i := range baffles {
		x := pitch * float64(i)
		s.Obstacles = append(s.Obstacles, block(x-thickness/2, side*(tip+thickness/2), x+thickness/2, -side*half))
		if i == baffles-1 {
			break
		}
		w.arc(radius, -side*slant-w.end.Yaw)
		w.move(math.Sqrt(between.Dot(between)-4*radius*radius), 0)
		side = -side
	}
	w.arc(radius, -w.end.Yaw)
	w.move(gap+b.open(), 0)
	return w
}

// chairLegs scatters thin posts, mostly too close together to pass, wherever they leave a winding way open.
func chairLegs(s *sim.Scenario, b *body, d worldRand) *way {
	w := wayFrom(geom.Pose{Yaw: d.within(math.Pi)})
	w.face(0)
	w.move(b.open()+b.nose(), 0)
	radius, angle := 2*b.Footprint.Reach()+d.between(0.3, 0.8), d.between(0.4, 0.8)
	w.arc(radius, angle)
	gate := w.end
	w.arc(radius, -angle-d.between(0, 0.5))
	last := w.end.X
	w.move(2*b.open(), 0)
	wide := max(w.end.Y, -w.end.Y, radius) + b.open() + d.between(0, 1)
	hall := yard{at(-b.open(), -wide), at(w.end.X+b.open(), wide)}

	apart := 2 * b.lane() * d.between(0.6, 0.9)
	if b.Lidars == nil { // or a cone's arc would shut every gap
		apart *= 2
	}
	swept := w.poses(b.Footprint.Reach())
	var legs []geom.Vec
	place := func(leg geom.Vec) bool {
		size := d.between(0.008, 0.03)
		crowds := func(other geom.Vec) bool { return other.Dist(leg) < apart }
		hinders := func(p geom.Pose) bool {
			return p.Position().Dist(leg) < b.turning()+size && b.Footprint.Distance(p.Local(leg)) < b.room+size
		}
		if slices.ContainsFunc(swept, hinders) || slices.ContainsFunc(legs, crowds) {
			return false
		}
		legs = append(legs, leg)
		s.Obstacles = append(s.Obstacles, sim.Circle(leg, size))
		return true
	}
	for _, side := range []float64{-1, 1} { // the first two stand as close to the way as they may
		for aside := b.lane(); !place(gate.Apply(at(0, side*aside))); {
			aside += 0.01
		}
	}
	for range 600 {
		place(at(d.between(b.open(), last), d.within(wide)))
	}
	s.Obstacles = append(s.Obstacles, hall.walls()...)
	return w
}

// besideWall starts alongside the wall y = 0, or facing it, with the goal behind.
func besideWall(s *sim.Scenario, b *body, d worldRand) *way {
	const easingBack = 0.12 // the most that a blind rear is asked to reverse
	gap, keep := b.spare+d.between(0.03, 0.08), b.spare+0.01
	clear := b.Footprint.Reach() + keep
	w := wayFrom(geom.Pose{Y: b.halfWidth() + gap})
	if d.IntN(3) == 0 {
		w = wayFrom(geom.Pose{Y: b.nose() + gap, Yaw: -math.Pi / 2})
		if back := clear - w.start.Y; back > 0 {
			if b.MaxReverseSpeed == 0 || back > easingBack && !b.seesBehind {
				return nil
			}
			w.move(-back, 0)
		}
	}
	for w.end.Y < clear-1e-9 { // it turns away as fast as its tail allows
		const step = 0.002
		yaw := w.end.Yaw
		for yaw < 1 && b.Footprint.Extent(geom.Unit(-math.Pi/2-yaw-step)) < w.end.Y-keep {
			yaw += step
		}
		w.face(yaw)
		w.move(0.05, 0)
	}
	behind := 3*b.open() + d.between(0.5, 2)
	ahead := w.end.X + b.open() + d.between(0.5, 2)
	hall := yard{at(-behind, 0), at(ahead, 2*b.open()+d.between(1, 3))}
	s.Obstacles = hall.walls()
	w.to(d.spot(yard{hall.low, at(-b.open(), hall.high.Y)}, b))
	return w
}
