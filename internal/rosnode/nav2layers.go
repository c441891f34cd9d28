package rosnode

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

const monitor = "collision_monitor"

// A survey goes through what a Nav2 file has switched on to keep the robot out of harm. It gathers the sensors' topics,
// and refuses what modnav would otherwise drive through.
type survey struct {
	*nav2Settings
	file nav2File
}

func (in *nav2Settings) takeSensors(file nav2File) error {
	s := survey{in, file}
	for _, costmap := range []string{localCostmap, globalCostmap} {
		if err := s.layers(file.node(costmap), ""); err != nil {
			return err
		}
	}
	if err := s.monitor(file.node(monitor)); err != nil {
		return err
	}
	_, scans := in.values["scan_topics"]
	_, ranges := in.values["range_topics"]
	if amcl := file.node("amcl"); !scans && !ranges {
		s.listen("scan_topics", amcl.text("scan_topic"), "amcl.scan_topic")
	}
	return nil
}

// layers goes through a costmap's layers and filters, or those of a layer that holds others.
func (s survey) layers(n nav2Node, prefix string) error {
	names := append(n.words(prefix+"plugins"), n.words(prefix+"filters")...)
	if prefix == "" && n.text("plugins") == "" {
		names = append(names, "obstacle_layer") // one of Nav2's default layers
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if n.isOff(prefix + name + ".enabled") {
			continue
		}
		if err := s.layer(n, prefix+name); err != nil {
			return err
		}
	}
	return nil
}

func (s survey) layer(n nav2Node, name string) error {
	plugin := n.text(name + ".plugin")
	switch {
	case strings.HasSuffix(plugin, "Filter") || slices.Contains(n.words("filters"), name):
		return s.filter(n, name, plugin)
	case strings.HasSuffix(plugin, "RangeSensorLayer"):
		for _, topic := range n.words(name + ".topics") {
			s.listen("range_topics", topic, n.name+"."+name)
		}
	}
	for _, source := range n.words(name + ".observation_sources") {
		key := name + "." + source
		switch kind := n.text(key + ".data_type"); {
		case n.isOff(key + ".enabled"):
		case strings.HasPrefix(kind, "PointCloud"):
			s.listen("cloud_topics", cmp.Or(n.text(key+".topic"), source), n.name+"."+name)
		default:
			s.listen("scan_topics", cmp.Or(n.text(key+".topic"), source), n.name+"."+name)
		}
	}
	return s.layers(n, name+".")
}

func (s survey) monitor(n nav2Node) error {
	s.monitored = len(n.overrides) > 0
	for _, source := range n.words("observation_sources") {
		topic := cmp.Or(n.text(source+".topic"), "scan")
		switch kind := cmp.Or(n.text(source+".type"), "scan"); {
		case n.isOff("enabled") || n.isOff(source+".enabled"):
		case kind == "pointcloud":
			s.listen("cloud_topics", topic, monitor+"."+source)
		case kind == "scan" || kind == "range":
			s.listen(kind+"_topics", topic, monitor+"."+source)
		}
	}
	return nil
}

// listen adds a topic to one of our lists, unless it is there under another spelling.
func (s survey) listen(ours, topic, source string) {
	topic = inNamespace(topic)
	if topic == "/scan" { // the stock name would be wrong in a namespace
		topic = "scan"
	}
	found := s.values[ours]
	listed, _ := found.value.([]any)
	same := func(other any) bool { return s.resolve(other.(string)) == s.resolve(topic) }
	if topic != "" && !slices.ContainsFunc(listed, same) {
		s.values[ours] = nav2Value{append(listed, topic), cmp.Or(found.source, source)}
	}
}

func (s survey) resolve(topic string) string {
	if path.IsAbs(topic) {
		return topic
	}
	return path.Join(s.file.namespace(), topic)
}
