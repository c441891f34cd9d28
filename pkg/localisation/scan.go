package localisation

import (
	"math"

	"modnav/pkg/geom"
)

const (
	scanPoints = 60
	// scanWorth is how many independent measurements a scan counts as: its beams share the map's errors.
	scanWorth = 12.0
	// strayPoint is the likelihood of a point far from every wall, against one on a wall.
	strayPoint = 0.08
	// wallBlur is how far real walls, as a lidar sees them, lie from those of a good map.
	wallBlur = 0.05
)

// scanModel is the likelihood field (Thrun, Burgard and Fox, Probabilistic Robotics, section 6.4).
type scanModel struct {
	surface *surface
	score   [math.MaxUint8 + 1]float64 // a point's log likelihood, by its distance from the surface
	blur    float64
	points  []geom.Vec // in the robot's frame, in cells
}

func newScanModel(s *surface) *scanModel {
	m := &scanModel{surface: s, blur: math.Hypot(wallBlur, s.spacing/2), points: make([]geom.Vec, 0, scanPoints)}
	for steps := range m.score {
		z := float64(steps) * distanceStep / m.blur
		m.score[steps] = math.Log(strayPoint + (1-strayPoint)*bell(z))
	}
	return m
}

// bell is close to exp(-z²/2) near zero, with the heavier tails that real errors have.
func bell(z float64) float64 {
	root := 1 / (1 + z*z/8)
	root *= root
	return root * root
}

// load keeps an even sample of the echoes of a scan that was taken from base, and reports whether any.
func (m *scanModel) load(base geom.Pose, scan Scan) bool {
	echoes := 0
	for _, r := range scan.Ranges {
		if geom.Finite(r) {
			echoes++
		}
	}
	m.points = m.points[:0]
	origin, facing, due := base.Apply(scan.Mount), geom.Unit(base.Yaw), 0
	for i, r := range scan.Ranges {
		if !geom.Finite(r) {
			continue
		}
		if due += scanPoints; due >= echoes {
			due -= echoes
			m.points = append(m.points, origin.Add(scan.Beams[i].Rotate(facing).Scale(r)).Scale(1/m.surface.spacing))
		}
	}
	return echoes > 0
}

func (m *scanModel) weigh(c *cloud, likelihoods []float64) {
	for i := range c.particles {
		p, sum := &c.particles[i], 0.0
		position := p.position().Scale(1 / m.surface.spacing)
		for _, point := range m.points {
			sum += m.score[m.surface.stepsAt(position.Add(point.Rotate(p.facing)))]
		}
		likelihoods[i] = math.Exp(sum * scanWorth / scanPoints)
	}
}

// fit returns the share of the points that lie on the surface, seen from a pose.
func (m *scanModel) fit(pose geom.Pose) float64 {
	position, facing, matched := pose.Position().Scale(1/m.surface.spacing), geom.Unit(pose.Yaw), 0.0
	for _, point := range m.points {
		if float64(m.surface.stepsAt(position.Add(point.Rotate(facing))))*distanceStep < 2*m.blur {
			matched++
		}
	}
	return matched / float64(len(m.points))
}
