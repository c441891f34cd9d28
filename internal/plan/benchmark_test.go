//go:build linux

package plan

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"modnav/internal/mapfile"
	"modnav/internal/testkit"
	"modnav/pkg/geom"
	"modnav/pkg/planning/lattice"
	"modnav/pkg/planning/routing"
	"modnav/pkg/planning/voronoi"
)

func cpuMilliseconds() float64 {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now) // fails only on a wrong argument
	return float64(now.Nano()) / 1e6
}

// BenchmarkLongCart plans whole routes between random poses that the body fits and a disc can join. The percentiles are
// of CPU time, and count the queries that end in a misfit too.
func BenchmarkLongCart(b *testing.B) {
	const queries = 200
	m, err := mapfile.Load(testkit.Shared(b, "data/maps/aws_hospital/hospital.yaml"))
	require.NoError(b, err)
	cart := longCart(b)
	diagram, err := voronoi.OfMap(m, routing.LeastClearance(&cart.Robot))
	require.NoError(b, err)
	planner, disc := newBodyPlanner(cart, m, diagram), voronoi.NewPlanner(diagram, voronoi.CostModel{})

	random, lobby := rand.New(rand.NewPCG(1, 1)), vec(0, 10)
	draw := func() Place {
		for {
			pose := geom.At(m.Centre(random.IntN(m.Width), random.IntN(m.Height)), (2*random.Float64()-1)*math.Pi)
			if planner.gap(pose, 2*lattice.Margin) < 2*lattice.Margin {
				continue
			}
			if _, err := disc.Plan(voronoi.Request{From: pose, To: lobby}); err == nil {
				return Place{Pose: pose, HasYaw: true}
			}
		}
	}
	var ends [queries][2]Place
	for i := range ends {
		ends[i] = [2]Place{draw(), draw()}
	}

	var times []float64
	misfits := 0
	for b.Loop() {
		for _, pair := range &ends {
			began := cpuMilliseconds()
			_, err := planner.plan(pair[0], pair[1])
			times = append(times, cpuMilliseconds()-began)
			if _, misfit := errors.AsType[*lattice.Misfit](err); misfit {
				misfits++
			} else {
				require.NoError(b, err)
			}
		}
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2], "median-ms")
	b.ReportMetric(times[len(times)*95/100], "p95-ms")
	b.ReportMetric(100*float64(misfits)/float64(len(times)), "%misfit")
}
