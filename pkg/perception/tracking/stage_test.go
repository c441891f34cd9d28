package tracking

import (
	"math"
	"math/rand/v2"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

type path func(time float64) geom.Pose

func (p path) PoseAt(time float64) geom.Pose { return p(time) }

const nobody = -1

type disc struct {
	centre geom.Vec
	radius float64
}

// A stage is a robot with a lidar among walls and discs.
type stage struct {
	Tracker
	reading scan.Reading
	lidar   *scan.Conditioner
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
		lidar:  scan.NewConditioner(geom.Disc(0.1)),
		period: 1 / rate, random: rand.New(rand.NewPCG(1, 2)), hitBy: make([]int, beams),
		walkers: func(float64) []disc { return nil },
		robot:   func(float64) geom.Pose { return geom.Pose{} },
	}
	s.reading.Geometry = scan.Geometry{Mount: geom.Vec{X: 0.05}, Bearing: -fov / 2, Step: fov / float64(beams-1), MaxRange: maxRange}
	s.reading.Ranges = make([]float32, beams)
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
	base := s.robot(time - s.lag)
	origin, heading, walkers := base.Apply(s.reading.Mount), geom.Unit(base.Yaw), s.walkers(time)
	for i := range s.reading.Ranges {
		beam, r := geom.Unit(s.reading.Bearing+s.reading.Step*float64(i)).Rotate(heading), math.Inf(1)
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
		if r > s.reading.MaxRange || s.random.Float64() < s.faint {
			r = math.Inf(1)
		}
		s.reading.Ranges[i] = float32(r + 0.01*s.random.NormFloat64())
	}
	s.condition(time)
}

func (s *stage) condition(time float64) {
	s.reading.Time = time
	s.lidar.Add(&s.reading, path(s.robot))
}

func (s *stage) play(seconds float64, check func(time float64, movers []Mover, mask []bool)) {
	for time := 0.0; time < seconds; time += s.period {
		s.look(time)
		mask := s.Add(0, &s.lidar.Scan)
		var movers []Mover
		s.Movers(time, func(m Mover) { movers = append(movers, m) })
		check(time, movers, mask)
	}
}

func straight(from, velocity geom.Vec) func(float64) []disc {
	return func(time float64) []disc { return []disc{{from.Add(velocity.Scale(time)), 0.3}} }
}
