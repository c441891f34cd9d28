package giveway

import (
	"math"

	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

const steps = 20 // of a manoeuvre's imagined course

const (
	berth, blur = 0.25, 0.1 // the gap kept from where a mover is expected, and its growth in each second ahead
	swerveBerth = 0.2       // and the gap from where it could be, had it turned
	hiddenBlur  = 0.4       // the share of its time out of sight for which it may have been going another way
	// After a mover turns, the robot needs this many seconds to notice and these metres to get out of its way.
	notice, sidestep = 0.12, 0.5
	// A risk falls by e over this share of the horizon, since there is time to think again.
	fade = 0.6
	// Turning further than this from the way ahead tends to end in a full turn, which costs odometry its heading.
	aboutFace = 2.2
)

// Costs are in seconds.
const (
	contactCost, swerveCost, wallCost = 60.0, 8.0, 2.0 // for each second
	aboutFaceCost                     = 6.0            // and each radian
	reverseCost                       = 0.5            // for each metre: backing away is slow and often blind
)

// A scene is a situation made ready for pricing many manoeuvres.
type scene struct {
	robot         *robot.Robot
	horizon, step float64
	time          float64
	start         motion.State
	target        geom.Vec
	onwards       float64 // the wanted heading, within half a turn of the start's
	pace          float64
	points        []geom.Vec
	threats       [steps][]threat
	weights       [steps]float64
}

// A threat is a disc that the robot's centre should be outside at one step. Its cost grows with the square of
// the depth, and is the given one at the given depth.
type threat struct {
	centre      geom.Vec
	radius      float64
	costByDepth float64
}

// A slow robot must look further ahead, to have time to step aside.
func horizon(r *robot.Robot) float64 { return min(6, 1.6+0.8/r.MaxSpeed) }

// Reach is the distance within which the behaviour should be told of static obstacles.
func Reach(r *robot.Robot) float64 { return r.MaxSpeed*horizon(r) + r.Footprint.Reach() }

// set reports false if no mover can matter.
func (c *scene) set(s *Situation) bool {
	r := c.robot
	c.horizon = horizon(r)
	c.step, c.time, c.start, c.pace = c.horizon/steps, s.Time, s.Robot, s.Pace
	reaction := notice + sidestep/r.MaxSpeed + r.MaxSpeed/(2*r.MaxAcceleration)
	found := false
	for i := range c.threats {
		c.threats[i] = c.threats[i][:0]
		ahead := float64(i+1) * c.step
		weight := c.step * math.Exp(-ahead/(fade*c.horizon))
		c.weights[i] = weight
		add := func(centre geom.Vec, radius, depth, cost float64) {
			if centre.Dist(s.Robot.Position())-radius < r.MaxSpeed*ahead {
				c.threats[i], found = append(c.threats[i], threat{centre, radius, weight * cost / (depth * depth)}), true
			}
		}
		for _, m := range s.Movers {
			touch, lead, speed := m.Radius+r.Footprint.Reach(), ahead+r.CommandDelay, m.Velocity.Len()
			margin := berth + blur*lead
			add(m.Position.Add(m.Velocity.Scale(lead)), touch+margin, margin, contactCost*berth/margin)

			if s.Arrived {
				continue // or anyone who walks about nearby would keep it from ever settling
			}
			// Had it turned too lately for the robot to react, it could be anywhere in this disc.
			late := min(lead, reaction) + hiddenBlur*m.Unseen
			margin = speed*late + swerveBerth
			add(m.Position.Add(m.Velocity.Scale(lead-late)), touch+margin, speed*max(late, reaction)+swerveBerth, swerveCost)
		}
	}
	if found {
		c.thin(s.Points)
		c.aim(s)
	}
	return found
}

// aim puts the target as far along the wanted heading as the way is known to run straight, or looks open.
func (c *scene) aim(s *Situation) {
	from, along := s.Robot.Position(), geom.Unit(s.Heading)
	open := min(s.Remaining, 2*Reach(c.robot))
	for _, point := range c.points {
		if v := point.Sub(from).Unrotate(along); v.X > 0 && math.Abs(v.Y) < c.robot.Footprint.HalfWidth() {
			open = min(open, v.X-2*c.robot.Footprint.Reach())
		}
	}
	c.target, c.onwards = from.Add(along.Scale(max(open, s.Distance))), s.Robot.Yaw+geom.Wrap(s.Heading-s.Robot.Yaw)
}

// thin keeps enough of the static points to bar the robot's body.
func (c *scene) thin(points []geom.Vec) {
	spacing := c.robot.Footprint.HalfWidth() / 2
	c.points = c.points[:0]
next:
	for _, point := range points {
		for i := len(c.points) - 1; i >= 0; i-- {
			if offset := point.Sub(c.points[i]); offset.Dot(offset) < spacing*spacing {
				continue next
			}
		}
		c.points = append(c.points, point)
	}
}

func (c *scene) roomAt(place geom.Vec) float64 {
	least := math.Inf(1)
	for _, point := range c.points {
		if offset := point.Sub(place); offset.Dot(offset) < least {
			least = offset.Dot(offset)
		}
	}
	return math.Sqrt(least)
}

// price follows a manoeuvre to the horizon, and returns its cost and the part of that due to movers. It stops
// early once the cost passes limit.
func (c *scene) price(m manoeuvre, limit float64) (cost, risk float64) {
	r, dt := c.robot, c.step
	at, yaw, facing, velocity := c.start.Position(), c.start.Yaw, geom.Unit(c.start.Yaw), c.start.Velocity
	left, room := at.Dist(c.target), c.roomAt(at)
	tight, roomy := min(room, r.Footprint.HalfWidth()+0.05)-0.01, r.Footprint.Reach()+0.3
	aim, aimed := m.heading, false
	if m.pace < 0 {
		aim += math.Pi
	}
	for i := 0; i < steps && cost < limit; i++ {
		pace := m.pace
		if c.time+(float64(i)+0.5)*dt > m.until {
			if pace = c.pace; !aimed {
				aim, aimed = c.target.Sub(at).Angle(), true
			}
		}
		// Half a step's turn is allowed for, or steps this long would overshoot where the pilot does not.
		next := r.Approach(velocity, motion.Pursue(r, geom.Wrap(aim-yaw-velocity.TurnRate*dt/2), pace), dt)
		turn := (velocity.TurnRate + next.TurnRate) / 2 * dt
		half := smallTurn(turn / 2)
		facing = facing.Rotate(half)
		travel := (velocity.Speed + next.Speed) / 2 * dt
		onward := at.Add(facing.Scale(travel))
		yaw, facing, velocity = yaw+turn, facing.Rotate(half), next

		if room -= math.Abs(travel); room < roomy {
			if room = c.roomAt(onward); room < tight {
				// The pilot would have braked, and left the robot standing here.
				cost += wallCost * c.weights[i] / dt * math.Abs(velocity.Speed) / r.MaxSpeed
				onward, velocity.Speed, room = at, 0, 0
			} else if room < roomy {
				cost += wallCost * c.weights[i] * (roomy - room) / roomy
			}
		}
		at = onward
		cost += aboutFaceCost*dt*max(0, math.Abs(yaw-c.onwards)-aboutFace) + reverseCost*max(0, -travel)

		for _, t := range c.threats[i] {
			if offset := at.Sub(t.centre); offset.Dot(offset) < t.radius*t.radius {
				depth := t.radius - offset.Len()
				cost, risk = cost+t.costByDepth*depth*depth, risk+t.costByDepth*depth*depth
			}
		}

		if c.pace == 0 {
			cost += math.Abs(travel) / r.MaxSpeed
			continue
		}
		nearer := left - at.Dist(c.target)
		cost += max(0, dt-nearer/c.pace) * c.pace / r.MaxSpeed
		if left -= nearer; left < c.pace*dt {
			break
		}
	}
	return cost, risk
}

// smallTurn is geom.Unit for an angle of a few tenths of a radian, at a fraction of its cost.
func smallTurn(angle float64) geom.Vec {
	square := angle * angle
	return geom.Vec{X: 1 - square/2*(1-square/12), Y: angle * (1 - square/6)}
}
