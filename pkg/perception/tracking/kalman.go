package tracking

import "modnav/pkg/geom"

// A kalman is a constant-velocity Kalman filter in the plane. Its two axes share one covariance.
type kalman struct {
	position, velocity geom.Vec
	covariance         covariance
}

// A covariance is that of position and velocity along one axis.
type covariance struct{ position, cross, velocity float64 }

// predict moves the state on. The process noise is the variance that the velocity gains in a second.
func (k *kalman) predict(dt, processNoise float64) {
	p := &k.covariance
	k.position = k.position.Add(k.velocity.Scale(dt))
	p.position += dt * (2*p.cross + dt*(p.velocity+processNoise*dt/3))
	p.cross += dt * (p.velocity + processNoise*dt/2)
	p.velocity += processNoise * dt
}

// update takes in a measured position, and the variance of its noise.
func (k *kalman) update(measurement geom.Vec, measurementNoise float64) {
	p := &k.covariance
	innovation := measurement.Sub(k.position)
	innovationVariance := p.position + measurementNoise
	positionGain := p.position / innovationVariance
	velocityGain := p.cross / innovationVariance
	k.position = k.position.Add(innovation.Scale(positionGain))
	k.velocity = k.velocity.Add(innovation.Scale(velocityGain))
	p.velocity -= velocityGain * p.cross
	p.cross -= positionGain * p.cross
	p.position -= positionGain * p.position
}

// surprise is the square of a measurement's Mahalanobis distance.
func (k *kalman) surprise(measurement geom.Vec, measurementNoise float64) float64 {
	innovation := measurement.Sub(k.position)
	return innovation.Dot(innovation) / (k.covariance.position + measurementNoise)
}

// loosen allows for a change of velocity, of a variance, some time ago.
func (k *kalman) loosen(variance, ago float64) {
	k.covariance.position += variance * ago * ago
	k.covariance.cross += variance * ago
	k.covariance.velocity += variance
}
