package runner

import (
	"cmp"
	"maps"
	"slices"

	"modnav/hardware/sim"
	"modnav/internal/plot"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
)

// A beliefOverlay gathers what the robot believes during a run, to draw it over the truth at the end.
type beliefOverlay struct {
	session *Session
	scene   plot.Scene
	cells   map[uint32]msgs.SensedCell
}

func (k *beliefOverlay) listen(s *Session) error {
	k.session, k.cells = s, map[uint32]msgs.SensedCell{}
	n := s.Bus.Node("picture")
	bus.Subscribe(n, topics.SensedCells, k.onCells)
	bus.Subscribe(n, topics.Zones, func(m *msgs.Zones) { k.scene.Zones, _ = m.Zones() })
	bus.Subscribe(n, topics.Roadmap, func(m *msgs.Roadmap) { k.scene.Roadmap = k.place(k.scene.Roadmap[:0], m.Header, m.Ends...) })
	bus.Subscribe(n, topics.GoalPose, func(*msgs.PoseStamped) { k.scene.FirstRoute = nil })
	bus.Subscribe(n, topics.Route, func(m *msgs.Route) {
		k.scene.Route = k.place(k.scene.Route[:0], m.Header, m.Points...)
		if len(k.scene.FirstRoute) == 0 {
			k.scene.FirstRoute = slices.Clone(k.scene.Route)
		}
	})
	return nil
}

// place appends points as they lie in the true world. Those in the odometry frame keep their place about the robot.
func (k *beliefOverlay) place(to []geom.Vec, h msgs.Header, points ...geom.Vec) []geom.Vec {
	var frame geom.Pose
	if h.FrameID == sim.OdomFrame {
		odometry, _ := k.session.Body.Odometry()
		frame = k.session.Body.Pose().Compose(odometry.Inverse())
	}
	turn := geom.Unit(frame.Yaw)
	for _, p := range points {
		to = append(to, p.Rotate(turn).Add(frame.Position()))
	}
	return to
}

func (k *beliefOverlay) onCells(m *msgs.SensedCells) {
	if m.Whole {
		clear(k.cells)
	}
	for _, id := range m.Cleared {
		delete(k.cells, id)
	}
	for _, cell := range m.Occupied {
		cell.Point = k.place(nil, m.Header, cell.Point)[0]
		k.cells[cell.ID] = cell
	}
}

func (k *beliefOverlay) finish(r *Result) *plot.Scene {
	scene, scenario := &k.scene, k.session.Scenario
	scene.Title, scene.Map = r.Name+": "+r.Verdict(), scenario.Floor()
	scene.Start, scene.Goal, scene.Tolerance = scenario.Start.Position(), scenario.Goal.Position(), scenario.Goal.Tolerance
	scene.Robot, scene.TopSpeed = scenario.Robot.Footprint, scenario.Robot.MaxSpeed
	for _, o := range scenario.Obstacles {
		switch outline := o.Outline(r.Time); {
		case !o.Exists(r.Time):
		case o.Moves():
			scene.Movers = append(scene.Movers, plot.Mover{Outline: outline, Path: o.Path})
		case o.Slab():
			scene.Slabs = append(scene.Slabs, outline)
		case o.Drop:
			scene.Drops = append(scene.Drops, outline)
		case o.Glass:
			scene.Glass = append(scene.Glass, outline)
		default:
			scene.Obstacles = append(scene.Obstacles, outline)
		}
	}
	for cell := range maps.Values(k.cells) {
		if cell.Vague {
			scene.Vague = append(scene.Vague, cell.Point)
		} else {
			scene.Sensed = append(scene.Sensed, cell.Point)
		}
	}
	for _, s := range r.Trace {
		scene.Driven = append(scene.Driven, plot.Step{Pose: s.Pose, Speed: s.Velocity.Speed})
	}
	for i, other := range r.Others {
		last := other.Trace[len(other.Trace)-1].Pose
		shown := plot.Mover{Outline: scenario.Others[i].Robot.Footprint.Outline()}
		for j, corner := range shown.Outline {
			shown.Outline[j] = last.Apply(corner)
		}
		for _, s := range other.Trace {
			shown.Path = append(shown.Path, s.Pose.Position())
		}
		scene.Movers = append(scene.Movers, shown)
	}
	scene.Contact = r.contact
	return scene
}

// contact returns the point of the body's rim that is nearest to anything solid.
func contact(b *sim.Body) geom.Vec {
	const samples = 16
	var rim []geom.Vec
	corners := b.Robot.Footprint.Outline()
	for i, corner := range corners {
		for j := range samples {
			rim = append(rim, b.Pose().Apply(corner.Lerp(corners[(i+1)%len(corners)], float64(j)/samples)))
		}
	}
	gap := func(p geom.Vec) float64 { return b.World.Clearance(geom.Disc(0), geom.At(p, 0), b.Time(), farAway) }
	return slices.MinFunc(rim, func(p, q geom.Vec) int { return cmp.Compare(gap(p), gap(q)) })
}
