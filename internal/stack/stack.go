// Package stack starts the navigation nodes, on any transport and over any body. It is the one place that
// knows them all, so the simulator, a replay and ROS run the same nodes.
package stack

import (
	"fmt"
	"strings"

	"modnav/hardware/cmdvel"
	"modnav/internal/display"
	"modnav/internal/mapfile"
	"modnav/internal/weightfile"
	"modnav/internal/zoning"
	"modnav/nodes"
	"modnav/nodes/coordinator"
	"modnav/nodes/driver"
	"modnav/nodes/fusion"
	"modnav/nodes/localizer"
	"modnav/nodes/mapper"
	"modnav/nodes/mission"
	"modnav/nodes/objective"
	"modnav/nodes/obstacle"
	"modnav/nodes/planner"
	"modnav/pkg/geom"
	"modnav/pkg/mnn"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bus"
)

// Config is what the nodes are started with.
type Config struct {
	nodes.Settings
	// Map is the saved map that the localizer serves. With none, the localizer does not run.
	Map *grid.Map
	// InitialPose is where on that map the robot is first taken to be. With none, a pose is awaited.
	InitialPose *geom.Pose
	// ChangeMap is set by whoever serves a saved map, and replaces it.
	ChangeMap func(*grid.Map)
	// Zones are served beside the planner. SetZones sets them.
	Zones zoning.Sources
	// KeepMap, if set, is given the mapper's map at shutdown, and returns where it has put it.
	KeepMap func(*grid.Map) (string, error)
	// KeepExplored, if set, is given the map of a robot that explores.
	KeepExplored mission.MapSaver
	// Base is what the driver moves. With none, it publishes cmd_vel.
	Base driver.Base
}

// SetZones has the nodes obey zones, if there are any.
func (c *Config) SetZones(sources zoning.Sources) { c.Zones, c.Zoned = sources, sources.Any() }

// Names lists the nodes in the order in which they are started.
var Names = []string{"fusion", "localizer", "mapper", "planner", "objective", "obstacle", "coordinator", "driver", "mission"}

// Start runs the named node on n. The node keeps c, so that it sees a change of a live parameter.
func Start(name string, n bus.Node, c *Config) error {
	n = display.Wrap(n, &c.Settings)
	if err := c.Validate(); err != nil {
		return err
	}
	switch name {
	case "fusion":
		return fusion.Start(n, &c.Settings)

	case "localizer":
		if c.Map != nil {
			var err error
			c.ChangeMap, err = localizer.Start(n, &c.Settings, c.Map, c.InitialPose)
			return err
		}

	case "mapper":
		if c.Mapping {
			return mapper.Start(n, &c.Settings, mapper.Saving{Save: mapfile.SaveNew, AtEnd: c.KeepMap})
		}

	case "planner":
		planner.Start(n, &c.Settings)
		return zoning.Serve(n, &c.Settings, c.Zones)

	case "objective":
		return objective.Start(n, c.AsMeasured(n))

	case "obstacle":
		return obstacle.Start(n, c.AsMeasured(n), func(w *mnn.Weights) error { return weightfile.Save(c.Learn, w) })

	case "coordinator":
		return coordinator.Start(n, c.AsMeasured(n))

	case "driver":
		base := c.Base
		if base == nil {
			base = cmdvel.New(n)
		}
		return driver.Start(n, &c.Settings, echo(n, base))

	case "mission":
		display.Explain(n, &c.Settings)
		return mission.Start(n, &c.Settings, c.KeepExplored)

	default:
		return fmt.Errorf("there is no node %q; the nodes are %s", name, strings.Join(Names, ", "))
	}
	return nil
}

// StartAll runs every node, each on the connection that connect makes for it.
func StartAll(connect func(name string) bus.Node, c *Config) error {
	for _, name := range Names {
		if err := Start(name, connect(name), c); err != nil {
			return err
		}
	}
	return nil
}
