package learning

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"modnav/pkg/control/behavior"
	"modnav/pkg/geom"
	"modnav/pkg/mnn"
	"modnav/pkg/robot"
)

const (
	exampleStride = 0.1 // m between the places that are learned from
	maxPlaces     = 50_000
	// What an example must have, in m: of driving forwards, and of that with something in view to one side.
	leastDriven, leastBeside = 20.0, 10.0
	// A place that the person passed by is dearer by preference for each metre from where they drove, up to farthest.
	preference, farthest = 0.6, 0.8
	maxTaughtHidden      = 8
)

var sides = [...]mnn.Quadrant{mnn.Port, mnn.Starboard}

// An Example is a person's driving. It teaches where to be between the obstacles, not where to go.
type Example struct {
	viewer  behavior.Viewer
	last    geom.Vec
	places  int
	beside  [mnn.Quadrants]int
	choices []choice
}

// A choice is the view from a place that is some way aside from where the person drove.
type choice struct {
	view  mnn.View
	aside float64
}

// Note takes one moment of the drive. Standing, turning on the spot and backing teach nothing.
func (e *Example) Note(r *robot.Robot, pose geom.Pose, velocity geom.Velocity, points []geom.Vec, rangeOnly bool) {
	const leastSpeed, step = 0.05, 0.1
	if !(velocity.Speed > leastSpeed) || pose.Position().Dist(e.last) < exampleStride || e.places == maxPlaces {
		return
	}
	e.last = pose.Position()
	e.places++
	e.viewer.Load(r, points, rangeOnly)
	heading := geom.Unit(pose.Yaw)
	driven, _ := e.viewer.From(pose.Position(), heading)
	e.choices = append(e.choices, choice{view: driven})
	for _, q := range sides {
		if sees(&driven, q) {
			e.beside[q]++
		}
	}
	for _, sign := range [...]float64{1, -1} {
		for aside := step; aside < farthest+step/2; aside += step {
			view, _ := e.viewer.From(pose.Apply(geom.Vec{Y: sign * aside}), heading)
			e.choices = append(e.choices, choice{view, aside})
			if slices.Max(view.Closeness[:]) == 1 { // it touches, and any further is through a wall
				break
			}
		}
	}
}

func sees(v *mnn.View, q mnn.Quadrant) bool {
	return slices.ContainsFunc(q.Sectors(), func(sector int) bool { return v.Closeness[sector] > 0 })
}

// Teach returns weights whose side modules prefer the places that the person chose, on top of what they knew. A side on
// which the example has too little is left as it was.
func (e *Example) Teach(w *mnn.Weights, seed uint64) (taught *mnn.Weights, modules []string, err error) {
	driven := exampleStride * float64(e.places)
	left := exampleStride * float64(e.beside[mnn.Port])
	right := exampleStride * float64(e.beside[mnn.Starboard])
	if driven < leastDriven {
		return nil, nil, fmt.Errorf("too little to learn from: the robot drives forwards for %.0f m, and %.0f m are needed", math.Floor(driven), leastDriven)
	}
	if max(left, right) < leastBeside {
		return nil, nil, fmt.Errorf("too little to learn from: something is near on the left for %.0f m and on the right for %.0f m, "+
			"and one side needs %.0f m; drive along walls", math.Floor(left), math.Floor(right), leastBeside)
	}
	taught = &mnn.Weights{Version: mnn.WeightsVersion, Seed: seed, Networks: maps.Clone(w.Networks)}
	random := rand.New(rand.NewPCG(seed, 0))
	for _, q := range sides {
		if exampleStride*float64(e.beside[q]) >= leastBeside {
			taught.Networks[q.Module()] = mnn.Fit(q.Patterns(e.outcomes(w.Pricer(), q, random)), 0, maxTaughtHidden, random)
			modules = append(modules, q.Module())
		}
	}
	return taught, modules, nil
}

// outcomes are in a random order, and for random bodies and sensors, so that what is taught holds for any. Half
// have a post in place of what was there, or a drive along walls would wipe out what the module knew of other things.
func (e *Example) outcomes(p *mnn.Pricer, q mnn.Quadrant, random *rand.Rand) []mnn.Outcome {
	outcomes := make([]mnn.Outcome, len(e.choices))
	for i, j := range random.Perm(len(outcomes)) {
		o, c := &outcomes[i], &e.choices[j]
		o.View = mnn.View{Closeness: c.view.Closeness, RangeOnly: float64(random.IntN(2)), Momentum: random.Float64()}
		if random.IntN(2) == 0 {
			o.View.Closeness = asPost(&c.view, q, random)
		}
		o.Lost[q] = p.Losses(&o.View)[q] + preference*c.aside
	}
	return outcomes
}

// asPost returns a view of one small thing in a quadrant, as near as the nearest there.
func asPost(v *mnn.View, q mnn.Quadrant, random *rand.Rand) (closeness [mnn.Sectors]float64) {
	sectors, nearest := q.Sectors(), 0.0
	for _, sector := range sectors {
		nearest = max(nearest, v.Closeness[sector])
	}
	at := float64(len(sectors)+1)*random.Float64() - 1
	for i, sector := range sectors {
		closeness[sector] = nearest * geom.Clamp(2-2*math.Abs(at-float64(i)), 0, 1)
	}
	return closeness
}
