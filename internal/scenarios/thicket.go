package scenarios

import (
	"math"

	"modnav/hardware/sim"
	"modnav/pkg/geom"
)

const (
	postSpacing  = 0.15
	thicketPosts = 30 // along each side
)

type thicket [thicketPosts][thicketPosts]bool

// drawThicket fills the middle of a walled lane with clumps of posts, grown by a cellular automaton.
// Every way through has a narrow place.
func drawThicket(s *sim.Scenario, d worldRand) bool {
	const side = thicketPosts * postSpacing
	var posts thicket
	fill := d.between(0.2, 0.36)
	for i := range posts {
		for j := range posts[i] {
			posts[i][j] = d.Float64() < fill
		}
	}
	for range 2 + d.IntN(3) {
		posts = posts.clumped()
	}
	for i := range posts {
		for j, stands := range posts[i] {
			if stands {
				centre := at(tidy((float64(i)+0.5)*postSpacing-side/2), tidy((float64(j)+0.5)*postSpacing-side/2))
				s.Obstacles = append(s.Obstacles, sim.Circle(centre, postSpacing/2))
			}
		}
	}
	s.Obstacles = append(s.Obstacles, room(14, side)...)
	s.Start = geom.Pose{X: -4.5, Y: d.within(1), Yaw: d.within(math.Pi / 4)}
	s.Goal = sim.Goal{Pose: geom.Pose{X: 5.5, Y: d.within(1)}, Tolerance: 1}
	s.TimeLimit = 100
	turn(s, 0)
	return !passable(s, 0.2) && measure(s, 0.04)
}

// clumped clears lonely posts and fills crowded gaps.
func (t *thicket) clumped() thicket {
	next := *t
	for i := range t {
		for j := range t[i] {
			neighbours := 0
			for u := max(0, i-1); u <= min(thicketPosts-1, i+1); u++ {
				for v := max(0, j-1); v <= min(thicketPosts-1, j+1); v++ {
					if t[u][v] && (u != i || v != j) {
						neighbours++
					}
				}
			}
			next[i][j] = neighbours >= 5 || neighbours >= 2 && t[i][j]
		}
	}
	return next
}
