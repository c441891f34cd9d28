// Package rosnode runs nodes in real time on ROS, and sets them up from their parameters.
package rosnode

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"modnav/hardware/sim"
	"modnav/internal/outfile"
	"modnav/internal/paramfile"
	"modnav/internal/stack"
	"modnav/pkg/ros/bus/live"
	"modnav/pkg/ros/bus/ros2"
)

const (
	// All stands for every navigation node.
	All = "all"
	// Simulator is the built-in simulator as a base.
	Simulator = "sim"
	// Recorder writes the run to a file.
	Recorder = "recorder"
)

// Names lists the nodes that can be run.
func Names() []string { return append(slices.Clone(stack.Names), View, Recorder, Simulator, Gazebo) }

// A process is some nodes on one transport.
type process struct {
	bus   *live.Bus
	nodes []*live.Node
	// inherited holds what a Nav2 parameter file says, under our names.
	inherited nav2Settings
	// scenarios holds the files that have been read, by their path and robot, until all nodes have started.
	scenarios map[[2]string]*sim.Scenario
	outputs   outfile.Claims
}

// RunROS2 runs the named nodes until the context ends.
func RunROS2(ctx context.Context, names, rosArguments []string) (err error) {
	if names, err = expand(names); err != nil {
		return err
	}
	overrides, rosArguments, err := paramfile.Read(rosArguments)
	if err != nil {
		return err
	}
	transport, err := ros2.Open(rosArguments, overrides)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, transport.Close()) }()

	p := &process{}
	if err := p.startROS2(transport, names, overrides); err != nil {
		return err
	}
	return p.run(ctx)
}

func (p *process) startROS2(transport ros2.Transport, names []string, overrides ros2.Overrides) (err error) {
	if err := p.connect(transport, names); err != nil {
		return locate(err, overrides, transport.Nodes()...)
	}
	fullNames := transport.Nodes()
	if p.inherited, err = inherit(overrides, fullNames[0]); err != nil {
		return err
	}
	for i, n := range p.nodes {
		if err := p.start(n); err != nil {
			return locate(err, overrides, fullNames[i])
		}
		if err := checkSpelling(overrides, n, fullNames[i]); err != nil {
			return err
		}
		ros2.ServeParameters(n, fullNames[i])
	}
	return nil
}

// locate adds the file and the line to a complaint about a value that one of the nodes was given.
func locate(err error, overrides ros2.Overrides, fullNames ...string) error {
	if refused, ok := errors.AsType[*live.ParameterError](err); ok {
		for _, node := range fullNames {
			if o, given := overrides.Find(node, refused.Name); given {
				return o.Blame(err)
			}
		}
	}
	return err
}

func (p *process) run(ctx context.Context) error {
	p.scenarios = nil
	// The tick, planning, localising and the watchdog need no more threads, and each has memory of its own.
	runtime.GOMAXPROCS(min(runtime.GOMAXPROCS(0), 4))
	debug.FreeOSMemory() // reading a map takes several times what keeping it does
	return p.bus.Run(ctx)
}

func expand(names []string) ([]string, error) {
	var expanded []string
	for _, name := range names {
		members := []string{name}
		if name == All {
			members = stack.Names
		} else if !slices.Contains(Names(), name) {
			return nil, fmt.Errorf("there is no node %q; name %s, or any of %s", name, All, strings.Join(Names(), ", "))
		}
		for _, member := range members {
			if !slices.Contains(expanded, member) {
				expanded = append(expanded, member)
			}
		}
	}
	return expanded, nil
}

func (p *process) connect(transport live.Transport, names []string) error {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(25) // a large map is copied several times, and driving allocates so little that this costs next to nothing
	}
	p.bus, p.scenarios = live.New(transport), map[[2]string]*sim.Scenario{}
	for _, name := range names {
		n, err := p.bus.Node(name)
		if err != nil {
			return err
		}
		deferMessages(n)
		p.nodes = append(p.nodes, n)
	}
	return nil
}

func (p *process) start(n *live.Node) error {
	b := &binder{node: n, inherited: p.inherited, scenarios: p.scenarios, outputs: &p.outputs}
	if n.Name() == Simulator {
		return b.startSimulator()
	}
	if n.Name() == Gazebo {
		return b.startGazebo()
	}
	c := b.settings()
	if b.err == nil {
		b.err = b.startNode(c)
	}
	b.scenario, b.scenarios = nil, nil // the node's parameters keep the binder alive
	return b.err
}
