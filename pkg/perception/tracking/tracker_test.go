package tracking

import (
	"math"
	"slices"
	"testing"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

func TestFollowsAWalkerInEveryDirection(t *testing.T) {
	for name, lidar := range map[string]func() *stage{"fast": fastLidar, "slow": slowLidar} {
		for i := range 16 {
			s, velocity := lidar(), geom.Unit(float64(i)*math.Pi/4).Scale(0.4+0.5*float64(i/8))
			s.walls = [][2]geom.Vec{{{X: 6, Y: -5}, {X: 6, Y: 5}}}
			found := 0.6/velocity.Len() + 2*s.period
			s.walkers = straight(geom.Vec{X: 2}.Sub(velocity.Scale(found/2)), velocity)
			s.play(found+0.5, func(time float64, movers []Mover, mask []bool) {
				if time < found {
					return
				}
				truth := s.walkers(time)[0]
				if len(movers) != 1 || movers[0].Position.Dist(truth.centre) > 0.04 || movers[0].Velocity.Dist(velocity) > 0.15 ||
					math.Abs(movers[0].Radius-truth.radius) > 0.03 {
					t.Fatalf("%s lidar at %.2f s: got %+v, want %.2f moving at %.2f", name, time, movers, truth, velocity)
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
			t.Fatalf("at %.2f s: got %+v", time, movers)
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
			t.Fatalf("at %.2f s: got %+v", time, movers)
		}
		hidden = max(hidden, movers[0].Unseen)
	})
	if hidden < 0.5 {
		t.Errorf("the walker was reported hidden for only %.2f s", hidden)
	}
}

func TestAWalkerWhoStopsIsKeptAndGoesOnTheGrid(t *testing.T) {
	s := fastLidar()
	s.walkers = func(time float64) []disc { return []disc{{geom.Vec{X: 3, Y: min(time, 1)}, 0.3}} }
	s.play(20, func(time float64, movers []Mover, mask []bool) {
		if time > 0.7 && len(movers) != 1 || time > 2.5 && (!movers[0].Standing || mask != nil) {
			t.Fatalf("at %.2f s: got %+v", time, movers)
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
				t.Fatalf("at %.2f s: got %+v", time, movers)
			}
			for beam, masked := range mask {
				if masked && s.reading.Ranges[beam] < 1.8 {
					t.Fatalf("at %.2f s: something %.2f m away is kept off the grid", time, s.reading.Ranges[beam])
				}
			}
		})
	}
}

func TestWallsAreNotMoversToAPoorLidar(t *testing.T) {
	for name, spoil := range map[string]func(*stage){
		"coming into range": func(*stage) {},
		"faint echoes":      func(s *stage) { s.faint = 0.3 },
		"late stamps": func(s *stage) {
			s.lag, s.robot = 0.15, func(time float64) geom.Pose { return geom.Pose{X: 0.26 * time, Yaw: math.Sin(1.5 * time)} }
		},
	} {
		s := slowLidar()
		s.robot = func(time float64) geom.Pose { return geom.Pose{X: 0.26 * time} }
		s.walls = [][2]geom.Vec{{{X: 4, Y: -3}, {X: 6, Y: -0.5}}, {{X: 4.2, Y: 1}, {X: 4.2, Y: 1.7}}, {{X: 0, Y: 3.3}, {X: 9, Y: 3}}, {{X: 1, Y: -2}, {X: 2, Y: -2}}}
		s.posts = []disc{{geom.Vec{X: 6, Y: 1}, 0.3}, {geom.Vec{X: 2, Y: 1.5}, 0.2}}
		spoil(s)
		s.play(25, func(time float64, movers []Mover, _ []bool) {
			if len(movers) > 0 {
				t.Fatalf("%s, at %.2f s: got %+v", name, time, movers)
			}
		})
	}
}

func TestKeepsAWalkerWhoTurnsBackAsTheRobotPasses(t *testing.T) {
	for turn := 1.0; turn < 1.6; turn += 0.05 {
		s := fastLidar()
		s.walls = [][2]geom.Vec{{{X: -5, Y: -5}, {X: 9, Y: -5}}, {{X: 9, Y: -5}, {X: 9, Y: 5}}}
		s.robot = func(time float64) geom.Pose { return geom.Pose{X: 2 * time, Yaw: 0.3 * math.Sin(4*time)} }
		s.walkers = func(time float64) []disc { return []disc{{geom.Vec{X: 4.2, Y: 0.8*math.Abs(time-turn) - 1.5}, 0.35}} }
		s.play(2.1, func(time float64, movers []Mover, _ []bool) {
			if time > 0.8 && len(movers) != 1 {
				t.Fatalf("turning at %.2f s, at %.2f s: got %+v", turn, time, movers)
			}
		})
	}
}

func TestFollowsAWalkerAlongAWall(t *testing.T) {
	for _, s := range []*stage{fastLidar(), slowLidar()} {
		s.walls = [][2]geom.Vec{{{X: 1.2, Y: -4}, {X: 1.2, Y: 4}}}
		s.walkers = func(time float64) []disc { return []disc{{geom.Vec{X: 0.7, Y: 2.2 - 0.6*math.Abs(time-6)}, 0.3}} }
		s.play(9, func(time float64, movers []Mover, _ []bool) {
			if time > 1.5 && (len(movers) != 1 || movers[0].Position.Dist(s.walkers(time)[0].centre) > 0.15) {
				t.Fatalf("%d beams, at %.2f s: got %+v", len(s.hitBy), time, movers)
			}
		})
	}
}

func TestATrackDoesNotStickToAWall(t *testing.T) {
	s := fastLidar()
	s.walls = [][2]geom.Vec{{{X: 3, Y: -4}, {X: 3, Y: 4}}}
	s.walkers = straight(geom.Vec{X: 1.5, Y: -1}, geom.Vec{X: 1, Y: 0.7}) // and out through a door that shuts
	s.play(6, func(time float64, movers []Mover, _ []bool) {
		if time > 0.6 && time < 1 && len(movers) != 1 || time > 4.5 && len(movers) > 0 {
			t.Fatalf("at %.2f s: got %+v", time, movers)
		}
	})
}

func TestSurvivesScansThatHoldNothing(t *testing.T) {
	for _, beams := range []int{2, 3, 4, 720} {
		s := newStage(beams, 4, 40, 30)
		for i := range 40 {
			for beam := range s.reading.Ranges {
				s.reading.Ranges[beam] = float32([]float64{math.NaN(), math.Inf(1), math.Inf(-1), 0}[s.random.IntN(4)])
			}
			s.condition(float64(i) * s.period)
			if s.Add(0, &s.lidar.Scan) != nil {
				t.Fatalf("found a mover in %d beams with no echo", beams)
			}
		}
	}
}

// record returns two seconds of scans among a dozen walkers.
func record() []scan.Scan {
	s := fastLidar()
	s.walls = [][2]geom.Vec{{{X: -9, Y: 5}, {X: 9, Y: 5}}, {{X: -9, Y: -5}, {X: 9, Y: -5}}}
	s.walkers = func(time float64) (walkers []disc) {
		for i := range 12 {
			walkers = append(walkers, disc{geom.Unit(0.35*float64(i) - 2).Scale(3).Add(geom.Unit(time + float64(i))), 0.3})
		}
		return walkers
	}
	scans := make([]scan.Scan, 80)
	for i := range scans {
		s.look(float64(i) * s.period)
		scans[i] = s.lidar.Scan
		scans[i].Rays = slices.Clone(s.lidar.Rays)
	}
	return scans
}

func replay(tracker *Tracker, scans []scan.Scan) {
	for i := range scans {
		tracker.Add(0, &scans[i])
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

func TestWherePeopleAreAboutAPairOfLegsNeedNotMove(t *testing.T) {
	for _, distance := range []float64{0.8, 1.4, 2.5, 4} {
		for _, facing := range []float64{0, 0.4, 0.8} {
			for _, crowded := range []bool{true, false} {
				s, centre := fastLidar(), geom.Vec{X: distance}
				s.Crowded, s.walls = crowded, [][2]geom.Vec{{{Y: 0.5}, {X: 6, Y: 0.5}}, {{Y: -0.5}, {X: 6, Y: -0.5}}, {{X: 6, Y: -1}, {X: 6, Y: 1}}}
				side := geom.Vec{Y: 0.09}.Rotate(geom.Unit(facing))
				s.posts = []disc{{centre.Add(side), 0.06}, {centre.Sub(side), 0.06}}
				s.play(5, func(time float64, movers []Mover, _ []bool) {
					found := len(movers) == 1 && movers[0].Standing && movers[0].Legs && movers[0].Position.Dist(centre) < 0.08
					if time > 1.5 && found != crowded {
						t.Fatalf("%g m off, facing %g, at %.2f s: got %+v", distance, facing, time, movers)
					}
				})
			}
		}
	}
}
