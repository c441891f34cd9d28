package localization

import (
	"math"
	"slices"
	"testing"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/nodes/localizer"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/voronoi"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
)

const (
	step = 0.1 // seconds between commands
	look = 0.4 // metres ahead along the route
)

// A rig is the localizer, a body, and a record of how far apart they have been.
type rig struct {
	*inproc.Bus
	body  *sim.Body
	poses bus.Publisher[msgs.PoseWithCovarianceStamped]

	slipped    geom.Pose
	correction geom.Pose
	transforms int
	pose       msgs.PoseWithCovarianceStamped
	status     msgs.LocalizerStatus

	errors []float64 // of position, at each step
	jump   float64   // the most that one transform has moved the robot
	alarms int       // steps at which it called itself lost
}

// newRig tells the localizer the scenario's start, as exact.
func newRig(t testing.TB, s *sim.Scenario, told *grid.Map, seed uint64) *rig {
	t.Helper()
	r := &rig{Bus: inproc.New(seed, nil), body: sim.NewBody(s, seed)}
	settings := nodes.Defaults(s.Robot.Robot)
	settings.MapFrame = "map"
	if _, err := localizer.Start(r.Node("localizer"), &settings, told, nil); err != nil {
		t.Fatal(err)
	}
	sim.Start(r.Node("body"), r.body)
	n := r.Node("test")
	bus.Subscribe(n, topics.TF, r.onTF)
	bus.Subscribe(n, topics.AMCLPose, func(m *msgs.PoseWithCovarianceStamped) { r.pose = *m })
	bus.Subscribe(n, topics.LocalizerStatus, func(m *msgs.LocalizerStatus) { r.status = *m })
	r.poses = bus.Advertise(n, topics.InitialPose)
	r.tell(s.ToldStart())
	return r
}

func (r *rig) tell(pose geom.Pose) {
	m := msgs.PoseWithCovarianceStamped{Header: msgs.HeaderAt(r.Now(), "map")}
	m.Pose.Pose = msgs.PoseOf(pose)
	r.poses.Publish(&m)
}

func (r *rig) onTF(m *msgs.TFMessage) {
	if t := &m.Transforms[0]; t.Header.FrameID == "map" {
		before := r.estimate()
		r.correction = geom.Pose{X: t.Transform.Translation.X, Y: t.Transform.Translation.Y, Yaw: t.Transform.Rotation.Yaw()}
		if r.transforms++; r.transforms > 1 {
			r.jump = max(r.jump, r.estimate().Position().Dist(before.Position()))
		}
	}
}

func (r *rig) estimate() geom.Pose {
	odometry, _ := r.body.Odometry()
	return r.correction.Compose(r.slipped).Compose(odometry)
}

func (r *rig) offBy() (metres, radians float64) {
	estimate, truth := r.estimate(), r.body.Pose()
	return estimate.Position().Dist(truth.Position()), math.Abs(geom.Wrap(estimate.Yaw - truth.Yaw))
}

func (r *rig) move(v geom.Velocity) {
	r.body.Command(v)
	r.Run(step)
	metres, _ := r.offBy()
	if r.errors = append(r.errors, metres); r.status.Lost {
		r.alarms++
	}
}

func (r *rig) stand(seconds float64) {
	for range int(seconds / step) {
		r.move(geom.Velocity{})
	}
}

func (r *rig) drive(route []geom.Vec) {
	for _, point := range route {
		r.driveTo(point, look)
	}
}

func (r *rig) driveTo(point geom.Vec, within float64) {
	for ahead := r.body.Pose().Local(point); ahead.Len() > within; ahead = r.body.Pose().Local(point) {
		off := ahead.Angle()
		r.move(geom.Velocity{Speed: min(r.body.Robot.MaxSpeed, 2*ahead.Len()) * max(0, 1-off*off), TurnRate: 2 * off})
	}
}

// slip adds a motion, in the robot's frame, to what its odometry says from now on.
func (r *rig) slip(by geom.Pose) {
	odometry, _ := r.body.Odometry()
	r.slipped = odometry.Compose(by).Compose(odometry.Inverse())
	r.AddFilter(func(from string, _ topics.Channel, message any) bool {
		if m, ok := message.(*msgs.TFMessage); ok && from == "body" {
			now, _ := r.body.Odometry()
			m.Transforms[0].Transform = msgs.TransformOf(r.slipped.Compose(now))
		}
		return true
	})
}

// finish drives a route, turns to a heading and comes to rest.
func (r *rig) finish(route []geom.Vec, yaw float64) {
	r.drive(route)
	r.driveTo(route[len(route)-1], look/4)
	for math.Abs(geom.Wrap(yaw-r.body.Pose().Yaw)) > 0.05 {
		r.move(geom.Velocity{TurnRate: 2 * geom.Wrap(yaw-r.body.Pose().Yaw)})
	}
	r.stand(0.3)
}

// truePlanner knows the scenario's obstacles as well as its map.
func truePlanner(t testing.TB, s *sim.Scenario) *voronoi.Planner {
	t.Helper()
	radius := s.Robot.Footprint.HalfWidth() + 0.03
	diagram, err := voronoi.OfMap(s.Map, radius)
	if err != nil {
		t.Fatal(err)
	}
	for _, o := range s.Obstacles {
		corners := o.Outline(0)
		for i, corner := range corners {
			for share := 0.0; share < 1 && !o.Moves(); share += 0.1 {
				diagram.Add(corner.Lerp(corners[(i+1)%len(corners)], share))
			}
		}
	}
	return voronoi.NewPlanner(diagram, voronoi.CostModel{Clearance: radius + 0.35})
}

func trueRoute(t testing.TB, s *sim.Scenario) []geom.Vec {
	t.Helper()
	route, err := truePlanner(t, s).Plan(voronoi.Request{From: s.Start, To: s.Goal.Position(), Tolerance: s.Goal.Tolerance})
	if err != nil {
		t.Fatalf("%s: %v", s.Name, err)
	}
	return slices.Clone(route.Points)
}
