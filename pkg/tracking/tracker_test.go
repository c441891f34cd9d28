package tracking

import (
	"math"
	"math/rand/v2"
	"testing"

	"modnav/pkg/geom"
)

type disc struct {
	centre geom.Vec
	radius float64
}

// A stage is a robot with a lidar among walls and discs.
type stage struct {
	Tracker
	scan    Scan
	period  float64
	random  *rand.Rand
	walls   [][2]geom.Vec
	posts   []disc
	walkers func(time float64) []disc
	robot   func(time float64) geom.Pose
	hitBy   []int // the walker that each beam hit, or nobody
}

func newStage(beams int, fov, rate, maxRange float64) *stage {
	s := &stage{
		scan:   Scan{Mount: geom.Vec{X: 0.05}, Ranges: make([]float64, beams), Lost: make([]bool, beams), MaxRange: maxRange},
		period: 1 / rate, random: rand.New(rand.NewPCG(1, 2)), hitBy: make([]int, beams),
		walkers: func(float64) []disc { return nil },
		robot:   func(float64) geom.Pose { return geom.Pose{} },
	}
	for i := range beams {
		s.scan.Beams = append(s.scan.Beams, geom.Unit(fov*(float64(i)/float64(beams-1)-0.5)))
	}
	return s
}

func fastLidar() *stage { return newStage(720, 4.712, 40, 30) }
func slowLidar() *stage { return newStage(360, 6.266, 5, 3.5) }

func (d disc) along(origin, beam geom.Vec) float64 {
	v := d.centre.Sub(origin).Unrotate(beam)
	if v.X < 0 || math.Abs(v.Y) > d.radius {
		return math.Inf(1)
	}
	return v.X - math.Sqrt(d.radius*d.radius-v.Y*v.Y)
}

func (s *stage) look(time float64) {
	s.scan.Time, s.scan.Base = time, s.robot(time)
	origin, heading, walkers := s.scan.Base.Apply(s.scan.Mount), geom.Unit(s.scan.Base.Yaw), s.walkers(time)
	for i, beam := range s.scan.Beams {
		beam, r := beam.Rotate(heading), math.Inf(1)
		for _, wall := range s.walls {
			a, b := wall[0].Sub(origin).Unrotate(beam), wall[1].Sub(origin).Unrotate(beam)
			if x := a.Lerp(b, a.Y/(a.Y-b.Y)).X; a.Y*b.Y < 0 && x > 0 {
				r = min(r, x)
			}
		}
		for _, post := range s.posts {
			r = min(r, post.along(origin, beam))
		}
		s.hitBy[i] = nobody
		for j, walker := range walkers {
			if along := walker.along(origin, beam); along < r {
				r, s.hitBy[i] = along, j
			}
		}
		if r > s.scan.MaxRange {
			r = math.Inf(1)
		}
		s.scan.Lost[i], s.scan.Ranges[i] = math.IsInf(r, 1) && s.scan.Ranges[i] < r, r+0.01*s.random.NormFloat64()
	}
}

func (s *stage) play(seconds float64, check func(time float64, movers []Mover, mask []bool)) {
	for time := 0.0; time < seconds; time += s.period {
		s.look(time)
		mask := s.Add(&s.scan)
		var movers []Mover
		s.Movers(time, func(m Mover) { movers = append(movers, m) })
		check(time, movers, mask)
	}
}

func straight(from, velocity geom.Vec) func(float64) []disc {
	return func(time float64) []disc { return []disc{{from.Add(velocity.Scale(time)), 0.3}} }
}

func TestFollowsAWalkerInEveryDirection(t *testing.T) {
	for name, lidar := range map[string]func() *stage{"fast": fastLidar, "slow": slowLidar} {
		for i := range 16 {
			s, velocity := lidar(), geom.Unit(float64(i)*math.Pi/4).Scale(0.4+0.5*float64(i/8))
			s.walls = [][2]geom.Vec{{{X: 6, Y: -5}, {X: 6, Y: 5}}}
			s.walkers = straight(geom.Vec{X: 2.2}.Sub(velocity.Scale(0.7)), velocity)
			s.play(1.5, func(time float64, movers []Mover, mask []bool) {
				if time < 0.7+2*s.period {
					return
				}
				truth := s.walkers(time)[0]
				if len(movers) != 1 || movers[0].Position.Dist(truth.centre) > 0.04 || movers[0].Velocity.Dist(velocity) > 0.15 ||
					math.Abs(movers[0].Radius-truth.radius) > 0.03 {
					t.Fatalf("%s lidar at %.2f s: got %.2f, want %.2f moving at %.2f", name, time, movers, truth, velocity)
				}
				for beam, masked := range mask {
					if masked != (s.hitBy[beam] != nobody) {
						t.Fatalf("%s lidar at %.2f s: beam %d is masked: %v", name, time, beam, masked)
					}
				}
			})
		}
	}
}

func TestCatchesAReversalWithinAFifthOfASecond(t *testing.T) {
	s := fastLidar()
	s.walkers = func(time float64) []disc { return []disc{{geom.Vec{X: 3, Y: 1.4 * math.Abs(time-1)}, 0.3}} }
	s.play(2, func(time float64, movers []Mover, _ []bool) {
		if time > 0.5 && len(movers) != 1 || time > 1.2 && movers[0].Velocity.Dist(geom.Vec{Y: 1.4}) > 0.2 {
			t.Fatalf("at %.2f s: got %.2f", time, movers)
		}
	})
}

func TestKeepsAWalkerWhoPassesBehindAPillar(t *testing.T) {
	s, hidden := fastLidar(), 0.0
	s.posts, s.walkers = []disc{{geom.Vec{X: 2}, 0.35}}, straight(geom.Vec{X: 4, Y: -2}, geom.Vec{Y: 1})
	s.play(4, func(time float64, movers []Mover, _ []bool) {
		if time < 0.5 {
			return
		}
		if len(movers) != 1 || movers[0].Position.Dist(s.walkers(time)[0].centre) > 0.3 {
			t.Fatalf("at %.2f s: got %.2f", time, movers)
		}
		hidden = max(hidden, movers[0].Unseen)
	})
	if hidden < 0.5 {
		t.Errorf("the walker was reported hidden for only %.2f s", hidden)
	}
}

func TestAWalkerWhoStopsBecomesStatic(t *testing.T) {
	s := fastLidar()
	s.walkers = func(time float64) []disc { return []disc{{geom.Vec{X: 3, Y: min(time, 1)}, 0.3}} }
	s.play(4, func(time float64, movers []Mover, mask []bool) {
		if time > 0.5 && time < 1.5 && len(movers) != 1 || time > 3 && (len(movers) > 0 || mask != nil) {
			t.Fatalf("at %.2f s: got %.2f", time, movers)
		}
	})
}

func TestAPairOfLegsIsOneMover(t *testing.T) {
	for _, way := range []geom.Vec{{Y: 1}, {X: -1}, {X: 1}} {
		s, body := fastLidar(), straight(geom.Vec{X: 3}.Sub(way.Scale(1.5)), way)
		s.walkers = func(time float64) []disc {
			swing := geom.Vec{X: 0.18 * math.Sin(5.5*time), Y: 0.1}.Rotate(way)
			return []disc{{body(time)[0].centre.Add(swing), 0.06}, {body(time)[0].centre.Sub(swing), 0.06}}
		}
		scans, good := 0, 0
		s.play(3, func(time float64, movers []Mover, _ []bool) {
			if time > 0.8 {
				scans++
				if len(movers) == 1 && movers[0].Position.Dist(body(time)[0].centre) < 0.3 && movers[0].Velocity.Dist(way) < 0.5 {
					good++
				}
			}
		})
		if good < scans*8/10 {
			t.Errorf("walking %v: one right mover in %d of %d scans", way, good, scans)
		}
	}
}

// clutter has touching posts, wall ends and a wall seen at a graze, passed at 2 m/s with turns of 3 rad/s.
func clutter(s *stage) *stage {
	for range 120 {
		col, row := s.random.IntN(80), 4+s.random.IntN(10)
		s.posts = append(s.posts, disc{geom.Vec{X: float64(col), Y: float64(row * (1 - 2*s.random.IntN(2)))}.Scale(0.15), 0.075})
	}
	s.walls = [][2]geom.Vec{{{X: 4, Y: 0.4}, {X: 9, Y: 0.4}}, {{X: 3, Y: -0.5}, {X: 3, Y: -1.2}}, {{X: -1, Y: 3}, {X: 14, Y: 3}}}
	s.robot = func(time float64) geom.Pose { return geom.Pose{X: 2 * time, Yaw: math.Sin(3 * time)} }
	return s
}

func TestNothingStaticIsCalledMoving(t *testing.T) {
	for _, s := range []*stage{clutter(fastLidar()), clutter(slowLidar())} {
		s.play(6, func(time float64, movers []Mover, mask []bool) {
			if len(movers) > 0 {
				t.Fatalf("at %.2f s: got %.2f", time, movers)
			}
			for beam, masked := range mask {
				if masked && s.scan.Ranges[beam] < 1.8 {
					t.Fatalf("at %.2f s: something %.2f m away is kept off the grid", time, s.scan.Ranges[beam])
				}
			}
		})
	}
}

func TestSurvivesScansThatHoldNothing(t *testing.T) {
	for _, beams := range []int{2, 3, 4, 720} {
		s := newStage(beams, 4, 40, 30)
		for i := range 40 {
			for beam := range s.scan.Ranges {
				s.scan.Ranges[beam] = []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0}[s.random.IntN(4)]
			}
			s.scan.Time = float64(i) * s.period
			if s.Add(&s.scan) != nil {
				t.Fatalf("found a mover in %d beams with no echo", beams)
			}
		}
	}
}

// record returns two seconds of scans among a dozen walkers.
func record() []Scan {
	s := fastLidar()
	s.walls = [][2]geom.Vec{{{X: -9, Y: 5}, {X: 9, Y: 5}}, {{X: -9, Y: -5}, {X: 9, Y: -5}}}
	s.walkers = func(time float64) (walkers []disc) {
		for i := range 12 {
			walkers = append(walkers, disc{geom.Unit(0.35*float64(i) - 2).Scale(3).Add(geom.Unit(time + float64(i))), 0.3})
		}
		return walkers
	}
	scans := make([]Scan, 80)
	for i := range scans {
		s.look(float64(i) * s.period)
		scans[i] = s.scan
		scans[i].Ranges = append([]float64(nil), s.scan.Ranges...)
	}
	return scans
}

func replay(tracker *Tracker, scans []Scan) {
	for i := range scans {
		tracker.Add(&scans[i])
		scans[i].Time += 2
	}
}

func TestDoesNotAllocate(t *testing.T) {
	scans, tracker := record(), &Tracker{}
	if n := testing.AllocsPerRun(2, func() { replay(tracker, scans) }); n > 0 {
		t.Errorf("%g allocations", n)
	}
}

func BenchmarkTwoSecondsAmongTwelveWalkers(b *testing.B) {
	scans, tracker := record(), &Tracker{}
	for b.Loop() {
		replay(tracker, scans)
	}
}
