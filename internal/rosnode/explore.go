package rosnode

import (
	"fmt"
	"path/filepath"

	"modnav/internal/mapfile"
	"modnav/internal/stack"
	"modnav/nodes"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bus"
)

// exploring is declared for every node, so that each refuses what the mission would, and a recording holds it.
func (b *binder) exploring(c *stack.Config) {
	radius := nodes.UsualExploreRadius
	b.file("explore", "A YAML file to save a map in. The robot sets off, maps the floor, and comes back.", &b.exploreFile)
	b.positive(bus.Parameter{Name: "explore_radius", Doc: "How far from its start an exploring robot may go, in m."}, &radius)
	switch {
	case b.err != nil || b.exploreFile == "":
	case filepath.Ext(b.exploreFile) != ".yaml":
		b.err = fmt.Errorf("parameter explore is %q; give the file to save the map in, such as office.yaml", b.exploreFile)
	case radius > nodes.MaxExploreRadius:
		b.err = fmt.Errorf("parameter explore_radius is %g; the limit is %g m", radius, nodes.MaxExploreRadius)
	case !c.Mapping && !c.SLAM:
		b.err = fmt.Errorf("parameter explore is set, but localization is %s, so no map is made; "+
			"give no map, or choose mapper", b.localization)
	default:
		c.ExploreRadius = radius
	}
}

// keepExplored has the mission save its map under a name that was free, and from then on in the same file.
func (b *binder) keepExplored(c *stack.Config) {
	if b.err == nil {
		b.err = b.outputs.Add("explore", b.exploreFile)
	}
	var ours string
	c.KeepExplored = func(m *grid.Map) (path string, err error) {
		if ours != "" {
			return ours, mapfile.Save(ours, m)
		}
		path, err = mapfile.SaveNumbered(b.exploreFile, m)
		if err == nil {
			ours = path
		}
		return path, err
	}
}
