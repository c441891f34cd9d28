package zoning

import (
	"fmt"
	"slices"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/zone"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/tf"
	"modnav/pkg/site"
)

type server struct {
	Sources
	node     bus.Node
	settings *nodes.Settings
	walls    *grid.Map
	faults   []string // of each filter's latest message
	out      bus.Publisher[msgs.Zones]
}

// Serve publishes the zones, if there are any, and again whenever a mask, the saved map or its site changes.
func Serve(n bus.Node, settings *nodes.Settings, sources Sources) error {
	sources.Filters = slices.Clone(sources.Filters)
	s := &server{
		Sources: sources, node: n, settings: settings,
		faults: make([]string, len(sources.Filters)), out: bus.Advertise(n, topics.Zones),
	}
	for i, f := range s.Filters {
		switch {
		case f.Map != nil:
			s.remark(&f)
		case f.MaskTopic != "":
			s.awaitMask(i)
		default:
			bus.Subscribe(n, topics.FilterInfo.Named(f.InfoTopic), func(m *msgs.CostmapFilterInfo) { s.onInfo(i, m) })
		}
	}
	if len(s.Filters) > 0 && !settings.SLAM && !settings.Mapping {
		bus.Subscribe(n, topics.Map, func(m *msgs.OccupancyGrid) {
			s.walls, _ = m.Map() // the planner says what is wrong with it
			s.update()
		})
	}
	bus.Subscribe(n, topics.Site, func(m *site.Site) {
		var own site.Site
		bus.Copy(&own, m)
		s.Areas = own.Zones
		s.update()
	})
	if !s.Any() {
		return nil
	}
	return s.publish()
}

func (s *server) onInfo(i int, m *msgs.CostmapFilterInfo) {
	f := &s.Filters[i]
	f.Rule, s.faults[i] = zone.Rule{Kind: zone.Kind(m.Type), Base: float64(m.Base), Multiplier: float64(m.Multiplier)}, ""
	switch {
	case f.Kind > zone.AbsoluteSpeed:
		s.faults[i] = fmt.Sprintf("%s names a filter of type %d, and modnav has only 0 (keep-out), 1 and 2 (speed)", f.InfoTopic, m.Type)
	case m.FilterMaskTopic == "" || !geom.Finite(f.Base, f.Multiplier):
		s.faults[i] = f.InfoTopic + " names no mask topic, or holds NaN or infinity"
	}
	if s.faults[i] != "" {
		f.Map, f.MaskTopic = nil, ""
	} else if m.FilterMaskTopic != f.MaskTopic {
		f.Map, f.MaskTopic = nil, m.FilterMaskTopic
		s.awaitMask(i)
	}
	s.update()
}

func (s *server) awaitMask(i int) {
	f := &s.Filters[i]
	topic := f.MaskTopic
	bus.Subscribe(s.node, topics.Map.Named(topic), func(m *msgs.OccupancyGrid) {
		if topic != f.MaskTopic {
			return
		}
		mask, err := m.Map()
		if frame := tf.Frame(m.Header.FrameID); frame != "" && frame != s.settings.MapFrame {
			mask = nil
			err = fmt.Errorf("it is in the frame %s; publish it in %s", frame, s.settings.MapFrame)
		}
		f.Map, s.faults[i] = mask, ""
		if err != nil {
			s.faults[i] = fmt.Sprintf("the mask on %s cannot be used: %v", topic, err)
		} else {
			s.remark(f)
		}
		s.update()
	})
}

// remark warns of what Nav2 would make of a mask and modnav does not.
func (s *server) remark(f *Filter) {
	if f.Kind == zone.KeepOut && slices.ContainsFunc(f.Cells, func(c grid.Occupancy) bool { return c > 0 && c < grid.Occupied }) {
		s.node.Log().Warn("the keep-out mask has grey cells, which Nav2 only prefers to avoid: modnav drives over them, and keeps out of black ones")
	}
}

func (s *server) update() {
	if err := s.publish(); err != nil {
		s.node.Log().Error(err.Error())
	}
}

func (s *server) publish() error {
	zones, err := s.Draw(s.walls, s.settings.Robot.MaxSpeed)
	message := msgs.ZonesOf(msgs.HeaderAt(s.node.Now(), s.settings.MapFrame), zones)
	message.Lacking = s.lacking()
	if err != nil {
		message.Lacking = err.Error()
	} else if message.Lacking != "" {
		s.node.Log().Warn("the robot will not move, since " + message.Lacking)
	}
	s.out.Publish(message)
	return err
}

// lacking says which mask is not known, if one is not.
func (s *server) lacking() string {
	for i, f := range s.Filters {
		switch {
		case s.faults[i] != "":
			return s.faults[i]
		case f.Map != nil:
		case f.MaskTopic != "":
			return "no mask of zones has arrived on " + f.MaskTopic + ": publish it latched, or give its file as keepout_mask or speed_mask"
		default:
			return "nothing has arrived on " + f.InfoTopic + ": start its costmap filter info server, or give keepout_mask or speed_mask"
		}
	}
	return ""
}
