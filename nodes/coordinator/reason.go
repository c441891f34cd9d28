package coordinator

import (
	"math"
	"slices"

	"modnav/msgs"
	"modnav/pkg/control/behavior"
	"modnav/pkg/control/motion"
	"modnav/pkg/control/safety"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
)

const (
	// soon is the sample at which two trajectories are compared, and noticeable how far apart they must be there.
	soon, noticeable = trajectory.Steps / 3, 0.05
	// A limit that leaves less than this share of the route's speed matters more than a shift to one side.
	markedShare = 0.7
)

// account fills in a decision's prices and its reason.
func (f *full) account(in *inputs, winner int, out *msgs.Decision) {
	set, reason := &in.directions.Set, &out.Reason
	route, chosen := &set.Trajectories[0], &set.Trajectories[winner]
	out.Prices = append(out.Prices, f.prices...)
	decisive, saving := 0, 0.0
	for i := range out.Behaviours {
		b := &out.Behaviours[i]
		b.Chosen, b.Route = f.part(i, winner), f.part(i, 0)
		if b.Route-b.Chosen > saving {
			decisive, saving = i, b.Route-b.Chosen
		}
	}
	reason.Instead = route.Command
	reason.Aside, reason.Lag = departure(set, chosen)
	departs := math.Hypot(reason.Aside, reason.Lag) >= noticeable
	braked := out.LimitCode == trajectory.Braking && motion.Travel(out.Velocity) < markedShare*motion.Travel(route.Command)
	// A shift to one side is not why a robot turns round.
	marked := chosen.Manoeuvre.Until != 0 || !braked && chosen.Limit != trajectory.Turning
	switch {
	case out.LimitCode == trajectory.Boxed || math.IsInf(f.prices[0], 1):
		reason.Struck, reason.Thing = true, f.name(f.struckBy)
	case departs && marked && saving > 0 && f.cheapestWithout(decisive) != winner:
		reason.Behaviour = f.all[decisive].Name()
		if b, can := f.all[decisive].(behavior.Blamer); can {
			reason.Thing = b.Blame(&f.scene, route, chosen)
			reason.Crossing = crossing(set, chosen, &reason.Thing)
			reason.AmongOthers = (1-reason.Thing.Others)*saving < f.prices[0]-f.prices[winner]
		}
	case out.LimitCode == trajectory.Braking:
		reason.Thing = f.name(f.checker.Obstruction())
	case out.LimitCode == trajectory.People:
		reason.Thing = f.slowedFor(in.surroundings.People(), chosen.Command)
	case out.LimitCode == trajectory.Doubt:
		reason.Unsure, reason.Validity = f.leastSure(), f.scene.Validity
	}
}

// part is a behaviour's weighed price of a trajectory.
func (f *full) part(behaviour, i int) float64 {
	prices := f.opinions[behaviour].Prices
	if len(prices) != len(f.prices) {
		return 0
	}
	return f.modulator.weight(behaviour) * prices[i] * f.discount(&f.scene.Set.Trajectories[i])
}

func (f *full) cheapestWithout(behaviour int) (winner int) {
	least := math.Inf(1)
	for i, price := range f.prices {
		price -= f.part(behaviour, i)
		if price < least {
			winner, least = i, price
		}
	}
	return winner
}

// departure is how far a trajectory is soon to the left of the route's, and behind it.
func departure(set *trajectory.Set, t *trajectory.Trajectory) (aside, lag float64) {
	onRoute := set.Trajectories[0].Samples[soon].Offset()
	offset := t.Samples[soon].Offset().Sub(onRoute)
	if offset == (geom.Vec{}) {
		return 0, 0
	}
	offset = offset.Unrotate(geom.Unit(bearing(set, 0)))
	return offset.Y, -offset.X
}

// crossing says where a trajectory crosses the way of something that moves.
func crossing(set *trajectory.Set, t *trajectory.Trajectory, thing *behavior.Thing) uint8 {
	const walking, leastAngle = 0.2, 0.5
	speed := thing.Velocity.Len()
	if speed < walking {
		return msgs.CrossesNot
	}
	onwards := thing.Velocity.Scale(1 / speed)
	origin := thing.Position.Sub(set.Start.Position())
	start := origin.Scale(-1).Unrotate(onwards)
	if math.Abs(start.Y) < thing.Radius { // the robot is in its way already
		return msgs.CrossesNot
	}
	for k, sample := range &t.Samples {
		switch at := sample.Offset().Sub(origin).Unrotate(onwards); {
		case at.Y*start.Y > 0:
		case math.Abs(math.Sin(float64(sample.Yaw)-onwards.Angle())) < math.Sin(leastAngle):
			return msgs.CrossesNot
		case at.X < speed*float64(k+1)*set.Step:
			return msgs.CrossesBehind
		default:
			return msgs.CrossesInFront
		}
	}
	return msgs.CrossesNot
}

// name says what the footprint check has met.
func (f *full) name(o safety.Obstruction) (thing behavior.Thing) {
	place := f.scene.Set.Start.Apply(o.Position)
	switch {
	case o.Unseen:
		return behavior.Thing{Name: behavior.Unseen, Position: place}
	case !o.Mover:
		return f.scene.ObstacleNear(place)
	}
	for i, m := range f.scene.Movers {
		if i == 0 || m.Position.Dist(place) < thing.Position.Dist(place) {
			thing = behavior.ThingOf(m)
		}
	}
	return thing
}

// slowedFor names the mover, newcomer or corner that by itself would slow a command most.
func (f *full) slowedFor(all safety.People, command geom.Velocity) (thing behavior.Thing) {
	r, start := f.scene.Robot, f.scene.Set.Start.Pose
	if all.Behind && command.Speed < 0 || motion.Travel(command) == 0 {
		return thing
	}
	fastest := command.Scale(r.MaxSpeed / motion.Travel(command))
	least := motion.Travel(fastest)
	consider := func(one safety.People, it behavior.Thing) {
		f.people.Set(r, one, start.Position(), 0, r.CommandDelay)
		if speed := motion.Travel(f.people.Slow(r, start, fastest)); speed < least {
			thing, least = it, speed
		}
	}
	for i, m := range all.Movers {
		consider(safety.People{Movers: all.Movers[i : i+1], Crowd: all.Crowd}, behavior.ThingOf(m))
	}
	for i, place := range all.Newcomers {
		consider(safety.People{Newcomers: all.Newcomers[i : i+1]}, behavior.Thing{Name: behavior.Newcomer, Position: place})
	}
	for i, corner := range all.Corners {
		consider(safety.People{Corners: all.Corners[i : i+1]}, behavior.Thing{Name: behavior.BlindCorner, Position: corner})
	}
	return thing
}

// leastSure names the behaviour that lowers the confidence most. It is empty if that is low only because the automata are unsettled.
func (f *full) leastSure() string {
	blend := &f.modulator.blend
	switch {
	case f.scene.Validity <= blend.Confidence():
		return f.all[avoidObstacle].Name()
	case blend.Controllability < blend.Observability:
		return ""
	}
	name, least := "", 0.9
	for i := range f.opinions {
		if sure := f.opinions[i].Observability; sure < least {
			name, least = f.all[i].Name(), sure
		}
	}
	return name
}

// nearestSector names the obstacle that the papers' methods see as the nearest, among the sectors up to some either side of ahead.
func (f goalApproach) nearestSector(s *msgs.Surroundings, aside int) behavior.Thing {
	ranges := s.Sectors
	for i := aside + 1; i < msgs.SectorCount-aside; i++ {
		ranges[i] = math.Inf(1)
	}
	least := slices.Min(ranges[:])
	if !geom.Finite(least) {
		return behavior.Thing{}
	}
	direction := geom.Unit(2 * math.Pi * float64(slices.Index(ranges[:], least)) / msgs.SectorCount)
	place := s.Pose.Apply(direction.Scale(f.settings.Robot.Footprint.Rim(direction) + least))
	return behavior.Thing{Name: behavior.Obstacle, Position: place}
}
