package behavior

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/perception/tracking"
	"modnav/pkg/robot"
)

// A threat is a disc that the axis of the robot's body should keep away from, during one step.
type threat struct {
	mover    int      // its place in the scene
	from, to geom.Vec // of its centre
	// The price is that at its radius, and falls to nothing at a margin outside. That is wider, by the length of skew
	// as a share, in the direction of skew.
	radius, margin, price float64
	skew                  geom.Vec

	bound float64 // the square of the distance, at the step's start, beyond which it cannot matter
}

// extent is how far from its first place a threat is felt.
func (t *threat) extent() float64 {
	return t.from.Dist(t.to) + t.radius + t.margin*(1+t.skew.Len())
}

// priceAt is the price at an offset from the centre.
func (t *threat) priceAt(offset geom.Vec) float64 {
	distance := offset.Len() + 1e-9
	depth := 1 - (distance-t.radius)/(t.margin*(1+offset.Dot(t.skew)/distance))
	if depth > 1 { // a graze is still better than a blow
		return t.price * (4*depth - 3)
	}
	depth = max(0, depth)
	return t.price * depth * depth * depth * depth
}

// A forecast is a mover that goes straight on, in a step that begins lead seconds from now.
type forecast struct {
	*tracking.Mover
	lead, step float64
	touch      float64 // the distance from the robot's axis at which they meet
}

func (f *forecast) after(seconds float64) geom.Vec {
	return f.Position.Add(f.Velocity.Scale(f.lead + seconds))
}

// contact is the chance of being touched. It spreads with the doubt in the forecast, and most in front of the mover,
// so that the robot passes behind.
func (f *forecast) contact() threat {
	const (
		// The margin at once, and what it gains for each second and for each metre that the mover goes on.
		least, bySecond, byMetre = 0.26, 0.16, 0.38
		byDeviation              = 1.7
		frontage                 = 0.6
		// The price of a second falls by e in this time, since the robot can think again.
		hazard, foresight = 17.0, 1.5
	)
	speed := f.Velocity.Len()
	margin := least + byDeviation*f.Deviation + f.lead*(bySecond+byMetre*speed)
	return threat{
		from: f.after(0), to: f.after(f.step), radius: f.touch, margin: margin,
		price: hazard * math.Exp(-f.lead/foresight) / margin, skew: f.Velocity.Scale(frontage / (speed + 0.3)),
	}
}

// lane is a mover's way beyond the horizon, which the robot should not end up in.
func (f *forecast) lane() threat {
	const herding = 2.0 // seconds of it
	return threat{from: f.after(f.step), to: f.after(f.step + herding), margin: 1.7 * (f.touch + 0.2), price: 8}
}

// swerve is where a vehicle could be, had it turned too recently for the robot to react, or while it was hidden.
func (f *forecast) swerve(r *robot.Robot) threat {
	// The robot needs these metres to get out of the way, and these seconds to notice.
	const sidestep, notice, least = 0.5, 0.35, 0.2
	reaction := notice + sidestep/r.MaxSpeed + r.MaxSpeed/(2*r.MaxAcceleration)
	late, speed := min(f.lead+f.step, reaction)+0.4*f.Unseen, f.Velocity.Len()
	stray := speed*late + least
	share := stray / (speed*max(late, reaction) + least)
	return threat{from: f.after(-late), to: f.after(f.step - late), radius: f.touch, margin: 1.35 * stray, price: 8 * share * share}
}

// wrongSide lies to the right of a vehicle that comes head on, so that both keep right.
func (f *forecast) wrongSide() threat {
	onwards := geom.Unit(f.Velocity.Angle())
	at := f.after(f.step).Add(geom.Vec{Y: -1}.Rotate(onwards))
	return threat{from: at, to: at.Add(onwards.Scale(6)), margin: 1.6 * (f.touch + 0.7), price: 1.5}
}
