package calibration

import (
	"fmt"
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

const (
	sectors = 360
	// An echo is the robot's own if it keeps within this of one range, in this share of the looks at it that had an echo.
	steadyRange, steadyShare = 0.05, 0.8
	// A look is taken after this much motion, and only a few at each heading, or the wall of a long corridor would do as well.
	lookStride, headings, looksPerHeading = 0.15, 24, 3
	fewestLooks, leastDrive               = 24, 1.5
)

// Silhouette finds the echoes that move with the robot: its own posts, cables and load.
type Silhouette struct {
	Frame string
	Body  geom.Footprint

	sectors [sectors]sector
	mount   geom.Vec
	from    geom.Pose
	looks   int
	looksAt [headings]int
	driven  float64
}

// A sector follows the commonest range of one degree of bearing, by Boyer and Moore's majority vote.
type sector struct {
	candidate    float64
	lead         int
	hits, echoes int // since the candidate was chosen, and in all
}

func (s *sector) vote(distance float64) {
	s.echoes++
	switch {
	case math.Abs(distance-s.candidate) < steadyRange:
		s.lead, s.hits = s.lead+1, s.hits+1
		s.candidate += (distance - s.candidate) / float64(s.hits)
	case s.lead == 0:
		s.candidate, s.lead, s.hits = distance, 1, 1
	default:
		s.lead--
	}
}

// Add takes in a lidar's reading as its driver sent it, with the robot's pose by the odometry. It reports whether that has
// shown more.
func (s *Silhouette) Add(r *scan.Reading, base geom.Pose) (news bool) {
	step := s.from.Inverse().Compose(base)
	if s.looks > 0 && stride(step) < lookStride {
		return false
	}
	shown := s.Shown()
	s.from = base
	if s.looks > 0 && stride(step) < longestStride {
		s.driven += step.Position().Len()
	}
	if taken := &s.looksAt[partOfCircle(base.Yaw, headings)]; *taken < looksPerHeading {
		*taken++
		s.look(r)
		return s.Shown()
	}
	return s.Shown() != shown
}

// partOfCircle returns which of so many equal parts an angle lies in.
func partOfCircle(angle float64, parts int) int {
	return (int(math.Floor(angle*float64(parts)/(2*math.Pi)))%parts + parts) % parts
}

func (s *Silhouette) look(r *scan.Reading) {
	s.mount, s.looks = r.Mount, s.looks+1
	var nearest [sectors]float64
	for i, raw := range r.Ranges {
		if distance := float64(raw); distance > 0 && distance >= r.MinRange && distance < r.MaxRange {
			at := &nearest[partOfCircle(r.Bearing+r.Step*float64(i), sectors)]
			if *at == 0 || distance < *at {
				*at = distance
			}
		}
	}
	for i, distance := range nearest {
		if distance > 0 {
			s.sectors[i].vote(distance)
		}
	}
}

// Shown reports whether the robot has moved enough to tell its own parts from the room.
func (s *Silhouette) Shown() bool {
	return s.looks >= fewestLooks && s.driven > leastDrive
}

// Part is something that a lidar sees of its robot, as a disc in the robot's frame.
type Part struct {
	Centre geom.Vec
	Radius float64
	// Outside is how far its face reaches beyond the body, and is negative within it.
	Outside float64
}

func (s *Silhouette) own(i int) (at geom.Vec, is bool) {
	const farthest = 1.0 // beyond the body
	c := &s.sectors[i%sectors]
	if 2*c.echoes < s.looks || float64(c.hits) < steadyShare*float64(c.echoes) {
		return at, false
	}
	at = s.mount.Add(geom.Unit((float64(i) + 0.5) * 2 * math.Pi / sectors).Scale(c.candidate))
	return at, s.Body.Distance(at) < farthest
}

// Parts appends each run of the robot's own echoes.
func (s *Silhouette) Parts(list []Part) []Part {
	if !s.Shown() {
		return list
	}
	start := 0 // at a gap, so that no part is cut in two
	for _, is := s.own(start); is && start < sectors; _, is = s.own(start) {
		start++
	}
	for i := start; i < start+sectors; i++ {
		first, is := s.own(i)
		if !is {
			continue
		}
		last, outside := first, s.Body.Distance(first)
		for next, is := s.own(i + 1); is && i+1 < start+sectors && next.Dist(last) < steadyRange; next, is = s.own(i + 1) {
			i++
			last = next
			outside = max(outside, s.Body.Distance(next))
		}
		face := first.Lerp(last, 0.5)
		radius := max(first.Dist(last), face.Dist(s.mount)*2*math.Pi/sectors) / 2
		list = append(list, Part{Centre: face, Radius: radius, Outside: outside})
	}
	return list
}

// Findings appends the part that reaches furthest beyond the body, which the robot takes for an obstacle.
func (s *Silhouette) Findings(list []Finding) []Finding {
	const notable = 0.015
	var few [16]Part
	worst := Part{Outside: notable}
	for _, part := range s.Parts(few[:0]) {
		if part.Outside > worst.Outside {
			worst = part
		}
	}
	if worst.Radius == 0 {
		return list
	}
	f := Finding{
		Key: "footprint", Sensor: s.Frame, Remedy: "widen the footprint to hold it, or take it out of the lidar's view",
		Text: fmt.Sprintf("%s sees something at (%.2f, %.2f) that moves with the robot, %.2f m outside its body",
			s.Frame, worst.Centre.X, worst.Centre.Y, worst.Outside),
	}
	if s.Body.Corners() == nil {
		f.Key, f.Remedy = "radius", "take it out of the lidar's view"
		f.Lines = []string{fmt.Sprintf("radius: %.2f", s.Body.Reach()+worst.Outside+steadyRange/2)}
	}
	return append(list, f)
}
