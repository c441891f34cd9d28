package scenarios

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"modnav/hardware/robots"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

// A body is a robot that was drawn for one run.
type body struct {
	robots.Spec
	seesBehind bool
	// room is what its world leaves on each side in a tight place, and spare what the known way keeps everywhere.
	room, spare float64
}

func (b *body) nose() float64      { return b.Footprint.Extent(at(1, 0)) }
func (b *body) tail() float64      { return b.Footprint.Extent(at(-1, 0)) }
func (b *body) length() float64    { return b.nose() + b.tail() }
func (b *body) halfWidth() float64 { return b.Footprint.HalfWidth() }

// lane is half the width of a tight place.
func (b *body) lane() float64 { return b.halfWidth() + b.room }

// turning is how far from a wall it must be to turn on the spot.
func (b *body) turning() float64 { return b.Footprint.Reach() + b.room }

// A shape draws an outline that is the same on both sides.
type shape struct {
	name string
	draw func(worldRand) geom.Footprint
}

var shapes = []shape{
	{"disc", func(d worldRand) geom.Footprint { return geom.Disc(d.between(0.12, 0.45)) }},
	{"box", func(d worldRand) geom.Footprint {
		width := d.between(0.35, 0.9)
		return oblong(width*d.between(1, 1.45), width, d.between(0.38, 0.62))
	}},
	{"cart", func(d worldRand) geom.Footprint { // driven at one end
		width := d.between(0.4, 0.7)
		return oblong(width*d.between(1.8, 2.4), width, 0.5+d.sign()*d.between(0.28, 0.4))
	}},
	{"chair", func(d worldRand) geom.Footprint { // a wheelchair, which narrows to its footrests
		side := d.between(0.29, 0.37)
		nose := d.between(0.55, 0.9)
		tail := d.between(0.25, 0.55)
		return mirrored(at(nose, side*d.between(0.5, 0.75)), at(nose*d.between(0.4, 0.7), side), at(-tail, side))
	}},
	{"tiny", func(d worldRand) geom.Footprint {
		width := d.between(0.11, 0.25)
		return oblong(width*d.between(1, 1.4), width, d.between(0.28, 0.72))
	}},
}

// oblong has a share of its length ahead of the turning centre.
func oblong(length, width, ahead float64) geom.Footprint {
	return mirrored(at(length*ahead, width/2), at(length*(ahead-1), width/2))
}

// mirrored is given the corners of the left side, from the front.
func mirrored(left ...geom.Vec) geom.Footprint {
	corners := make([]geom.Vec, 2*len(left))
	for i, c := range left {
		corners[i], corners[len(corners)-1-i] = at(tidy(c.X), tidy(c.Y)), at(tidy(c.X), -tidy(c.Y))
	}
	outline, _ := geom.Polygon(corners) // every shape above is convex
	return outline
}

// often draws evenly in the logarithm, so that slow robots are as common as fast ones.
func (d worldRand) often(low, high float64) float64 {
	return tidy(low * math.Pow(high/low, d.Float64()))
}

func oneOf[T any](d worldRand, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d worldRand) body() *body {
	form := oneOf(d, shapes...)
	b := &body{room: d.between(0.075, 0.15), spare: 0.05}
	b.Robot = robot.Robot{
		Name: form.name, Footprint: form.draw(d),
		MaxSpeed: d.often(0.15, 2), MaxTurnRate: d.often(0.5, 3),
		MaxAcceleration: d.often(0.22, 2.5), MaxTurnAcceleration: d.often(0.5, 5),
		CommandDelay: oneOf(d, 0.02, 0.05, 0.1, 0.2, 0.3), MotorLag: oneOf(d, 0, 0, 0.1, 0.2), OdometryDrift: 0.01,
	}
	oneOf(d, frontLidar(180), frontLidar(240), frontLidar(270), frontLidar(360), diagonalPair, sonarRing)(b, d)
	if d.IntN(7) > 0 {
		b.MaxReverseSpeed = min(b.MaxSpeed, d.between(0.1, 0.5))
	}
	return b
}

func (d worldRand) lidar(pose geom.Pose, degrees int) robots.Lidar {
	l := robots.Lidar{
		Pose: geom.Pose{X: tidy(pose.X), Y: tidy(pose.Y), Yaw: tidy(pose.Yaw)},
		FOV:  tidy(float64(degrees) * math.Pi / 180), Beams: degrees * oneOf(d, 1, 2),
		MinRange: oneOf(d, 0.05, 0.1, 0.15), MaxRange: oneOf(d, 6.0, 12, 25),
		Rate: oneOf(d, 5.0, 10, 15, 25, 40), Noise: 0.01,
	}
	if degrees == 360 { // or the last beam would repeat the first
		l.FOV = tidy(2 * math.Pi * (1 - 1/float64(l.Beams)))
	}
	return l
}

func frontLidar(degrees int) func(*body, worldRand) {
	return func(b *body, d worldRand) {
		mount := at(b.nose()*d.between(0.7, 0.9), b.halfWidth()*oneOf(d, 0, d.within(0.4)))
		b.seesBehind = degrees == 360
		if b.seesBehind {
			mount.X = d.between(-b.tail()/2, b.nose()/2)
		}
		b.Name += "-lidar" + strconv.Itoa(degrees)
		b.Lidars = []robots.Lidar{d.lidar(geom.At(mount, 0), degrees)}
	}
}

func diagonalPair(b *body, d worldRand) {
	b.Name, b.seesBehind = b.Name+"-pair", true
	for _, yaw := range []float64{math.Pi / 4, -3 * math.Pi / 4} {
		corner := slices.MaxFunc(b.Footprint.Outline(), func(p, q geom.Vec) int {
			return cmp.Compare(p.Dot(geom.Unit(yaw)), q.Dot(geom.Unit(yaw)))
		})
		b.Lidars = append(b.Lidars, d.lidar(geom.At(corner.Scale(0.93), yaw), 270))
	}
}

// sonarRing faces evenly all round, and is spread along the rim. Its wide cones need more room and less speed.
func sonarRing(b *body, d worldRand) {
	b.Name, b.seesBehind = b.Name+"-sonar", true
	b.room = d.between(0.16, 0.24)
	b.spare = 0.1
	b.MaxSpeed = d.often(0.15, 0.8)
	ring := robots.RangerGroup{
		Kind: robots.Sonar, Cone: d.between(0.35, 0.52), MinRange: 0.03, MaxRange: 4,
		Rate: oneOf(d, 5.0, 10, 20), Noise: 0.01, Dropout: 0.02,
	}
	count, middle := oneOf(d, 12, 16), at((b.nose()-b.tail())/2, 0)
	for i := range count {
		yaw := geom.Wrap(2 * math.Pi * float64(i) / float64(count))
		mount := middle
		for b.Footprint.Distance(mount) < -0.01 {
			mount = mount.Add(geom.Unit(yaw).Scale(0.002))
		}
		ring.Poses = append(ring.Poses, geom.Pose{X: tidy(mount.X), Y: tidy(mount.Y), Yaw: tidy(yaw)})
	}
	b.Rangers = []robots.RangerGroup{ring}
}
