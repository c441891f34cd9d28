package rosnode

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"modnav/pkg/ros/bus/ros1"
)

// RunROS1 runs the named nodes until the context ends, or the graph asks them to.
func RunROS1(ctx context.Context, names, rosArguments []string) (err error) {
	processName, whole := "modnav", slices.Contains(names, All)
	if !whole {
		processName += "_" + strings.Join(names, "_")
	}
	if names, err = expand(names); err != nil {
		return err
	}
	ctx, evict := context.WithCancel(ctx)
	defer evict()
	transport, err := ros1.Open(processName, rosArguments, evict)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, transport.Close()) }()

	p := &process{}
	if err := p.connect(transport, names); err != nil {
		return err
	}
	for _, n := range p.nodes {
		if err := p.start(n); err != nil {
			return err
		}
	}
	known := parameterNames(p.nodes)
	for _, name := range transport.Given() {
		switch meant := slipFor(name, known); {
		case slices.Contains(known, name):
		case meant != "":
			return fmt.Errorf("there is no parameter %s; did you mean %s?", name, meant)
		case whole: // otherwise it may be meant for a node in another process
			p.nodes[0].Log().Warn("no node has a parameter " + name + ", so it is ignored")
		}
	}
	return p.run(ctx)
}
