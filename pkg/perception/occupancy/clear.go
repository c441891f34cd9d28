package occupancy

import "modnav/pkg/geom"

// besideBody is the gap within which a mark may be too near to be seen again.
const besideBody = 0.15

// Clear forgets what lidars and rangers have marked in a part of the floor, but for what is right beside the body.
// What a cloud has shown stays, since it may be a drop, or too low to be seen again from here.
func (g *Grid) Clear(within func(geom.Vec) bool) {
	pose := geom.At(g.position, g.yaw)
	for _, t := range &g.tiles {
		if t != nil {
			g.sift(t, func(m *mark) bool {
				return !within(m.point) || m.relief != 0 || g.body.Distance(pose.Local(m.point)) < besideBody
			})
		}
	}
}
