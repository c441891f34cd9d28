package calibration

import (
	"math"

	"modnav/pkg/perception/scan"
)

// Ranger tells whether a sonar or an infrared sensor faces the way that it is said to. Its cone hides any finer error.
// While it moves along its axis, its range to whatever stands still must shrink as fast.
type Ranger struct {
	Frame string

	last          scan.Ray
	with, against int
}

// Add takes in a reading, and reports whether that has changed the verdict.
func (r *Ranger) Add(s *scan.Scan) (changed bool) {
	const shortest, longest, aligned, slack, memory = 0.08, 0.6, 0.85, 0.3, 200
	ray := s.Rays[0]
	step := ray.Origin.Sub(r.last.Origin)
	if ray.Evidence != scan.Echo || r.last.Evidence == scan.Echo && step.Len() < shortest {
		return false
	}
	last, reversed := r.last, r.Reversed()
	r.last = ray
	along := step.Dot(ray.Direction)
	straight := math.Abs(last.Direction.Cross(ray.Direction))*ray.Range < step.Len()/2 && last.Direction.Dot(ray.Direction) > 0
	if last.Evidence != scan.Echo || !straight || step.Len() > longest || math.Abs(along) < aligned*step.Len() {
		return false
	}
	switch closing := (last.Range - ray.Range) / along; {
	case math.Abs(closing-1) < slack:
		r.with++
	case math.Abs(closing+1) < slack:
		r.against++
	}
	if r.with+r.against > memory {
		r.with, r.against = r.with/2, r.against/2
	}
	return r.Reversed() != reversed
}

const fewestVotes, rangerMajority = 12, 6

// Confirmed reports whether the motion has borne the mounting out.
func (r *Ranger) Confirmed() bool { return r.with >= fewestVotes && r.with > r.against }

// Reversed reports whether the sensor faces the opposite way.
func (r *Ranger) Reversed() bool { return r.against >= fewestVotes+rangerMajority*r.with }

// Findings appends that, if so.
func (r *Ranger) Findings(list []Finding) []Finding {
	if !r.Reversed() {
		return list
	}
	return append(list, Finding{
		Key: "tf", Sensor: r.Frame, Unsafe: true, Remedy: "correct its transform, or the order of the sensors",
		Text: r.Frame + " is not mounted as tf says: its range grows as the robot drives the way that it should face",
	})
}
