package planner

import (
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/planning/costmap"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/routing"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/tf"
)

const (
	costmapCell = 0.05
	// With no map, the global costmap reaches no farther than this from the robot.
	unmappedReach = 50.0
	// A costmap is published less often where it would take more cells than this a second.
	cellsPerSecond = 2e6
)

var costmapServices = [...]string{"global_costmap/get_costmap", "local_costmap/get_costmap"}

// A costmapView shows what the planner knows as one of Nav2's costmaps. It is drawn only for whoever asks or listens.
type costmapView struct {
	frame string
	draw  func() *grid.Map
	out   bus.Publisher[msgs.OccupancyGrid]
	due   float64
}

func (p *node) serveCostmaps() {
	p.costmaps = [...]costmapView{
		{frame: p.settings.MapFrame, draw: p.globalObstacles, out: bus.Advertise(p, topics.GlobalCostmap)},
		{frame: p.settings.OdomFrame, draw: p.localObstacles, out: bus.Advertise(p, topics.LocalCostmap)},
	}
	for i, name := range costmapServices {
		bus.Serve(p, name, func(_ *msgs.GetCostmapRequest, reply func(*msgs.GetCostmapResponse)) {
			shown, costs := p.costmap(&p.costmaps[i])
			info := shown.Info
			reply(&msgs.GetCostmapResponse{Map: msgs.Costmap{Header: shown.Header, Data: costs, Metadata: msgs.CostmapMetaData{
				MapLoadTime: info.MapLoadTime, UpdateTime: info.MapLoadTime, Layer: "master",
				Resolution: info.Resolution, SizeX: info.Width, SizeY: info.Height, Origin: info.Origin,
			}}})
		})
	}
}

// refuseCostmaps answers where no planner runs, since Nav2's clients would wait for ever.
func refuseCostmaps(n bus.Node) {
	for _, name := range costmapServices {
		bus.Serve(n, name, func(_ *msgs.GetCostmapRequest, reply func(*msgs.GetCostmapResponse)) {
			n.Log().Warn("the costmap is empty, since no planner runs under this method; use the method full")
			reply(&msgs.GetCostmapResponse{})
		})
	}
}

func (p *node) publishCostmaps() {
	for i := range p.costmaps {
		if v := &p.costmaps[i]; v.out.Heard() && p.Steady() >= v.due {
			shown, _ := p.costmap(v)
			v.out.Publish(shown)
			v.due = p.Steady() + float64(len(shown.Data))/cellsPerSecond
		}
	}
}

// costmap returns a view both as an occupancy grid and as costs.
func (p *node) costmap(v *costmapView) (*msgs.OccupancyGrid, []uint8) {
	m, r := v.draw(), &p.settings.Robot
	costs := costmap.Costs(m, r.Footprint, routing.CostModel(r, p.world.rangeOnly).Clearance)
	for i, cost := range costs {
		m.Cells[i] = costmap.Occupancy(cost)
	}
	return msgs.OccupancyGridOf(msgs.HeaderAt(p.Now(), v.frame), m), costs
}

// globalObstacles returns the map, with the zones and what has been sensed.
func (p *node) globalObstacles() *grid.Map {
	w := p.world
	var points []geom.Vec
	for i := range w.cells {
		if w.cells[i].isSite {
			points = append(points, w.cells[i].at)
		}
	}
	for _, r := range w.forgottenWalls.bySquare {
		points = append(points, r.at)
	}
	var m *grid.Map
	if p.givenMap != nil {
		m = p.givenMap.Clone()
	} else {
		odomInMap, _ := p.frames.Pose(p.settings.MapFrame, p.settings.OdomFrame, tf.Latest)
		centre, reach := odomInMap.Apply(p.odomPose.Position()), w.inSight()
		for _, point := range points {
			reach = max(reach, math.Abs(point.X-centre.X), math.Abs(point.Y-centre.Y))
		}
		m = window(centre, min(math.Ceil(reach+1), unmappedReach))
	}
	for _, point := range points {
		costmap.Mark(m, point)
	}
	return w.fence.zones.Bar(m, 0)
}

// localObstacles returns what has been sensed about the robot, with the zones, in the odometry's frame.
func (p *node) localObstacles() *grid.Map {
	w := p.world
	m := window(p.odomPose.Position(), math.Ceil(w.inSight()))
	for i := range w.cells {
		costmap.Mark(m, w.cells[i].Point)
	}
	for _, point := range p.refiner.seen.Points {
		costmap.Mark(m, point)
	}
	if odomInMap, located := p.frames.Pose(p.settings.MapFrame, p.settings.OdomFrame, tf.Latest); located {
		inMap := *m
		inMap.Origin = odomInMap.Compose(m.Origin)
		m.Cells = w.fence.zones.Bar(&inMap, 0).Cells
	}
	return m
}

// window returns a free square about a place, whose cells stay where they are as the place moves.
func window(centre geom.Vec, halfSide float64) *grid.Map {
	corner := func(x float64) float64 { return costmapCell * math.Round((x-halfSide)/costmapCell) }
	cells := int(math.Round(2 * halfSide / costmapCell))
	return grid.New(cells, cells, costmapCell, geom.Pose{X: corner(centre.X), Y: corner(centre.Y)})
}
