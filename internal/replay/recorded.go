package replay

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"modnav/internal/record"
	"modnav/internal/stack"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bag"
)

// planAsRecorded plays one of our own recordings with its own configuration.
func planAsRecorded(b *bag.Bag, setup *record.Setup) (*plan, error) {
	p := &plan{Setup: *setup, nodes: stack.Names, feeds: map[*bag.Topic]*feed{}}
	if p.Live {
		p.nodes = checkedLive
		p.Start = time.Duration(b.Start).Truncate(time.Millisecond)
	}
	streams := append(record.Streams(p.Config.Sources), record.Stream{Channel: record.TimeJump.Channel(), Stored: bag.AbsoluteName(record.TimeJump.Name)})
	for _, topic := range b.Topics {
		i := slices.IndexFunc(streams, func(s record.Stream) bool { return s.Stored == topic.Name && topic.Holds(s.Type) })
		if i < 0 {
			continue
		}
		f, err := p.add(topic, streams[i].Channel)
		if err != nil {
			return nil, err
		}
		f.node = streams[i].Node
		if f.node == "localizer" {
			f.node = p.placer()
		}
	}
	if placed := p.Config.Map; placed != nil {
		saved, err := firstMap(b, p.topicOn(topics.Map.Channel()))
		if err != nil {
			return nil, err
		}
		if !geom.Finite(1/placed.Resolution) || float32(placed.Resolution) != float32(saved.Resolution) {
			return nil, errors.New("its settings are damaged: they disagree with its map")
		}
		saved.Resolution, saved.Origin, p.Config.Map = placed.Resolution, placed.Origin, saved
	}
	return p, nil
}

// placer names the node that says where the robot is, and is empty if that was left to someone else.
func (p *plan) placer() string {
	switch {
	case p.Config.Map != nil:
		return "localizer"
	case p.Config.Mapping && !p.Live:
		return "mapper"
	default:
		return ""
	}
}

func (p *plan) add(topic *bag.Topic, c topics.Channel) (*feed, error) {
	f, err := newFeed(topic, c)
	if err == nil {
		p.feeds[topic] = f
	}
	return f, err
}

func (p *plan) topicOn(c topics.Channel) *bag.Topic {
	for topic, f := range p.feeds {
		if f.channel == c {
			return topic
		}
	}
	return nil
}

// firstMap returns the first message of a topic of maps, which may be nil.
func firstMap(b *bag.Bag, topic *bag.Topic) (*grid.Map, error) {
	for m, err := range b.Messages(func(t *bag.Topic) bool { return t == topic }) {
		if err != nil {
			return nil, err
		}
		f, err := newFeed(topic, topics.Map.Channel())
		if err != nil {
			return nil, err
		}
		if !f.decode(m.Data) {
			return nil, fmt.Errorf("the map on %s cannot be read: %w", topic.Name, f.fault)
		}
		return f.message.(*msgs.OccupancyGrid).Map()
	}
	return nil, errors.New("it has lost its map; give one with --map")
}
