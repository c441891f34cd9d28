package explaining

import (
	"flag"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/internal/scenarios"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/control/behavior"
	"modnav/pkg/geom"
	"modnav/pkg/perception/tracking"
	"modnav/pkg/ros/explain"
	"modnav/test/rig"
)

var (
	runs = flag.Int("runs", 0, "of each suite, for the figures in the docs")
	seed = flag.Uint64("seed", 1, "of their worlds")
)

// watched starts a rig whose robot is explained.
func watched(t rig.T, s *sim.Scenario, prepare ...func(*rig.Rig)) (r *rig.Rig, x *explain.Explainer, events *[]explain.Event) {
	events = &[]explain.Event{}
	r = rig.Start(t, s, append(prepare, func(r *rig.Rig) {
		c := &r.Config
		x = explain.Watch(r.Bus.Node("explainer"), explain.Subject{
			Robot: &c.Robot, MapFrame: c.MapFrame, OdomFrame: c.OdomFrame, OnEvent: func(e explain.Event) { *events = append(*events, e) },
		})
	})...)
	return r, x, events
}

// A rate counts how often something held.
type rate struct{ held, all int }

func (r *rate) add(held bool) {
	if r.all++; held {
		r.held++
	}
}

func (r rate) share() float64 { return float64(r.held) / float64(r.all) }

func (r rate) String() string { return fmt.Sprintf("%.1f%% of %d", 100*r.share(), r.all) }

type tally struct {
	marked, placed map[bool]*rate // by whether the thing moves

	decision, sentence, bystander rate // how often taking it away changes the choice

	seconds    float64
	rewordings int
	shared     rate // of the decisions that name a thing, those that say "among others"
}

// A probe takes what is at a place out of one tick's picture.
type probe struct {
	tick  uint32
	name  string
	place geom.Vec
	count *rate
}

var (
	numbers  = regexp.MustCompile(`[0-9.]+`)
	where    = regexp.MustCompile(`(?:(\d+\.\d) m|close) (ahead on the left|ahead on the right|behind on the left|behind on the right|to the left|to the right|ahead|behind)`)
	bearings = map[string]float64{
		"ahead": 0, "ahead on the left": 45, "to the left": 90, "behind on the left": 135,
		"behind": 180, "behind on the right": -135, "to the right": -90, "ahead on the right": -45,
	}
)

func moves(name string) bool { return name == behavior.Person || name == behavior.Moving }

// drive reads the sentence ten times a second, for up to half a minute. It returns every decision, and probes to try.
func (y *tally) drive(t *testing.T, s *sim.Scenario) (map[uint32]msgs.Decision, []probe) {
	r, x, _ := watched(t, s)
	decisions, probes := map[uint32]msgs.Decision{}, []probe(nil)
	var last msgs.Decision
	var movers []tracking.Mover
	rig.Watch(r, topics.Surroundings, func(m *msgs.Surroundings) { movers = append(movers[:0], m.Movers...) })
	rig.Watch(r, topics.Decision, func(d *msgs.Decision) {
		if d.Reason.Thing.Name != "" {
			y.shared.add(d.Reason.AmongOthers)
		}
		last, decisions[d.Tick] = *d, *d
	})
	r.Send(s.Goal)
	words := ""
	for r.Time() < 30 && !r.Ended() && r.Body.Clearance(0.2) > 0.02 {
		r.Bus.Run(0.1) // being walked into is not this test's concern
		r.Body.AdvanceTo(r.Time())
		e := x.Now()
		if now := numbers.ReplaceAllString(e.Text, ""); now != words {
			words, y.rewordings = now, y.rewordings+1
		}
		if thing := last.Reason.Thing; thing.Name != "" && !last.Reason.AmongOthers {
			probes = append(probes, probe{last.Tick, thing.Name, thing.Position, &y.decision})
			if i := slices.IndexFunc(movers, func(m tracking.Mover) bool { return m.Position != thing.Position }); i >= 0 && moves(thing.Name) {
				probes = append(probes, probe{last.Tick, thing.Name, movers[i].Position, &y.bystander})
			}
		}
		if e.Mark != nil && e.Mark.Frame == r.Config.OdomFrame {
			y.judge(t, r, &e)
			if !strings.Contains(e.Text, "among others") {
				probes = append(probes, probe{last.Tick, e.Mark.Name, e.Mark.Position, &y.sentence})
			}
		}
	}
	y.seconds += r.Time()
	return decisions, probes
}

// judge holds the mark, and the distance and the side in the words, against the true world.
func (y *tally) judge(t *testing.T, r *rig.Rig, e *explain.Explanation) {
	const markError, gapError, sideError = 0.3, 0.5, math.Pi / 4
	said := where.FindStringSubmatch(e.Text)
	require.NotNil(t, said, e.Text)
	require.Contains(t, e.Text, e.Mark.Name)
	gap, _ := strconv.ParseFloat(said[1], 64) // "close" is 0
	pose, now := r.Body.Pose(), r.Time()
	odometry, _ := r.Body.Odometry()
	mark := pose.Apply(odometry.Local(e.Mark.Position))
	fits := func(place geom.Vec, radius float64) bool {
		local := pose.Local(place)
		return math.Abs(max(0, r.Config.Robot.Footprint.Distance(local)-radius)-gap) < gapError &&
			math.Abs(geom.Wrap(local.Angle()-bearings[said[2]]*math.Pi/180)) < sideError
	}
	switch {
	case moves(e.Mark.Name):
		i := slices.IndexFunc(r.Scenario.Obstacles, func(o sim.Obstacle) bool {
			return o.Moves() && o.Exists(now) && o.Position(now).Dist(mark) < markError+o.Shape.Reach()/2
		})
		y.marked[true].add(i >= 0)
		y.placed[true].add(i >= 0 && fits(r.Scenario.Obstacles[i].Position(now), r.Scenario.Obstacles[i].Shape.Reach()))
	case e.Mark.Name == behavior.Obstacle:
		solid := r.Body.World.Clearance(geom.Disc(0.01), geom.At(mark, 0), now, 1) < markError
		y.marked[false].add(solid)
		y.placed[false].add(solid && fits(mark, e.Mark.Radius))
	}
}

// try drives again up to the probe's tick, which is the same run, and reports whether the choice is then another.
func (p probe) try(t *testing.T, s *sim.Scenario, was msgs.Decision) (changed bool) {
	const extent = 0.4
	near := func(point geom.Vec) bool { return point.Dist(p.place) < extent }
	r, _, _ := watched(t, s)
	rig.Tamper(r, topics.Surroundings, func(m *msgs.Surroundings) bool {
		switch {
		case m.Tick != p.tick:
		case p.name == behavior.Unseen:
			m.Unseen = slices.DeleteFunc(m.Unseen, near)
		case p.name == behavior.BlindCorner:
			m.Corners = slices.DeleteFunc(m.Corners, near)
		default:
			m.Points, m.Newcomers = slices.DeleteFunc(m.Points, near), slices.DeleteFunc(m.Newcomers, near)
			m.Movers = slices.DeleteFunc(m.Movers, func(m tracking.Mover) bool { return near(m.Position) })
		}
		return true
	})
	var is msgs.Decision
	rig.Watch(r, topics.Decision, func(d *msgs.Decision) {
		if d.Tick <= p.tick {
			is = *d
		}
	})
	r.Send(s.Goal)
	for is.Tick < p.tick {
		r.Bus.Run(0.1)
		r.Body.AdvanceTo(r.Time())
	}
	require.Equal(t, was.Pose, is.Pose, "the run should repeat")
	return is.Manoeuvre != was.Manoeuvre || is.Velocity.Linear().Dist(was.Velocity.Linear()) > 0.01
}

// measure tries a number of each kind of probe in each scenario, evenly spread.
func measure(t *testing.T, names []string, tries int) *tally {
	y := &tally{marked: map[bool]*rate{false: {}, true: {}}, placed: map[bool]*rate{false: {}, true: {}}}
	for _, name := range names {
		s, err := scenarios.Finder{Seed: *seed}.Scenario(name)
		require.NoError(t, err)
		decisions, probes := y.drive(t, s)
		for _, count := range []*rate{&y.decision, &y.sentence, &y.bystander} {
			own := slices.DeleteFunc(slices.Clone(probes), func(p probe) bool { return p.count != count })
			for i, n := 0, min(tries, len(own)); i < n; i++ {
				p := own[(2*i+1)*len(own)/(2*n)]
				count.add(p.try(t, s, decisions[p.tick]))
			}
		}
	}
	t.Log(strings.Join([]string{
		fmt.Sprintf("%d runs, %.0f s", len(names), y.seconds),
		fmt.Sprintf("a real mover is at the mark: %v; and at the distance and side said: %v", y.marked[true], y.placed[true]),
		fmt.Sprintf("a real obstacle is at the mark: %v; and at the distance and side said: %v", y.marked[false], y.placed[false]),
		fmt.Sprintf("the choice changes without the decision's thing: %v; the sentence's: %v; another mover: %v", y.decision, y.sentence, y.bystander),
		fmt.Sprintf("among others: %v; the words change every %.1f s", y.shared, y.seconds/float64(y.rewordings)),
	}, "\n"))
	return y
}

func TestWhatIsNamedIsThereAndChangedTheChoice(t *testing.T) {
	y := measure(t, []string{"walkers", "people/000", "people/001", "thicket/000", "traps/000", "traps/001", "bodies/000", "bodies/001"}, 2)
	require.Greater(t, y.marked[true].all, 50)
	require.Greater(t, y.marked[true].share(), 0.85)
	require.Greater(t, y.placed[true].share(), 0.7)
	require.Greater(t, y.marked[false].all, 5)
	require.Greater(t, y.marked[false].share(), 0.5)
	require.GreaterOrEqual(t, y.decision.share(), 0.75)
	require.Less(t, float64(y.rewordings)/y.seconds, 2.0)
}

func TestMeasureTheSentence(t *testing.T) {
	if *runs == 0 {
		t.Skip("give -runs to measure")
	}
	var names []string
	for _, suite := range []string{"people", "crowd", "thicket", "offices", "rough"} {
		for i := range *runs {
			names = append(names, fmt.Sprintf("%s/%03d", suite, i))
		}
	}
	measure(t, names, 4)
}
