package rosnode

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"modnav/internal/mapfile"
	"modnav/internal/sitefile"
	"modnav/internal/stack"
	"modnav/internal/zoning"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/zone"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
)

// zones is declared for every node, since each must know whether there are any. Only the planner reads the masks.
func (b *binder) zones(c *stack.Config) {
	var keepOut, speed string
	var infoTopics []string
	b.file("site", "A file of places, zones and routes. Without it, the one beside the map: lab.site.yaml for lab.yaml.", &b.sitePath)
	b.file("keepout_mask", "A mask's YAML file, whose black cells the robot keeps out of.", &keepOut)
	b.file("speed_mask", "A mask's YAML file, on whose grey cells the robot goes slower.", &speed)
	b.bind(bus.Parameter{Name: "filter_info_topics", Doc: "Where nav2_msgs/CostmapFilterInfo names masks to obey.", Value: &infoTopics})
	filters := b.inherited.filtersWith(keepOut, speed)
	filters = b.switchFilters(filters, "use_keepout_zones", "keepout_mask", func(f filter) bool { return f.Kind == zone.KeepOut })
	filters = b.switchFilters(filters, "use_speed_zones", "speed_mask", func(f filter) bool { return f.Kind != zone.KeepOut })
	if b.err != nil {
		return
	}
	sitePath := cmp.Or(b.sitePath, sitefile.Beside(b.mapFile))
	serves := b.node.Name() == "planner"
	var floor *grid.Map
	if serves && sitePath != "" && b.mapFile != "" {
		floor, b.err = mapfile.Load(b.mapFile)
	}
	if b.scenario != nil && b.mapFile == "" && (b.localization == builtIn || b.localization == external) {
		sitePath, floor = cmp.Or(sitePath, b.scenario.SiteFile), b.scenario.Map
	}
	if b.err == nil {
		c.Site, b.err = sitefile.Load(sitePath, floor)
		b.siteInUse = sitePath
	}
	sources := zoning.Sources{Areas: c.Site.Zones}
	for _, wanted := range filters {
		if serves && wanted.file != "" && b.err == nil {
			wanted.Filter, b.err = zoning.LoadMask(wanted.file, wanted.Rule)
		}
		sources.Filters = append(sources.Filters, wanted.Filter)
	}
	for _, topic := range infoTopics {
		sources.Filters = append(sources.Filters, zoning.Filter{InfoTopic: topic})
	}
	c.SetZones(sources)
}

// checkSiteDocks holds the site's docks against Nav2's docking server and its database.
func (b *binder) checkSiteDocks(c *stack.Config) {
	for _, dock := range c.Site.Docks {
		_, err := c.Docking.Type(dock.Type)
		if _, listed := c.Docking.Docks[dock.Name]; listed {
			err = errors.New("the dock database has one of that name too; keep one")
		}
		if err != nil && b.err == nil {
			b.err = fmt.Errorf("%s: docks.%s cannot be used: %w", dock.Source, dock.Name, err)
		}
	}
}

// switchFilters declares the switch that Nav2's launch files have for one kind of filter, and applies it.
func (b *binder) switchFilters(filters []filter, name, mask string, ofKind func(filter) bool) []filter {
	available := slices.ContainsFunc(filters, ofKind)
	on := available
	b.bind(bus.Parameter{Name: name, Doc: "Obey " + mask + ", and such filters of Nav2's file.", Value: &on, Check: func() error {
		if on && !available {
			return fmt.Errorf("it is true, but there is no mask; give %s", mask)
		}
		return nil
	}})
	return slices.DeleteFunc(filters, func(f filter) bool { return !on && ofKind(f) })
}

// filtersWith returns the filters that are switched on, given the mask files that our own parameters name. Such a file
// takes the place of the mask of the first filter of its kind.
func (in *nav2Settings) filtersWith(keepOut, speed string) (filters []filter) {
	files := map[bool]string{true: keepOut, false: speed} // by whether they keep out
	for _, f := range in.filters {
		keepsOut := f.Kind == zone.KeepOut
		f.file, files[keepsOut] = cmp.Or(files[keepsOut], f.file), ""
		if f.file != "" || !f.onlyWithFile {
			filters = append(filters, f)
		}
	}
	for _, rule := range [...]zone.Rule{{}, zone.StockSpeedRule} {
		if file := files[rule.Kind == zone.KeepOut]; file != "" {
			filters = append(filters, filter{Filter: zoning.Filter{Mask: zone.Mask{Rule: rule}}, file: file})
		}
	}
	return filters
}

// maxSpeed declares the parameter that may be lowered while the robot runs. The nodes keep the speed that they started
// with, and the mission tells them of a lower one.
func (b *binder) maxSpeed(r *robot.Robot) {
	speed := r.MaxSpeed
	b.bind(bus.Parameter{Name: "max_speed", Doc: "In m/s. On the mission, it may be lowered while running.", Value: &speed, Live: true,
		Check: func() error {
			switch _, started := b.node.Parameter("max_speed"); {
			case !started:
				r.MaxSpeed = speed
			case speed == r.MaxSpeed && b.lowered.Outlet == nil:
			case b.lowered.Outlet == nil:
				return fmt.Errorf("set it on the node mission, which tells %s and the others", b.node.Name())
			case speed <= 0 || speed < r.DeadBand.Speed:
				return fmt.Errorf("%g must be above %g; to stop the robot, cancel its goal", speed, r.DeadBand.Speed)
			case speed > r.MaxSpeed:
				return fmt.Errorf("it may be at most the %g that the robot started with; restart the nodes to raise it", r.MaxSpeed)
			case speed == r.MaxSpeed:
				b.lowered.Publish(&msgs.MaxSpeed{})
			default:
				b.lowered.Publish(&msgs.MaxSpeed{Speed: speed})
			}
			return nil
		},
	})
}

// tellMaxSpeed makes this the node on which max_speed may be lowered. One that restarts withdraws what the last had said.
func (b *binder) tellMaxSpeed() {
	b.lowered = bus.Advertise(b.node, topics.MaxSpeed)
	b.lowered.Publish(&msgs.MaxSpeed{})
}
