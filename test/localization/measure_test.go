package localization

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/internal/runner"
	"modnav/internal/scenariofile"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/planning/voronoi"
	"modnav/pkg/ros/bus"
)

var (
	suite   = flag.String("suite", "", "measure on the scenarios, each with a map, that match this `pattern`")
	seeds   = flag.Int("seeds", 3, "runs of each scenario")
	only    = flag.String("only", "", "measure only the cases that match this `regexp`")
	minutes = flag.Float64("minutes", 120, "of each long run")
)

// A hardship changes a scenario.
type hardship func(s *sim.Scenario, random *rand.Rand)

func wrongStart(s *sim.Scenario, random *rand.Rand) {
	s.StartError = geom.At(geom.Unit(2*math.Pi*random.Float64()).Scale(0.5), math.Copysign(20*math.Pi/180, random.NormFloat64()))
}

func smoothWalls(s *sim.Scenario, _ *rand.Rand) {
	s.Robot.Rangers = slices.Clone(s.Robot.Rangers)
	for i := range s.Robot.Rangers {
		s.Robot.Rangers[i].MaxIncidence = 40 * math.Pi / 180
	}
}

var conditions = []struct {
	name      string
	sonarOnly bool
	hardships []hardship
}{
	{"plain", false, nil},
	{"wrong start", false, []hardship{wrongStart}},
	{"smooth walls", true, []hardship{smoothWalls}},
	{"both", true, []hardship{wrongStart, smoothWalls}},
}

// A tally is the errors of many runs.
type tally struct {
	along, final, heading []float64
	jump                  float64
	alarmed               int
}

func (a *tally) add(r *rig) {
	metres, radians := r.offBy()
	a.along, a.final, a.heading = append(a.along, r.errors...), append(a.final, metres), append(a.heading, radians)
	a.jump, a.alarmed = max(a.jump, r.jump), a.alarmed+min(r.alarms, 1)
}

func quantile(values []float64, share float64) float64 {
	slices.Sort(values)
	return values[int(share*float64(len(values)-1))]
}

func (a *tally) String() string {
	return fmt.Sprintf("%d runs; on the way: median %.3f, 99%% %.3f, worst %.3f m; at the end: median %.3f, worst %.3f m and %.3f rad; largest step %.3f m; lost in %d",
		len(a.final), quantile(a.along, 0.5), quantile(a.along, 0.99), quantile(a.along, 1),
		quantile(a.final, 0.5), quantile(a.final, 1), quantile(a.heading, 1), a.jump, a.alarmed)
}

// eachScenario calls run with every scenario of the suite, and logs the tallies that it was given by name.
func eachScenario(t *testing.T, run func(s *sim.Scenario, tallyOf func(name string) *tally)) {
	if *suite == "" {
		t.Skip("a measurement: give -suite")
	}
	paths, err := filepath.Glob(*suite)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scenario matches %s", *suite)
	}
	tallies, names := map[string]*tally{}, []string{}
	for _, path := range paths {
		s, err := scenariofile.Load(path, nil)
		if err != nil {
			t.Fatal(err)
		}
		run(s, func(name string) *tally {
			if name = s.Robot.Name + ", " + name; tallies[name] == nil {
				tallies[name], names = &tally{}, append(names, name)
			}
			return tallies[name]
		})
	}
	for _, name := range names {
		t.Logf("%s: %v", name, tallies[name])
	}
}

// The driver stops within about 0.1 m and 0.05 rad of where it believes the goal to be, which leaves this much.
func arrived(r *rig, tolerance float64) bool {
	metres, radians := r.offBy()
	return metres < tolerance-0.1 && radians < 0.2
}

func TestSuite(t *testing.T) {
	wanted := regexp.MustCompile(*only)
	eachScenario(t, func(s *sim.Scenario, tallyOf func(string) *tally) {
		route := trueRoute(t, s)
		for _, c := range conditions {
			if c.sonarOnly && len(s.Robot.Rangers) == 0 || !wanted.MatchString(c.name) {
				continue
			}
			for seed := uint64(1); seed <= uint64(*seeds); seed++ {
				harder, random := *s, rand.New(rand.NewPCG(seed, uint64(s.ReferenceLength*1000)))
				for _, change := range c.hardships {
					change(&harder, random)
				}
				r := newRig(t, &harder, s.Map, seed)
				r.finish(route, s.Goal.Yaw)
				tallyOf(c.name).add(r)
				if metres, radians := r.offBy(); !arrived(r, s.Goal.Tolerance) || r.alarms > 0 {
					t.Errorf("%s, %s, seed %d: ends %.2f m and %.2f rad out (worst %.2f m, deviation %.2f m); lost for %.1f s",
						s.Name, c.name, seed, metres, radians, slices.Max(r.errors), deviation(r), float64(r.alarms)*step)
				}
			}
		}
	})
}

func deviation(r *rig) float64 {
	return math.Sqrt(r.pose.Pose.Covariance[0] + r.pose.Pose.Covariance[7])
}

// TestLongRun drives from one random place to the next, and is never told the pose again.
func TestLongRun(t *testing.T) {
	eachScenario(t, func(s *sim.Scenario, tallyOf func(string) *tally) {
		planner, m := truePlanner(t, s), s.Map
		for seed := uint64(1); seed <= uint64(*seeds); seed++ {
			r, random := newRig(t, s, m, seed), rand.New(rand.NewPCG(seed, 0))
			for r.Now() < 60**minutes {
				to := m.Centre(random.IntN(m.Width), random.IntN(m.Height))
				if route, err := planner.Plan(voronoi.Request{From: r.body.Pose(), To: to}); err == nil {
					r.finish(route.Points, 2*math.Pi*random.Float64())
					if metres, radians := r.offBy(); !arrived(r, s.Goal.Tolerance) {
						t.Errorf("%s, seed %d: %.2f m and %.2f rad out at %.0f s", s.Name, seed, metres, radians, r.Now())
					}
				}
			}
			tallyOf("long run").add(r)
		}
	})
}

// TestSearch runs the whole stack with no first pose, and holds every pose that it calls sure against the truth.
func TestSearch(t *testing.T) {
	var hunts []hunt
	eachScenario(t, func(s *sim.Scenario, _ func(string) *tally) {
		s.StartUnknown, s.StartError = true, geom.Pose{}
		for seed := uint64(1); seed <= uint64(*seeds); seed++ {
			h := hunt{}
			result, err := runner.Run(s, runner.Options{Seed: seed, Prepare: func(session *runner.Session) error {
				last := s.Start.Position()
				bus.Subscribe(session.Bus.Node("probe"), topics.AMCLPose, func(m *msgs.PoseWithCovarianceStamped) {
					truth, sure := session.Body.Pose().Position(), m.Pose.Covariance[0] < 1
					if step := truth.Dist(last); !sure && step < 1 {
						h.driven += step
					}
					last, h.found = truth, sure
					h.wrong = h.wrong || sure && m.Pose.Pose.Planar().Position().Dist(truth) > 1 && len(s.Carried) == 0
				})
				return nil
			}})
			require.NoError(t, err)
			if hunts = append(hunts, h); h.wrong || result.Outcome != runner.Reached {
				t.Errorf("%s, seed %d: %s; %+v", s.Name, seed, result.Verdict(), h)
			}
		}
	})
	summarise(t, hunts)
}
