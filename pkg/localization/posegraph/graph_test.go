package posegraph

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
)

// laps returns two laps of a circle, with noisy steps, and the second tied to the first. Its nodes lie by the steps.
func laps(perLap int) (*Graph, []geom.Pose) {
	random, g := rand.New(rand.NewPCG(1, 1)), &Graph{}
	var truth []geom.Pose
	measure := func(from, to int) *Edge {
		noise := matching.Vector{0.02 * random.NormFloat64(), 0.02 * random.NormFloat64(), 0.01 * random.NormFloat64()}
		pose := noise.Added(truth[from].Inverse().Compose(truth[to]))
		e := &Edge{From: g.nodes[from], To: g.nodes[to], Estimate: matching.Estimate{Pose: pose, Covariance: matching.Deviations(0.02, 0.02, 0.01)}}
		g.Connect(e)
		return e
	}
	for i := range 2 * perLap {
		angle := 2 * math.Pi * float64(i) / float64(perLap)
		truth = append(truth, geom.At(geom.Unit(angle).Scale(8), geom.Wrap(angle)))
		g.Add(&Node{Pose: truth[0]})
		if i > 0 {
			g.nodes[i].Pose = g.nodes[i-1].Pose.Compose(measure(i-1, i).Pose)
		}
		if i >= perLap {
			measure(i, i-perLap)
		}
	}
	return g, truth
}

func worst(g *Graph, truth []geom.Pose) (distance float64) {
	for i, n := range g.nodes {
		distance = max(distance, n.Pose.Position().Dist(truth[i].Position()))
	}
	return distance
}

func TestNoSmallMoveImprovesOnTheOptimum(t *testing.T) {
	g, truth := laps(20)
	before := worst(g, truth)
	g.Optimise(20, 1e-9)
	assert.Less(t, worst(g, truth), before/2)
	assert.Equal(t, truth[0], g.nodes[0].Pose)
	least := g.Cost()
	for _, n := range g.nodes[1:] {
		best := n.Pose
		for _, move := range []matching.Vector{{1e-5}, {-1e-5}, {1: 1e-5}, {1: -1e-5}, {2: 1e-5}, {2: -1e-5}} {
			n.Pose = move.Added(best)
			require.Greater(t, g.Cost(), least)
		}
		n.Pose = best
	}
}

func TestAWrongEdgeIsOverruledOnlyIfDoubtful(t *testing.T) {
	for _, doubtful := range []bool{true, false} {
		g, truth := laps(20)
		wrong := &Edge{From: g.nodes[3], To: g.nodes[31], Doubtful: doubtful}
		wrong.Covariance = matching.Deviations(0.01, 0.01, 0.005)
		g.Connect(wrong)
		g.Optimise(30, 1e-6)
		assert.Equal(t, doubtful, worst(g, truth) < 0.5)
		if doubtful {
			assert.Greater(t, g.Paths(wrong.From, math.Inf(1))[31].Length, 10.0, "a path goes round it")
		}
	}
}

func TestDoubtGrowsAlongAPathAndShrinksWithAShortCut(t *testing.T) {
	g, _ := laps(20)
	paths := g.Paths(g.nodes[0], math.Inf(1))
	assert.Greater(t, paths[10].Covariance.Spread(), 5*paths[1].Covariance.Spread())
	assert.InDelta(t, 0.02, paths[20].Covariance.Spread(), 0.001)
	assert.False(t, g.Paths(g.nodes[0], 10)[10].Found)
}

func TestAbsorbingALapKeepsTheShapeAndNoSpareEdges(t *testing.T) {
	g, truth := laps(20)
	g.Optimise(20, 1e-6)
	for i := 39; i >= 20; i-- {
		n, heir := g.nodes[i], g.nodes[i-20]
		g.Absorb(n, heir, matching.Estimate{Pose: n.Pose.Inverse().Compose(heir.Pose), Covariance: matching.Deviations(0.02, 0.02, 0.01)})
	}
	g.Optimise(20, 1e-6)
	assert.Len(t, g.Nodes(), 20)
	assert.Len(t, g.Edges(), 20)
	assert.Less(t, worst(g, truth), 0.5)
}
