package info

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"modnav/pkg/ros/bag"
)

// Bag describes a recording.
type Bag struct {
	Format   string            `json:"format"`
	Start    float64           `json:"start"`
	Duration float64           `json:"duration"`
	Topics   map[string]int    `json:"topics"`
	Types    map[string]string `json:"types"`
	Damage   []string          `json:"damage,omitempty"`

	listed []*bag.Topic
}

func describeBag(path string) (*Bag, error) {
	b, err := bag.Open(path)
	if err != nil {
		return nil, err
	}
	d := &Bag{
		Format: b.Format, Start: float64(b.Start) / 1e9, Duration: b.Duration(),
		Topics: map[string]int{}, Types: map[string]string{}, Damage: b.Damage, listed: b.Topics,
	}
	for _, topic := range b.Topics {
		d.Topics[topic.Name] += topic.Count
		d.Types[topic.Name] = topic.Type
	}
	return d, b.Close()
}

func (d *Bag) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s bag of %.1f s, with %d topics\n", d.Format, d.Duration, len(d.Topics))
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, topic := range d.listed {
		fmt.Fprintf(table, "  %s\t%s\t%7d\n", bag.Printable(topic.Name), bag.Printable(topic.Type), topic.Count)
	}
	_ = table.Flush() // a Builder never fails
	for _, damage := range d.Damage {
		fmt.Fprintln(&text, "damaged:", damage)
	}
	return strings.TrimSuffix(text.String(), "\n")
}
