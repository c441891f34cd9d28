package mcl

import (
	"math"

	"modnav/pkg/geom"
)

// The ways in which an echo can come about, and their likelihoods at best.
const (
	fromNearest  = 0.7  // the nearest mapped point in the cone
	fromFarther  = 0.3  // some mapped point in the cone, a nearer one having sent the sound elsewhere
	fromUnmapped = 0.06 // something in front of all that is mapped
	fromNowhere  = 0.03 // behind something mapped: a reflection, or a thing since moved

	echoBlur         = 0.05 // the deviation of a range, the map's error included
	echoBlurPerMetre = 0.01
	mostCandidates   = 160
)

// echoModel compares a ranger's reading with the mapped points in its cone. The points that matter to any
// particle are gathered once, and they are few, since a cone is empty up to its echo.
type echoModel struct {
	surface    *surface
	mount      geom.Pose // in the robot's frame
	echo       Echo
	candidates []geom.Vec
	slope      float64 // of the cone's sides
	gap, blur  float64 // half the distance between candidates, and the deviation of the range
}

func (m *echoModel) load(base geom.Pose, echo Echo) {
	m.mount = base.Compose(echo.Mount)
	m.echo = echo
	m.slope = math.Tan(echo.Cone / 2)
}

func (m *echoModel) gather(c *cloud) {
	const deviations = 3
	spread := c.spread()
	m.blur = math.Hypot(echoBlur+echoBlurPerMetre*m.echo.Range, m.surface.spacing/2)
	m.candidates = m.surface.appendWithin(m.candidates[:0], sector{
		apex:      c.mean.pose().Compose(m.mount),
		radius:    m.echo.Range + deviations*m.blur,
		halfAngle: m.echo.Cone/2 + deviations*spread.Heading,
		margin:    deviations*(spread.Position+spread.Heading*m.mount.Position().Len()) + m.surface.spacing,
	})
	// A wide cloud reaches many points, and needs them less exactly.
	stride := 1 + len(m.candidates)/mostCandidates
	kept := m.candidates[:0]
	for i := 0; i < len(m.candidates); i += stride {
		kept = append(kept, m.candidates[i])
	}
	m.candidates, m.gap = kept, float64(stride)*m.surface.spacing/2
	m.blur = max(m.blur, m.gap)
}

// weigh gives the likelihood of the echo for each of a cloud's particles.
func (m *echoModel) weigh(c *cloud, likelihoods []float64) {
	m.gather(c)
	mount, axis := m.mount.Position(), geom.Unit(m.mount.Yaw)
	for i := range c.particles {
		p := &c.particles[i]
		nearest, likest := m.errors(p.position().Add(mount.Rotate(p.facing)), axis.Rotate(p.facing))
		stray := fromUnmapped
		if nearest < -2 {
			stray = fromNowhere
		}
		likelihoods[i] = stray + fromNearest*bell(nearest) + fromFarther*bell(likest)
	}
}

// errors returns by how many deviations two points in a cone lie beyond the echo: the nearest point, and the
// one whose range is most like it. Both are infinite if the cone is empty.
func (m *echoModel) errors(apex, axis geom.Vec) (nearest, likest float64) {
	range2 := m.echo.Range * m.echo.Range
	nearest2 := math.Inf(1)
	likest2 := math.Inf(1)
	mismatch := math.Inf(1)
	for _, point := range m.candidates {
		v := point.Sub(apex).Unrotate(axis)
		if math.Abs(v.Y) > v.X*m.slope+m.gap || v.X < 0 {
			continue
		}
		distance2 := v.Dot(v)
		if distance2 < nearest2 {
			nearest2 = distance2
		}
		if off := math.Abs(distance2 - range2); off < mismatch {
			likest2, mismatch = distance2, off
		}
	}
	return (math.Sqrt(nearest2) - m.echo.Range) / m.blur, (math.Sqrt(likest2) - m.echo.Range) / m.blur
}

// judge says how the echo fits the map from a pose within the cloud that was last weighed.
func (m *echoModel) judge(pose geom.Pose) agreement {
	sensor := pose.Compose(m.mount)
	switch nearest, likest := m.errors(sensor.Position(), geom.Unit(sensor.Yaw)); {
	case nearest < -3:
		return agreement{contrary: 1}
	case math.Abs(likest) < 1.5:
		return agreement{explained: 1}
	default:
		return agreement{}
	}
}

// bell is close to exp(-z²/2) near zero, with the heavier tails that real errors have.
func bell(z float64) float64 {
	root := 1 / (1 + z*z/8)
	root *= root
	return root * root
}
