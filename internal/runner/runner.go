// Package runner puts the navigation stack and a simulated body on one bus in virtual time, and judges what happens
// from the truth, which the nodes never see. The same scenario and options give the same run, bit for bit.
//
// Run does a whole scenario. A Session is the same in parts, for callers that send several goals.
package runner

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"modnav/hardware/sim"
	"modnav/internal/sitefile"
	"modnav/internal/stack"
	"modnav/internal/zoning"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/fdes"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
)

const mapFrame = "map"

// Options say how a scenario is run. The zero value is the default method.
type Options struct {
	Method      nodes.Method
	Coordinator string
	Without     nodes.Part
	Weights     string   // a file from `modnav train`, or empty
	Learn       string   // the weights file to learn in, or empty
	Constants   []string // of the published methods, as NAME=VALUE
	// Unguarded switches the guard off, and lets the robot slide along what it touches while the run goes on.
	Unguarded bool
	Zones     zoning.Sources // which hold as well as those of the scenario's site file
	Seed      uint64
	Log       slog.Handler // nil discards what the nodes say
	// Prepare, if set, is called before any node starts. It may add filters and nodes to the session's bus, to record,
	// probe or inject faults, and may change its Config.
	Prepare func(*Session) error
}

// Validate reports a name that is not known, or a choice that the method would ignore.
func (o *Options) Validate() error {
	switch {
	case !slices.Contains([]nodes.Method{"", nodes.Full, nodes.MNN, nodes.FDES}, o.Method):
		return fmt.Errorf("unknown method %q: use full, mnn or fdes", o.Method)
	case !slices.Contains([]nodes.Part{"", nodes.WithoutNetwork, nodes.WithoutAvoidance, nodes.WithoutPlanner}, o.Without):
		return fmt.Errorf("unknown part %q: leave out network, avoidance or planner", o.Without)
	case o.Without != "" && o.Method != "" && o.Method != nodes.Full:
		return fmt.Errorf("only the method full can do without its %s", o.Without)
	case o.Method == nodes.MNN && o.Coordinator != "" && o.Coordinator != string(fdes.Fuzzy):
		return errors.New("the method mnn has no behaviours to coordinate: choose the method full or fdes")
	case o.Method == nodes.FDES && o.Weights != "":
		return errors.New("the method fdes has no network to give weights to: choose the method full or mnn")
	}
	return nodes.CheckCoordinator(cmp.Or(o.Method, nodes.Full), cmp.Or(o.Coordinator, string(fdes.Fuzzy)))
}

// Session is a robot and its navigator, at some moment of virtual time. It is not safe for concurrent use.
type Session struct {
	Scenario *sim.Scenario
	Bus      *inproc.Bus
	Body     *sim.Body
	Config   stack.Config
	Lessons  []string // that the robot has learned; the last goal's comes with Close

	others []*Session // of the scenario's other robots
	judge  *Judge
	poses  bus.Publisher[msgs.PoseWithCovarianceStamped]
	over   bool
}

// Run drives each of the scenario's robots to its goal.
func Run(scenario *sim.Scenario, o Options) (*Result, error) {
	s, err := start(scenario, o)
	if err != nil {
		return nil, err
	}
	if err := s.startOthers(o); err != nil {
		s.Close()
		return nil, err
	}
	result := s.driveAll()
	s.Close()
	result.Lessons = s.Lessons
	result.Rate(scenario.ReferenceLength, scenario.Robot.MaxSpeed)
	return result, nil
}

// Start returns a session at time zero, with every node running and the robot told what it may know.
func Start(scenario *sim.Scenario, o Options) (*Session, error) {
	if err := scenario.CheckAlone(); err != nil {
		return nil, err
	}
	return start(scenario, o)
}

func start(scenario *sim.Scenario, o Options) (*Session, error) {
	if err := cmp.Or(o.Validate(), scenario.CheckSensors()); err != nil {
		return nil, err
	}
	site, err := sitefile.Load(scenario.SiteFile, scenario.Map)
	if err != nil {
		return nil, err
	}
	o.Zones.Areas = slices.Concat(o.Zones.Areas, site.Zones)
	s := &Session{Scenario: scenario, Body: sim.NewBody(scenario, o.Seed), Config: configure(scenario, o)}
	s.Bus = inproc.New(o.Seed, virtualLog{cmp.Or(o.Log, slog.DiscardHandler), s})
	if err := s.Config.Papers.Set(s.Config.Method, o.Constants...); err != nil {
		return nil, err
	}
	if o.Prepare != nil {
		if err := o.Prepare(s); err != nil {
			return nil, err
		}
	}
	operator := s.Bus.Node("operator")
	s.judge = NewJudge(operator, scenario, fmt.Sprintf("its odometry_drift is %g", scenario.Robot.OdometryDrift))
	bus.Subscribe(operator, topics.Lesson, func(m *msgs.String) { s.Lessons = append(s.Lessons, m.Data) })
	if err := stack.StartAll(s.Bus.Node, &s.Config); err != nil {
		return nil, err
	}
	sim.Start(s.Bus.Node("base"), s.Body)
	s.Bus.Run(0)
	s.poses = bus.Advertise(operator, topics.InitialPose)
	if s.Config.Map != nil && !scenario.StartUnknown {
		s.Tell(scenario.ToldStart())
	}
	return s, nil
}

// Close shuts the nodes down.
func (s *Session) Close() {
	s.over = true
	s.Bus.Shutdown()
	for _, other := range s.others {
		other.Close()
	}
}

func configure(scenario *sim.Scenario, o Options) stack.Config {
	c := stack.Config{Settings: nodes.Defaults(scenario.Robot.Robot), Map: scenario.Map}
	c.GoalTolerance = scenario.Goal.Tolerance
	c.YawTolerance = scenario.Goal.TurnTolerance()
	c.Without = o.Without
	c.Weights = o.Weights
	c.Unguarded = o.Unguarded
	c.People = scenario.People
	c.Learn = o.Learn
	if o.Method != "" {
		c.Method = o.Method
	}
	if o.Coordinator != "" {
		c.Coordinator = o.Coordinator
	}
	c.SetZones(o.Zones)
	c.DepthTopics, c.CloudTopics = sim.DepthTopics(&scenario.Robot)
	c.Required = slices.Concat(c.DepthTopics, c.CloudTopics)
	c.MapFrame, c.Mapping = mapFrame, c.Map == nil
	return c
}
