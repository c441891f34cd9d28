package replay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"modnav/internal/record"
	"modnav/internal/version"
	"modnav/pkg/ros/bag"
	"modnav/pkg/ros/bus"
)

// Check is how the nodes' messages compare with a recording's.
type Check struct {
	// Differences counts the messages that fail the check. For a live recording, those are the ones beyond the
	// tolerance in each node that has more of them than it may.
	Differences int          `json:"differences"`
	Compared    int          `json:"compared"`
	Exact       bool         `json:"exact"`
	Nodes       []*NodeCheck `json:"nodes"` // those that fail come first, in the order in which they began to
	MadeBy      string       `json:"made_by"`
	// OtherVersion says that differences are to be expected, and need not be a fault.
	OtherVersion bool `json:"other_version"`

	clock bus.Node
}

// NodeCheck is one node's part in a Check.
type NodeCheck struct {
	Node      string   `json:"node"`
	Compared  int      `json:"compared"`
	Differing int      `json:"differing"`
	Failed    bool     `json:"failed"`
	First     *Finding `json:"first,omitempty"`
	Largest   *Finding `json:"largest,omitempty"`
}

// Finding is one message that differs.
type Finding struct {
	Time float64 `json:"time"` // from the start of the recording
	What string  `json:"what"`
	By   float64 `json:"by"` // 0 if it is not a matter of degree
}

func newVerdict(s *record.Setup, clock bus.Node) *Check {
	madeBy := bag.Printable(fmt.Sprintf("%.100s", s.MadeBy))
	return &Check{Exact: !s.Live, MadeBy: madeBy, OtherVersion: s.MadeBy != version.Name(), clock: clock}
}

func (c *Check) judge(node, topic string, found *difference) {
	c.judgeAt(c.clock.Steady(), node, topic, found)
}

func (c *Check) judgeAt(time float64, node, topic string, found *difference) {
	i := slices.IndexFunc(c.Nodes, func(n *NodeCheck) bool { return n.Node == node })
	if i < 0 {
		i, c.Nodes = len(c.Nodes), append(c.Nodes, &NodeCheck{Node: node})
	}
	n := c.Nodes[i]
	n.Compared++
	if found == nil {
		return
	}
	finding := &Finding{Time: time, What: bag.Printable(topic + " " + found.what), By: found.by}
	n.Differing++
	if n.First == nil {
		n.First = finding
	}
	if n.Largest == nil || finding.By > n.Largest.By {
		n.Largest = finding
	}
}

func (c *Check) conclude() {
	// A short recording may have a few unlucky messages and little else.
	const liveAllowance = 3
	for _, n := range c.Nodes {
		allowed := 0.0
		if !c.Exact {
			allowed = max(liveAllowance, liveShare*float64(n.Compared))
		}
		c.Compared += n.Compared
		if float64(n.Differing) > allowed {
			n.Failed, c.Differences = true, c.Differences+n.Differing
		}
	}
	slices.SortStableFunc(c.Nodes, func(a, b *NodeCheck) int {
		switch {
		case a.Failed && b.Failed:
			return cmp.Compare(a.First.Time, b.First.Time)
		case a.Failed == b.Failed:
			return 0
		case a.Failed:
			return -1
		default:
			return 1
		}
	})
}

// vacuous refuses to pass a recording on which the coordinator could not have failed.
func (c *Check) vacuous() error {
	if c == nil || c.Differences > 0 || slices.ContainsFunc(c.Nodes, func(n *NodeCheck) bool { return n.Node == "coordinator" }) {
		return nil
	}
	return errors.New("it has no decisions to check; record a run that has a goal")
}

func (c *Check) summary() string {
	differing := 0
	for _, n := range c.Nodes {
		differing += n.Differing
	}
	switch {
	case c.Differences > 0:
		failure := fmt.Sprintf("check failed: %d of %d messages differ, first in %s at %.2f s",
			c.Differences, c.Compared, c.Nodes[0].Node, c.Nodes[0].First.Time)
		if c.OtherVersion {
			failure += "; another version of modnav made them (" + c.MadeBy + ")"
		}
		return failure
	case c.Exact:
		return fmt.Sprintf("check passed: all %d messages match exactly", c.Compared)
	default:
		return fmt.Sprintf("check passed: %d of %d messages are within the tolerance for a live run, which lets %g%% of each node's be off", c.Compared-differing, c.Compared, 100*liveShare)
	}
}

func (c *Check) describe(text *strings.Builder) {
	fmt.Fprint(text, "\n", c.summary())
	for _, n := range c.Nodes {
		if !n.Failed {
			break
		}
		fmt.Fprintf(text, "\n  %s: %d of %d\n    first at %.2f s: %s", n.Node, n.Differing, n.Compared, n.First.Time, n.First.What)
		if n.Largest != n.First {
			fmt.Fprintf(text, "\n    most at %.2f s: %s", n.Largest.Time, n.Largest.What)
		}
	}
	if c.Differences > 0 && c.OtherVersion {
		fmt.Fprintf(text, "\nThis is %s. For a baseline of its own, replay with --record NEW.mcap", version.Name())
	}
}
