package mcl

import (
	"math"
	"slices"

	"modnav/pkg/geom"
)

const (
	scanPoints = 60
	// pointSpacing keeps a box beside the robot, which takes many beams, from outweighing the far walls.
	pointSpacing = 0.1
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
	origin  geom.Vec // of the beams; this and the points are in the robot's frame, in cells
	points  []geom.Vec
}

func newScanModel(s *surface) *scanModel {
	m := &scanModel{surface: s, blur: math.Hypot(wallBlur, s.spacing/2)}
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
	perCell := 1 / m.surface.spacing
	m.origin, m.points = base.Apply(scan.Mount).Scale(perCell), slices.Grow(m.points[:0], len(scan.Points))
	facing, apart := geom.Unit(base.Yaw).Scale(perCell), pointSpacing*perCell
	for _, echo := range scan.Points {
		point := m.origin.Add(echo.Sub(scan.Mount).Rotate(facing))
		if len(m.points) == 0 || point.Dist(m.points[len(m.points)-1]) >= apart {
			m.points = append(m.points, point)
		}
	}
	if found := len(m.points); found > scanPoints {
		for i := range scanPoints {
			m.points[i] = m.points[i*found/scanPoints]
		}
		m.points = m.points[:scanPoints]
	}
	return len(m.points) > 0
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

func (m *scanModel) judge(pose geom.Pose) (fit agreement) {
	position, facing := pose.Position().Scale(1/m.surface.spacing), geom.Unit(pose.Yaw)
	origin, share := position.Add(m.origin.Rotate(facing)), 1/float64(len(m.points))
	for _, point := range m.points {
		end := position.Add(point.Rotate(facing))
		if float64(m.surface.stepsAt(end))*distanceStep < 2*m.blur {
			fit.explained += share
		} else if m.surface.walled(origin, end) {
			fit.contrary += share
		}
	}
	return fit
}
