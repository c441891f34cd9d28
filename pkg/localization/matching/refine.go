package matching

import (
	"math"

	"modnav/pkg/geom"
)

const (
	mostRounds = 20
	// settled is the step at which a fit ends. A turn counts as what it does at leverArm.
	settled, leverArm = 0.0005, 5.0

	// A point loses its weight at about this distance from the surface, once the fit has settled.
	fineScale = 0.06
	// leastResidual keeps a very clean scan from being trusted beyond what its surface is known to.
	leastResidual = 0.01
	// independence is the share of a measurement that a point counts as: neighbours share their errors.
	independence = 0.25
)

// Match is the result of fitting points to a surface.
type Match struct {
	// Estimate combines the points with the prior.
	Estimate
	// Information is what the points alone say. It is nearly singular along a featureless corridor.
	Information Matrix
	// Fit is the share of the points that lie on the surface, where a near miss counts in part.
	Fit float64
	// Residual is the deviation of those points from it.
	Residual float64
}

// worth is the information in one point, along its normal.
func (m *Match) worth() float64 {
	return independence / (m.Residual*m.Residual + leastResidual*leastResidual)
}

// Proven is Information, less most of it in any direction that fewer than the given number of points face.
func (m *Match) Proven(points float64) Matrix {
	ridge := Deviations(1, 1, 1).Scale(points * m.worth())
	share := m.Information.Mul(m.Information.Add(ridge).Inverse())
	return m.Information.Through(share)
}

// equations are the normal equations of one round.
type equations struct {
	hessian  Matrix // by the surface's normals
	shared   Matrix // by the product of those and the points' own
	gradient Vector
	weight   float64
	squares  float64
}

// Refine fits points, given in the robot's frame, to the surface. It starts at the prior, which must have a positive
// definite covariance and bring most points within Reach of their place. It allocates nothing.
//
// It is Gauss-Newton on the distances from points to lines, with a Geman-McClure kernel that narrows as the fit settles.
func (s *Surface) Refine(points []Point, prior Estimate) Match {
	return s.RefineFrom(prior.Pose, points, prior)
}

// RefineFrom is Refine from another start than the prior's own pose, such as a peak of a search.
func (s *Surface) RefineFrom(start geom.Pose, points []Point, prior Estimate) Match {
	belief := prior.Covariance.Inverse()
	doubt := prior.Covariance.Spread() + leverArm*prior.Covariance.YawSpread()
	scale := geom.Clamp(2*doubt, fineScale, Reach)
	m := Match{Estimate: Estimate{Pose: start}}
	for round := range mostRounds {
		e := s.linearise(points, m.Pose, scale)
		m.Fit = e.weight / float64(max(1, len(points)))
		m.Residual = math.Sqrt(e.squares / max(1, e.weight))
		information, gradient := e.trusted(m.worth())
		m.Information, m.Covariance = information, information.Add(belief).Inverse()
		step := m.Covariance.Apply(belief.Apply(Difference(prior.Pose, m.Pose)).Sub(gradient))
		m.Pose = step.Added(m.Pose)
		moved := math.Hypot(step[0], step[1]) + leverArm*math.Abs(step[2])
		if scale == fineScale && moved < settled {
			break
		}
		if moved < scale/4 || round >= mostRounds/2 {
			scale = max(fineScale, scale/2)
		}
	}
	return m
}

// Fit is Match.Fit for points at a pose.
func (s *Surface) Fit(points []Point, pose geom.Pose) float64 {
	return s.linearise(points, pose, fineScale).weight / float64(max(1, len(points)))
}

func (s *Surface) linearise(points []Point, pose geom.Pose, scale float64) (e equations) {
	position, heading := pose.Position(), geom.Unit(pose.Yaw)
	radius := min(Reach, 2.5*scale)
	for _, local := range points {
		p := local.Placed(position, heading)
		nearest := s.nearest(p, radius)
		if nearest < 0 {
			continue
		}
		on := &s.points[nearest]
		residual := p.At.Sub(on.At).Dot(on.Normal)
		root := scale * scale / (scale*scale + residual*residual)
		weight, arm := root*root, p.At.Sub(position)
		theirs := Vector{on.Normal.X, on.Normal.Y, arm.Cross(on.Normal)}
		ours := Vector{p.Normal.X, p.Normal.Y, arm.Cross(p.Normal)}
		for i := range theirs {
			weighted := weight * theirs[i]
			e.gradient[i] += weighted * residual
			for j := range theirs {
				e.hessian[i][j] += weighted * theirs[j]
				e.shared[i][j] += weighted * ours[j]
			}
		}
		e.weight += weight
		e.squares += weight * residual * residual
	}
	return e
}

// trusted returns the information and the gradient, less what is due only to noise in the normals. That noise makes a
// bare corridor seem to have features, but the points' normals do not share it with the surface's. So each direction
// keeps the square of the share on which both agree, as with instrumental variables.
func (e *equations) trusted(worth float64) (Matrix, Vector) {
	ridge := Deviations(1, 1, 1) // nor is a point or two enough
	shared := e.shared.Add(e.shared.Transpose()).Scale(0.5)
	agreed := shared.Mul(e.hessian.Add(ridge).Inverse())
	return e.hessian.Through(agreed).Scale(worth), agreed.Mul(agreed).Scale(worth).Apply(e.gradient)
}
