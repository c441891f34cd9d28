package rosnode

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"modnav/internal/paramfile"
	"modnav/internal/zoning"
	"modnav/pkg/planning/zone"
	"modnav/pkg/ros/bus/live"
)

// A filter is one of Nav2's costmap filters, with as much as its parameter file says of its servers.
type filter struct {
	zoning.Filter
	file string
	// onlyWithFile says that the file leaves the switch to Nav2's launch files, which turn it on to load a mask.
	onlyWithFile bool
}

// filter follows a costmap's filter to its info server and that to its mask's server, as far as they are in the file.
func (s survey) filter(n nav2Node, name, plugin string) error {
	f := filter{onlyWithFile: strings.HasSuffix(n.text(name+".enabled"), "_ZONE_ENABLED")}
	switch {
	case strings.HasSuffix(plugin, "SpeedFilter"):
		f.Rule = zone.StockSpeedRule
	case !strings.HasSuffix(plugin, "KeepoutFilter"):
		return n.refuse(name+".plugin", "a filter that is neither for keeping out nor for speed", "set "+name+".enabled to false")
	}
	f.InfoTopic = inNamespace(n.text(name + ".filter_info_topic"))
	if f.InfoTopic == "" && !f.onlyWithFile {
		return n.get(name + ".plugin").Blame(fmt.Errorf("%s.%s has no filter_info_topic; give it one, or set its enabled to false", n.name, name))
	}
	if info, found := s.server("mask_topic", "filter_info_topic", "costmap_filter_info", f.InfoTopic); found {
		if err := f.takeRule(info); err != nil {
			return err
		}
		f.MaskTopic = inNamespace(info.text("mask_topic"))
		if masks, found := s.server("yaml_filename", "topic_name", "map", f.MaskTopic); found {
			f.file = paramfile.ExpandHome(masks.text("yaml_filename"))
		}
	}
	// Both costmaps have the keep-out filter.
	if i := slices.IndexFunc(s.filters, func(other filter) bool { return s.resolve(other.InfoTopic) == s.resolve(f.InfoTopic) }); i >= 0 {
		s.filters[i].onlyWithFile = s.filters[i].onlyWithFile && f.onlyWithFile
	} else {
		s.filters = append(s.filters, f)
	}
	return nil
}

// takeRule reads an info server's parameters, whose defaults are Nav2's.
func (f *filter) takeRule(info nav2Node) error {
	kind, rule := 0, zone.Rule{Multiplier: 1}
	for _, p := range [...]struct {
		name     string
		variable any
	}{{"type", &kind}, {"base", &rule.Base}, {"multiplier", &rule.Multiplier}} {
		if o := info.get(p.name); o.Value != "" {
			if err := live.Convert(o.Value, p.variable); err != nil {
				return o.Blame(fmt.Errorf("%s.%s: %w", info.name, p.name, err))
			}
		}
	}
	if kind < 0 || kind > int(zone.AbsoluteSpeed) || (kind == 0) != (f.Kind == zone.KeepOut) {
		const form = "%s.type is %d, which does not suit its filter; a keep-out filter takes 0, and a speed filter 1 (percent) or 2 (m/s)"
		return info.get("type").Blame(fmt.Errorf(form, info.name, kind))
	}
	rule.Kind = zone.Kind(kind)
	f.Rule = rule
	return nil
}

// server finds the node, whatever its name, that has a certain parameter and publishes on a topic. Another parameter
// names its topic, unless that is the usual one.
func (s survey) server(having, topicParameter, usual, topic string) (nav2Node, bool) {
	for _, o := range s.file.overrides {
		if o.Name != having {
			continue
		}
		n := s.file.node(path.Base(o.Nodes))
		if n.text(having) != "" && s.resolve(inNamespace(cmp.Or(n.text(topicParameter), usual))) == s.resolve(topic) {
			return n, true
		}
	}
	return nav2Node{}, false
}

// inNamespace drops the placeholder that Nav2's launch files replace.
func inNamespace(topic string) string { return strings.TrimPrefix(topic, "<robot_namespace>/") }
