package learning

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/control/behavior"
	"modnav/pkg/geom"
	"modnav/pkg/mnn"
	"modnav/pkg/robot"
)

func body(radius, speed float64) robot.Robot {
	return robot.Robot{Footprint: geom.Disc(radius), MaxSpeed: speed, MaxTurnRate: 1.5, MaxAcceleration: 1, MaxTurnAcceleration: 2.5}
}

func TestTheEmbeddedNetworkPassesTheTrialAndKeepsOffWalls(t *testing.T) {
	for _, r := range []robot.Robot{body(0.1, 0.25), body(0.25, 0.6), body(0.45, 1.5)} {
		for _, rangeOnly := range []bool{false, true} {
			require.NoError(t, Trial(mnn.Embedded().Pricer(), &r, rangeOnly))
			wall := lane{left: 0.1, right: noWall, to: 2 * laneLength}
			_, aside, _ := wall.drive(&behavior.Network{Pricer: mnn.Embedded().Pricer()}, &r, rangeOnly)
			require.Less(t, aside, -0.03)
		}
	}
}

func TestANetworkThatIsDrawnToWallsFailsTheTrial(t *testing.T) {
	r := body(0.25, 0.6)
	drawn := &mnn.Network{Hidden: []mnn.Unit{{In: []float64{0, -20, 0, 0, 0}, Bias: 16.4, Out: []float64{4}}}, OutputBias: []float64{-3.5}}
	require.ErrorContains(t, Trial(mnn.Embedded().Taught(mnn.Port.Module(), drawn).Pricer(), &r, false), "came within")
}

// casesBeside are of a wall on either side in turn, and go as the network says but for an extra loss on one.
func casesBeside(q mnn.Quadrant, extra float64) (cases []Case) {
	random, pricer := rand.New(rand.NewPCG(1, 1)), mnn.Embedded().Pricer()
	for i := range 2000 {
		c, side, closeness := Case{}, sides[i%2], random.Float64()
		c.View.RangeOnly, c.View.Momentum = 1, 0.2
		for _, sector := range side.Sectors() {
			c.View.Closeness[sector] = closeness
		}
		c.Lost = pricer.Losses(&c.View)
		if side == q {
			c.Lost[q] += extra * closeness
		}
		cases = append(cases, c)
	}
	return cases
}

func TestOnlyTheModuleThatWasWrongLearnsAndWithinBounds(t *testing.T) {
	for _, q := range sides {
		learner, weights := NewLearner(mnn.Embedded(), body(0.25, 0.6)), mnn.Embedded()
		require.Nil(t, learner.Review(casesBeside(q, 0)))
		for round := range 8 {
			lesson := learner.Review(casesBeside(q, 0.6))
			if round == 0 {
				require.NoError(t, lesson.Refused)
				require.Contains(t, lesson.String(), q.Module())
			}
			if lesson != nil && lesson.Refused == nil {
				weights = lesson.Weights
			}
		}
		for _, m := range mnn.PriceModules() {
			require.Equal(t, m.Name == q.Module(), weights.Networks[m.Name].Learned != nil, m.Name)
			require.Nil(t, mnn.Embedded().Networks[m.Name].Learned)
		}
		module := weights.Networks[q.Module()]
		for j, unit := range module.Learned.Hidden {
			for i, weight := range unit.In {
				require.LessOrEqual(t, math.Abs(weight-module.Hidden[j].In[i]), lifeBound+1e-9)
			}
		}
	}
}

func TestABumpIsChargedToTheNearestSideAndIsEnoughForALesson(t *testing.T) {
	var d Experience
	for i := range 40 {
		e := entry{Moment: Moment{Time: entryPeriod * float64(i), Clearance: 1}, TimeToGo: 20 - entryPeriod*float64(i), Stage: 0.75}
		e.Here.Closeness[12] = 0.5
		d.entries = append(d.entries, e)
	}
	learner := NewLearner(mnn.Embedded(), body(0.25, 0.6))
	for _, c := range d.Cases() {
		require.Zero(t, c.Total())
	}
	require.Nil(t, learner.Review(d.Cases()))
	d.Blame(false, true)
	require.Equal(t, mnn.Starboard, learner.Review(d.Cases()).Quadrant)
}
