package endure

import (
	"fmt"
	"strings"

	"modnav/internal/robotfile"
)

// mixedRobots have between them each kind of sensor and of base.
var mixedRobots = []string{"service", "jackal", "turtlebot3", "mecanum", "car", "pioneer3", "nomad200"}

// A Mix is one part of a mixed test.
type Mix struct {
	Robot   string `json:"robot"`
	Mapping bool   `json:"mapping"`
	*Report
}

// Mixed is the account of a mixed test.
type Mixed struct {
	Passed bool `json:"passed"`
	Tally
	Mixes []Mix `json:"mixes"`
}

// RunMixed shares the distance among rough robots of every kind, each on the saved map and, if it has a lidar, while
// mapping, with every trouble.
func RunMixed(o Options) (*Mixed, error) {
	if err := checkDistance(o.Kilometres); err != nil {
		return nil, err
	}
	var parts []Options
	for _, name := range mixedRobots {
		part := o
		spec, err := robotfile.BuiltIn(robotfile.Rough + name)
		if err != nil {
			return nil, err
		}
		part.Robot = spec
		part.Troubles = Troubles
		part.Mapping = false
		parts = append(parts, part)
		part.Mapping = true
		if len(spec.Lidars) > 0 {
			parts = append(parts, part)
		}
	}
	mixed := &Mixed{Passed: true}
	for i, part := range parts {
		part.Kilometres /= float64(len(parts))
		if o.Progress != nil {
			part.Progress = func(done, total int) { o.Progress(i*total+done, len(parts)*total) }
		}
		report, err := Run(part)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", part.Robot.Name, err)
		}
		report.Last = nil // or its trace would count in the next part's heap
		mixed.Passed = mixed.Passed && report.Passed
		mixed.add(report.Tally)
		mixed.Mixes = append(mixed.Mixes, Mix{part.Robot.Name, part.Mapping, report})
	}
	return mixed, nil
}

func (m *Mixed) String() string {
	var text strings.Builder
	for _, mix := range m.Mixes {
		fmt.Fprintf(&text, "--robot %s --troubles all", mix.Robot)
		if mix.Mapping {
			text.WriteString(" --mapping")
		}
		fmt.Fprintf(&text, "\n%v\n\n", mix.Report)
	}
	return text.String() + "all mixes " + m.describe(m.Passed)
}
