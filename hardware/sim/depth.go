package sim

import (
	"math"

	"modnav/pkg/geom"
)

// bearingStep is between the rays by which a depth sensor meets upright things: under 2 mm apart at 2 m.
const bearingStep = 0.0009

// A sightline is one ray of a depth sensor, in the frame of its pose.
type sightline struct {
	along geom.Vec // a unit vector, seen from above
	slope float64  // the rise for each metre along that
	depth float64  // what the sensor reads for each metre along that
	beam  int      // of the fan
}

// An imager casts the rays of a depth camera or a 3D lidar.
type imager struct {
	pose         geom.Pose
	z            float64
	lines        []sightline
	fan          *fan
	reach        float64 // seen from above
	slabs, drops []prism
	truth        []float64
}

// A prism is a slab or a drop, in the sensor's frame.
type prism struct {
	*Obstacle
	corners []geom.Vec
	centre  geom.Vec
	radius  float64
}

// newImager takes rays that are each as long as a reading of 1, with x ahead and z up.
func newImager(pose geom.Pose, z, maxRange float64, rays [][3]float64) *imager {
	m := &imager{pose: pose, z: z, lines: make([]sightline, len(rays)), truth: make([]float64, len(rays))}
	widest := bearingStep
	for i, ray := range rays {
		flat := geom.Vec{X: ray[0], Y: ray[1]}
		span := max(flat.Len(), 1e-9)
		m.lines[i] = sightline{along: geom.Unit(flat.Angle()), slope: ray[2] / span, depth: 1 / span}
		widest = max(widest, math.Abs(flat.Angle()))
		m.reach = max(m.reach, maxRange*span)
	}
	m.fan = newFan(2*widest, int(2*widest/bearingStep)+2)
	for i := range m.lines {
		m.lines[i].beam = int(math.Round((m.lines[i].along.Angle() + widest) * m.fan.perRad))
	}
	return m
}

// look returns the true reading of each ray, which lasts until the next call.
func (m *imager) look(b *Body) []float64 {
	sensor := b.pose.Compose(m.pose)
	m.slabs, m.drops = m.slabs[:0], m.drops[:0]
	for i := range b.World.changing {
		if o := &b.World.changing[i]; o.Drop {
			m.drops = m.appendPrism(m.drops, o, sensor)
		} else if o.Slab() {
			m.slabs = m.appendPrism(m.slabs, o, sensor)
		}
	}
	walls := m.fan.cast(b.World, sensor, b.now, 2*m.reach, uprights)
	for i := range m.lines {
		line := &m.lines[i]
		m.truth[i] = line.depth * min(m.toFloor(line), m.toSlab(line), m.toWall(line, walls[line.beam]))
	}
	return m.truth
}

func (m *imager) appendPrism(to []prism, o *Obstacle, sensor geom.Pose) []prism {
	p := prism{Obstacle: o, corners: o.Outline(0)}
	for i, corner := range p.corners {
		p.corners[i] = sensor.Local(corner)
		p.centre = p.centre.Add(p.corners[i].Scale(1 / float64(len(p.corners))))
	}
	for _, corner := range p.corners {
		p.radius = max(p.radius, corner.Dist(p.centre))
	}
	if p.centre.Len()-p.radius > m.reach {
		return to
	}
	return append(to, p)
}

// cut returns the stretch of a line from the origin that lies over or under the prism. It is empty if from exceeds to.
func (p *prism) cut(along geom.Vec) (from, to float64) {
	from, to = math.Inf(1), math.Inf(-1)
	if math.Abs(along.Cross(p.centre)) > p.radius {
		return from, to
	}
	a := p.corners[len(p.corners)-1]
	for _, b := range p.corners {
		if left, right := along.Cross(a), along.Cross(b); left*right <= 0 && left != right {
			at := a.Cross(b) / (right - left)
			from, to = min(from, at), max(to, at)
		}
		a = b
	}
	return from, to
}

// between returns the stretch of a line that lies between two heights.
func (m *imager) between(line *sightline, low, high float64) (from, to float64) {
	if line.slope == 0 && low <= m.z && m.z <= high {
		return 0, math.Inf(1)
	}
	a, b := (low-m.z)/line.slope, (high-m.z)/line.slope
	return max(0, min(a, b)), max(a, b)
}

func (m *imager) toWall(line *sightline, face float64) float64 {
	if from, to := m.between(line, -DropDepth, WallHeight); face <= to {
		return max(face, from)
	}
	return math.Inf(1)
}

func (m *imager) toSlab(line *sightline) float64 {
	nearest := math.Inf(1)
	for i := range m.slabs {
		slab := &m.slabs[i]
		if from, to := slab.cut(line.along); from <= to {
			enters, leaves := m.between(line, slab.Low, slab.High)
			from = max(from, enters)
			if from <= min(to, leaves) {
				nearest = min(nearest, from)
			}
		}
	}
	return nearest
}

// toFloor follows a ray that falls into a drop to the bottom or to the far side, through any other that adjoins it.
func (m *imager) toFloor(line *sightline) float64 {
	const seam = 1e-9
	if line.slope >= 0 {
		return math.Inf(1)
	}
	reached := -m.z / line.slope
	for i := 0; i < len(m.drops); i++ {
		if from, to := m.drops[i].cut(line.along); from <= reached+seam && reached < to {
			reached, i = to, -1
		}
	}
	return min(reached, -(m.z+DropDepth)/line.slope)
}
