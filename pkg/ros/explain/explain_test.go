package explain_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/control/behavior"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
	"modnav/pkg/ros/explain"
	"modnav/pkg/ros/tf"
)

const tick = 0.025

// A stage has a robot at the origin, 12 m from its goal, and speaks for the nodes.
type stage struct {
	*explain.Explainer
	bus       *inproc.Bus
	node      bus.Node
	decisions bus.Publisher[msgs.Decision]
	decision  msgs.Decision
	events    []explain.Kind
}

func newStage(change ...func(*stage, *explain.Subject)) *stage {
	s := &stage{bus: inproc.New(1, nil)}
	s.node = s.bus.Node("nodes")
	s.decisions = bus.Advertise(s.node, topics.Decision)
	subject := explain.Subject{
		Robot: &robot.Robot{Footprint: geom.Disc(0.2), MaxSpeed: 1, MaxTurnRate: 2}, MapFrame: "map", OdomFrame: "odom",
		OnEvent: func(e explain.Event) { s.events = append(s.events, e.Kind) },
	}
	for _, f := range change {
		f(s, &subject)
	}
	s.Explainer = explain.Watch(s.bus.Node("explainer"), subject)
	say(s, topics.Goal, msgs.Goal{ID: 1, Active: true})
	say(s, topics.Route, msgs.Route{GoalID: 1, Found: true})
	say(s, topics.MissionStatus, msgs.MissionStatus{GoalID: 1, State: msgs.MissionActive, Remaining: 12})
	return s
}

func say[M any](s *stage, topic topics.Topic[M], message M) {
	bus.Advertise(s.node, topic).Publish(&message)
	s.bus.Run(0)
}

// decide repeats a decision for a time.
func (s *stage) decide(seconds float64, d msgs.Decision) {
	if d.Limit == "" {
		d.Limit = d.LimitCode.String()
	}
	for range int(math.Round(seconds / tick)) {
		s.decision, s.decision.Header = d, msgs.HeaderAt(s.node.Now(), "odom")
		s.decisions.Publish(&s.decision)
		s.bus.Run(tick)
	}
}

var (
	person   = behavior.Thing{Name: behavior.Person, Position: geom.Vec{X: 1.25}, Radius: 0.25}
	post     = behavior.Thing{Name: behavior.Obstacle, Position: geom.Vec{Y: -0.5}}
	cruise   = msgs.Decision{Velocity: geom.Velocity{Speed: 1}}
	sidestep = msgs.Decision{
		Velocity: geom.Velocity{Speed: 0.8, TurnRate: 0.6}, Prices: []float64{2, 0.5},
		Reason:     msgs.Reason{Behaviour: "give-way", Thing: person, Aside: 0.4, Crossing: msgs.CrossesBehind},
		Behaviours: []msgs.Behaviour{{Name: "route-follow", Weight: 0.9, Chosen: 0.3}, {Name: "give-way", Weight: 0.1, Chosen: 0.2, Route: 2}},
	}
)

func limited(speed float64, limit trajectory.Limit, reason msgs.Reason) msgs.Decision {
	return msgs.Decision{Velocity: geom.Velocity{Speed: speed}, LimitCode: limit, Reason: reason}
}

func TestDecisionsInWords(t *testing.T) {
	for _, c := range []struct {
		decision    msgs.Decision
		does, would string
	}{
		{cruise, "following the route, 12 m to go", "would follow the route, 12 m to go"},
		{sidestep, "steering left to pass behind a person 0.8 m ahead", "would steer left to pass behind a person 0.8 m ahead"},
		{msgs.Decision{Velocity: geom.Velocity{TurnRate: -1}}, "turning right to face the route", "would turn right to face the route"},
		{msgs.Decision{Velocity: geom.Velocity{Speed: 0.5, TurnRate: -1}}, "following the route, 12 m to go", "would turn right towards the route"},
		{limited(0.4, trajectory.People, msgs.Reason{Thing: person}), "slowing for a person 0.8 m ahead", "would slow for a person 0.8 m ahead"},
		{limited(0.97, trajectory.Braking, msgs.Reason{Thing: post}), "following the route, 12 m to go", "would follow the route, 12 m to go"},
		{
			limited(0, trajectory.Boxed, msgs.Reason{Struck: true, Thing: post}),
			"waiting: an obstacle 0.3 m to the right leaves too little room", "would wait: an obstacle 0.3 m to the right leaves too little room",
		},
		{limited(0.3, trajectory.Restricted, msgs.Reason{}), "keeping to a speed limit of 0.3 m/s", "would keep to a speed limit of 0.3 m/s"},
		{
			limited(0.5, trajectory.Doubt, msgs.Reason{Unsure: "avoid-obstacle", Validity: 0.4}),
			"slowing: only 40% of the readings ahead are valid", "would slow: only 40% of the readings ahead are valid",
		},
		{ // of version 1
			msgs.Decision{Velocity: geom.Velocity{Speed: 0.4}, Winner: "avoid-obstacle", Limit: "keeping room to brake"},
			"slowing: keeping room to brake", "would slow: keeping room to brake",
		},
	} {
		for openLoop, want := range map[bool]string{false: c.does, true: c.would} {
			s := newStage(func(_ *stage, subject *explain.Subject) { subject.OpenLoop = openLoop })
			s.decide(1, c.decision)
			require.Equal(t, want, s.Now().Text)
			require.Equal(t, strings.Contains(want, " a person") || strings.Contains(want, " an obstacle"), s.Now().Mark != nil, want)
		}
	}
}

func TestThePricesAndTheMarkAgreeWithTheWords(t *testing.T) {
	frames := &tf.Buffer{}
	frames.Add(&msgs.TransformStamped{
		Header: msgs.Header{FrameID: "map"}, ChildFrameID: "odom",
		Transform: msgs.Transform{Translation: msgs.Vector3{X: 10}, Rotation: msgs.QuaternionOf(0)},
	}, true)
	s := newStage(func(_ *stage, subject *explain.Subject) { subject.Frames = frames })
	s.decide(1, sidestep)
	s.decide(tick, cruise)
	e := s.Now()
	require.Equal(t, explain.Yielding, e.Mood)
	require.Equal(t, &explain.Mark{Name: "a person", Frame: "map", Position: geom.Vec{X: 11.25}, Radius: 0.25}, e.Mark)
	require.Equal(t, []explain.Price{{Behaviour: "route-follow", Chosen: 0.3}, {Behaviour: "give-way", Chosen: 0.2, Route: 2, Decisive: true}}, e.Prices)
	require.Equal(t, "it would follow the route, which give-way prices at 2.00 s, against 0.20 s for this way", e.Otherwise)
}

func TestTheWordsAreSteadyAndYetPrompt(t *testing.T) {
	s := newStage()
	s.decide(1, cruise)
	for range 40 {
		s.decide(tick, sidestep)
		require.Contains(t, s.Now().Text, "following the route")
		s.decide(2*tick, cruise)
	}
	s.decide(0.3, sidestep)
	require.Contains(t, s.Now().Text, "a person")

	other := sidestep
	other.Reason.Thing.Position, other.Reason.Aside = geom.Vec{Y: 3}, -0.4
	last, changes := s.Now().Text, 0
	for i := range 200 {
		s.decide(tick, []msgs.Decision{sidestep, other}[i%2])
		if text := s.Now().Text; text != last {
			last, changes = text, changes+1
		}
	}
	require.LessOrEqual(t, changes, 7)
	s.decide(1, cruise)
	require.Contains(t, s.Now().Text, "following the route")
	require.Equal(t, []explain.Kind{explain.SetOut, explain.GaveWay}, s.events)
}

func TestWaitingEndsWithTheMarkOnTheDoor(t *testing.T) {
	s, door := newStage(), geom.Vec{X: 5, Y: 1.5}
	for waited := range 13 {
		say(s, topics.MissionStatus, msgs.MissionStatus{
			GoalID: 1, State: msgs.MissionActive, Waiting: true, Waited: float64(waited), Cause: msgs.CauseDoor, Place: door, Warning: "shut",
		})
	}
	require.Equal(t, "waiting: the door at (5.0, 1.5) has been shut for 12 s", s.Now().Text)
	say(s, topics.Goal, msgs.Goal{ID: 1})
	say(s, topics.MissionStatus, msgs.MissionStatus{GoalID: 1, State: msgs.MissionGaveUp, Reason: "shut", Cause: msgs.CauseDoor, Place: door})
	require.Equal(t, explain.Explanation{Text: "gave up: shut", Mood: explain.Fault, Mark: &explain.Mark{Name: "the door", Frame: "map", Position: door}}, s.Now())
	require.Equal(t, []explain.Kind{explain.SetOut, explain.Waited, explain.GaveUp}, s.events)
}

func TestALostRobotSaysWhereItLooks(t *testing.T) {
	s := newStage()
	say(s, topics.LocalizerStatus, msgs.LocalizerStatus{Lost: true, Searching: true})
	say(s, topics.Goal, msgs.Goal{ID: 2, Active: true, Pose: geom.Pose{X: 3}})
	require.Equal(t, "lost, and driving to (3.0, 0.0) for a better look", s.Now().Text)
	say(s, topics.LocalizerStatus, msgs.LocalizerStatus{})
	require.Equal(t, []explain.Kind{explain.SetOut, explain.Lost, explain.Found}, s.events)
}

func TestWhatTheNodesSayAsTheyShutDownIsNoEvent(t *testing.T) {
	s := newStage()
	s.bus.Shutdown()
	say(s, topics.MissionStatus, msgs.MissionStatus{GoalID: 1, State: msgs.MissionGaveUp})
	require.Equal(t, []explain.Kind{explain.SetOut}, s.events)
}

func TestMissingDataIsAFaultOnlyAfterTheStart(t *testing.T) {
	s := newStage()
	silent := msgs.DriverStatus{Header: msgs.HeaderAt(1, ""), Fault: strings.Repeat("é", 400)}
	say(s, topics.DriverStatus, silent)
	require.Equal(t, explain.Idle, s.Now().Mood)
	s.bus.Run(4)
	say(s, topics.DriverStatus, silent)
	require.Equal(t, explain.Fault, s.Now().Mood)
	require.Equal(t, "stopped: "+strings.Repeat("é", 145)+"…", s.Now().Text)
	require.Equal(t, []explain.Kind{explain.SetOut, explain.Faulted}, s.events)
}

func TestTheDriverHasItsSay(t *testing.T) {
	for want, status := range map[string]msgs.DriverStatus{
		"m to go":                                                                  {Commands: 20, Guarded: 5},
		"m to go, though sonar_0 is silent":                                        {Warning: "sonar_0 is silent"},
		"m to go, though the wheels slip":                                          {Mismatch: "the wheels slip"},
		"m to go; slowed, since it brakes badly":                                   {Mismatch: "it brakes badly", Limits: msgs.Limits{MaxSpeed: 0.5}},
		"m to go; slowed by the guard":                                             {Commands: 20, Guarded: 18},
		"m to go; slowed while sonar_0 is silent":                                  {Commands: 20, Guarded: 18, Warning: "sonar_0 is silent"},
		"m to go; slowed, since the odometry is late":                              {Late: "the odometry"},
		"held by the guard: it could not brake in time for what is near or unseen": {Blocked: true},
	} {
		s := newStage()
		s.decide(1, cruise)
		say(s, topics.DriverStatus, status)
		require.NotContains(t, s.Now().Text, "is late", "a moment's lateness would only flicker")
		s.bus.Run(0.6)
		require.True(t, strings.HasSuffix(s.Now().Text, want), "%q should end in %q", s.Now().Text, want)
	}
}

func TestAMismatchIsNamedBrieflyAndIsNotTheGuard(t *testing.T) {
	for want, rest := range map[string]string{
		"the base speeds up at only 3 m/s²":    ", though its max_acceleration is 15 (set max_acceleration: 3.01); it allows for that",
		"laser is not mounted as tf says":      ": the motion shows it turned 3° to the left (correct its transform)",
		"laser sees something at (0.30, 0.10)": " (set radius: 0.40)",
	} {
		s := newStage()
		s.decide(1, cruise)
		status := msgs.DriverStatus{Mismatch: want + rest, Limits: msgs.Limits{MaxSpeed: 0.5}}
		say(s, topics.DriverStatus, status)
		require.True(t, strings.HasSuffix(s.Now().Text, "; slowed, since "+want), s.Now().Text)
		require.Equal(t, explain.Slowed, s.Now().Mood)
		status.Commands, status.Guarded = 20, 18
		say(s, topics.DriverStatus, status)
		require.Equal(t, explain.Guarded, s.Now().Mood)
	}
}

func TestCandidatesAreKeptOnlyWhileTheyAreAskedFor(t *testing.T) {
	s := newStage()
	swerve := trajectory.Manoeuvre{Until: 9}
	offer := func(tick uint32) {
		d := msgs.Directions{Tick: tick, Active: true}
		d.Set.Start.X, d.Set.Trajectories = float64(tick), []trajectory.Trajectory{{}, {Manoeuvre: swerve}}
		d.Set.Trajectories[1].Samples[0].Y = 1
		say(s, topics.Directions, d)
	}
	decide := func(tick uint32) {
		say(s, topics.Decision, msgs.Decision{Tick: tick, Manoeuvre: swerve, Prices: []float64{math.Inf(1), 0.5}})
	}
	offer(1)
	decide(1)
	require.Empty(t, s.Candidates())
	offer(2)
	decide(2)
	offer(3)
	all := s.Candidates()
	require.True(t, all[0].Struck && !all[0].Chosen && all[1].Chosen && all[1].Price == 0.5)
	require.Equal(t, []geom.Vec{{X: 2}, {X: 2, Y: 1}}, all[1].Points[:2])
	s.bus.Run(2)
	offer(4)
	decide(4)
	require.Empty(t, s.Candidates())
}

func TestATickAllocatesNothing(t *testing.T) {
	s := newStage(func(_ *stage, subject *explain.Subject) { subject.OnEvent = nil })
	require.Zero(t, testing.AllocsPerRun(5, func() {
		s.decide(1, sidestep)
		s.decide(1, cruise)
	}))
}
