package experiment

import (
	"fmt"
	"math"
	"strconv"

	"modnav/internal/bench"
	"modnav/internal/scenarios"
	"modnav/nodes"
	"modnav/pkg/robot"
)

// sweepShare is how far each constant is moved, down and then up.
const sweepShare = 0.2

// Sensitivity is the outcome of moving one constant at a time.
type Sensitivity struct {
	// Summary is of the runs with no constant moved, and Unmoved is the same as a cell.
	*bench.Summary
	Unmoved Cell    `json:"unmoved"`
	Moves   []Moved `json:"moves"`
}

// Moved is all the runs with one constant at another value.
type Moved struct {
	Constant string  `json:"constant"`
	From     float64 `json:"from"`
	To       float64 `json:"to"`
	Cell
}

// Sweep runs the method that the paper argues for on the suite, with each of its numbers in turn a fifth lower and
// a fifth higher than the options have it.
func (e *Experiment) Sweep(suite []scenarios.Entry, o bench.Options) (*Sensitivity, error) {
	papers := nodes.Defaults(robot.Robot{}).Papers
	if err := papers.Set(e.method, o.Constants...); err != nil {
		return nil, err
	}
	s, variants := &Sensitivity{}, []variant{{name: "unmoved"}}
	for _, c := range papers.Constants(e.method) {
		from, _ := c.Number()
		for _, factor := range [...]float64{1 - sweepShare, 1 + sweepShare} {
			to := math.Round(from*factor*1e4) / 1e4
			if _, whole := c.Value.(*int); whole {
				to = math.Round(to)
			}
			assignment, trial := c.Name+"="+strconv.FormatFloat(to, 'f', -1, 64), papers
			if to != from && trial.Set(e.method, assignment) == nil {
				s.Moves = append(s.Moves, Moved{Constant: c.Name, From: from, To: to})
				variants = append(variants, variant{name: assignment, constants: []string{assignment}})
			}
		}
	}
	summaries, err := e.runAll(variants, suite, o)
	if err != nil {
		return nil, err
	}
	s.Summary, s.Unmoved = summaries[0], total(variants[0], summaries[0])
	for i := range s.Moves {
		s.Moves[i].Cell = total(variants[i+1], summaries[i+1])
	}
	return s, nil
}

func total(v variant, summary *bench.Summary) Cell {
	c := Cell{Variant: v.name, Kind: "all"}
	for _, r := range summary.Results {
		c.add(r)
	}
	return c
}

func (s *Sensitivity) String() string {
	outcome := func(c Cell) string {
		return fmt.Sprintf("%d\t%d\t%.1f\t%.1f", c.Arrived, c.Clean, c.Length, c.TurnChange*180/math.Pi)
	}
	rows := []string{
		fmt.Sprintf("constant\tfrom\tto\tarrived, of %d\twith no contact\tlength m\tchange of turn °/s²", s.Unmoved.Runs),
		"none\t\t\t" + outcome(s.Unmoved),
	}
	for _, m := range s.Moves {
		rows = append(rows, fmt.Sprintf("%s\t%.3g\t%.3g\t%s", m.Constant, m.From, m.To, outcome(m.Cell)))
	}
	return aligned(rows)
}
