package rosnode

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"modnav/internal/mapfile"
	"modnav/internal/paramfile"
	"modnav/internal/sitefile"
	"modnav/internal/stack"
	"modnav/internal/yamlfile"
	"modnav/internal/zoning"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bus"
	"modnav/pkg/site"
)

// serveLoadMap answers as Nav2's map server does, and gives each map to c.ChangeMap. The site goes with the map.
func (b *binder) serveLoadMap(c *stack.Config) {
	n := b.node
	sites := bus.Advertise(n, topics.Site)
	bus.Serve(n, "map_server/load_map", func(r *msgs.LoadMapRequest, reply func(*msgs.LoadMapResponse)) {
		path := paramfile.ExpandHome(strings.TrimPrefix(r.MapURL, "file://"))
		m, s, result, err := b.readMap(c, path)
		if err != nil {
			n.Log().Error("the map is not changed: " + err.Error())
			reply(&msgs.LoadMapResponse{Result: result})
			return
		}
		n.Log().Info("changed the map to " + path)
		if len(c.Zones.Areas) > 0 && len(s.Zones) == 0 {
			n.Log().Warn("the last map's zones no longer hold, and no site file beside this one has any")
		}
		c.SetZones(zoning.Sources{Areas: s.Zones, Filters: c.Zones.Filters})
		sites.Publish(&s)
		c.ChangeMap(m)
		reply(&msgs.LoadMapResponse{Map: *msgs.OccupancyGridOf(msgs.HeaderAt(n.Now(), c.MapFrame), m)})
	})
}

// readMap returns a map and its site, or else Nav2's code for what is wrong.
func (b *binder) readMap(c *stack.Config, path string) (m *grid.Map, s site.Site, result uint8, err error) {
	if c.ChangeMap == nil {
		return nil, s, msgs.MapUndefinedFailure, fmt.Errorf("localization is %s, with no saved map; start again with map set", b.localization)
	}
	if _, err := os.Stat(path); err != nil {
		return nil, s, msgs.MapDoesNotExist, fmt.Errorf("%w; map_url must be a path or a file:// address", err)
	}
	if m, err = mapfile.Load(path); err != nil {
		if fault, ok := errors.AsType[*yamlfile.Error](err); ok && fault.Key == "image" && mapfile.ImageNamedIn(path) != "" {
			return nil, s, msgs.MapInvalidData, err
		}
		return nil, s, msgs.MapInvalidMetadata, err
	}
	s, err = sitefile.Load(cmp.Or(b.sitePath, sitefile.Beside(path)), m)
	if err == nil {
		next := c.Settings
		next.Zoned = len(s.Zones) > 0
		err = next.Validate()
	}
	return m, s, msgs.MapInvalidMetadata, err
}
