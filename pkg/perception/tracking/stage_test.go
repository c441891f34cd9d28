package tracking

import (
	"math"
	"math/rand/v2"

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
	lag     float64 // by which scans are stamped late
	faint   float64 // the share of echoes that are lost
	hitBy   []int   // the walker that each beam hit, or nobody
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
	base := s.robot(time - s.lag)
	origin, heading, walkers := base.Apply(s.scan.Mount), geom.Unit(base.Yaw), s.walkers(time)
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
		if r > s.scan.MaxRange || s.random.Float64() < s.faint {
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
