// Package planner is the node that keeps a Voronoi roadmap of the map and of what has been sensed, and answers
// the goal with a route on it.
//
// While a goal is active it publishes a Route, found or not, at least twice a second. Space that the map does
// not cover is solid; with no map, space that has not been sensed is free. With the method fdes it plans once
// for each goal, on the map alone, and with mnn it does nothing.
package planner

import (
	"errors"
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/perception/tracking"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/lattice"
	"modnav/pkg/planning/voronoi"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/tf"
)

const (
	period   = 0.1  // between looks at whether to plan again
	repeat   = 0.35 // after which the route is published again in any case
	planTime = 0.05 // what a plan costs in virtual time
	// offRoute is how far the robot may stray before it gets a new route.
	offRoute = 0.15
	// poseGrace is how long a new goal waits for the robot's pose before the planner says that it has none.
	poseGrace = 2.0
	// mapGrace is how long a goal is planned for before the planner says that it has no map. SLAM may take this long.
	mapGrace = 6.0
	// beyondTheMap is how many cells past the edge of a growing map a route may lead.
	beyondTheMap = 400

	roadmapPeriod = 1.0
	// roadmapClearance keeps edges that run off into empty space out of the picture.
	roadmapClearance = 10.0
)

type node struct {
	bus.Node
	settings              *nodes.Settings
	frames                *tf.Buffer
	world                 *world
	refiner               *refiner
	staticPlanner, fenced staticPlanner
	waitState             waitState
	standoff              standoff
	sighted, movers       []tracking.Mover // in odom, and in the map frame

	odomPose geom.Pose
	hasPose  bool
	sequence uint32 // of the latest sensed cells
	mapless  bool   // the log has been told

	goal      msgs.Goal
	goalSince float64
	route     msgs.Route
	plannedAt float64
	backoff   backoff
	working   bool   // a route is waiting for its planning time to pass
	publish   func() // publishRoute, bound once so that a tick does not allocate
	vertices  []voronoi.Vertex
	roadmap   msgs.Roadmap
	givenMap  *grid.Map // as it came, with its unknown space
	costmaps  [len(costmapServices)]costmapView

	routes   bus.Publisher[msgs.Route]
	roadmaps bus.Publisher[msgs.Roadmap]
	rechecks bus.Publisher[msgs.Recheck]
}

// Start runs the planner on n.
func Start(n bus.Node, settings *nodes.Settings) {
	if !settings.Plans() {
		refuseQueries(n)
		refuseCostmaps(n)
		return
	}
	p := &node{
		Node: n, settings: settings, world: newWorld(&settings.Robot), plannedAt: math.Inf(-1),
		routes:   bus.Advertise(n, topics.Route),
		roadmaps: bus.Advertise(n, topics.Roadmap),
		rechecks: bus.Advertise(n, topics.Recheck),
		frames:   tf.ListenBetween(n, settings.MapFrame, settings.OdomFrame),
	}
	p.publish, p.refiner = p.publishRoute, newRefiner(settings, p.world)
	if settings.Mapping { // whose map holds only what fusion has sensed too, and is slower to notice a change
		bus.Subscribe(n, topics.MapShifts, p.onShifts)
	} else {
		bus.Subscribe(n, topics.Map, p.onMap)
		bus.Subscribe(n, topics.AMCLPose, p.world.onPose)
	}
	bus.Subscribe(n, topics.Surroundings, p.onSurroundings)
	if settings.Method == nodes.Full {
		bus.Subscribe(n, topics.SensedCells, p.onSensedCells)
		bus.Subscribe(n, topics.Recheck, p.onRecheck)
	}
	if settings.Zoned {
		p.world.fence.lacking = zonesAwaited
	}
	bus.Subscribe(n, topics.Zones, p.onZones)
	bus.Subscribe(n, topics.Goal, p.onGoal)
	p.serveQueries()
	n.Every(period, p.tick)
	n.Every(roadmapPeriod, func() {
		p.publishRoadmap()
		p.publishCostmaps()
	})
	p.serveCostmaps()
	n.OnTimeJump(func() {
		p.world.forgetSensed()
		p.hasPose, p.goalSince = false, n.Now()
		p.dropRoute()
	})
}

func (p *node) onMap(message *msgs.OccupancyGrid) {
	if frame := tf.Frame(message.Header.FrameID); frame != "" && frame != tf.Frame(p.settings.MapFrame) {
		p.Log().Warn("the map is not used, since it is not in the frame that routes are planned in", "map", frame, "routes", p.settings.MapFrame)
		return
	}
	m, err := message.Map()
	if err == nil {
		p.givenMap = m
		if p.settings.SLAM {
			m = m.Opened(beyondTheMap)
		}
		err = p.world.setMap(m)
	}
	if err != nil {
		p.Log().Error("the map is not used: " + err.Error())
	}
}

func (p *node) onShifts(m *msgs.MapShifts) { p.world.shift(m.Shifts) }

func (p *node) onSurroundings(s *msgs.Surroundings) {
	first := !p.hasPose
	p.hasPose, p.odomPose = true, s.Pose
	p.sighted = append(p.sighted[:0], s.Movers...)
	p.world.setRangeOnly(s.RangeOnly())
	p.refiner.see(s)
	if first {
		p.tick()
	}
}

func (p *node) onSensedCells(cells *msgs.SensedCells) {
	if !cells.Whole && cells.Sequence != p.sequence+1 {
		p.rechecks.Publish(&msgs.Recheck{})
	}
	p.sequence = cells.Sequence
	if p.settings.Mapping {
		p.world.remember(cells.Forgotten)
	}
	p.world.sense(cells)
}

func (p *node) onRecheck(m *msgs.Recheck) {
	if m.Forget {
		p.world.clearForgotten()
	}
	if m.Doubt && !p.expectsPerson() {
		p.refiner.unplug()
		p.world.reconsider(p.route.Whole())
	}
}

func (p *node) onGoal(goal *msgs.Goal) {
	active := goal.Active && goal.Way == msgs.WayPlanned
	fresh := goal.ID != p.goal.ID || active != p.goal.Active || active && goal.Pose != p.goal.Pose
	p.goal, p.goal.Active = *goal, active
	if fresh {
		p.goalSince = p.Now()
		p.world.doubtForgotten(false)
		p.dropRoute()
		p.tick()
	}
}

func (p *node) dropRoute() {
	p.route.Found = false
	p.plannedAt = math.Inf(-1)
	p.backoff = backoff{}
	p.refiner.reset()
	p.standoff, p.world.fence.hasExit = standoff{}, false
	p.waitState = waitState{way: p.waitState.way[:0]}
}

func (p *node) tick() {
	odomInMap, located := p.frames.Pose(p.settings.MapFrame, p.settings.OdomFrame, tf.Latest)
	if located && p.hasPose {
		p.world.update(odomInMap, p.odomPose.Position(), p.Now())
		p.placeMovers(odomInMap)
	}
	if !p.goal.Active || p.working {
		return
	}
	due := p.Now()-p.plannedAt > repeat
	pose := odomInMap.Compose(p.odomPose)
	switch {
	case !p.hasPose || !located:
		if !due || p.Now()-p.goalSince < poseGrace {
			return
		}
		if p.hasPose {
			p.refuseWith(msgs.CauseUnlocated, p.frames.Missing(p.settings.MapFrame, p.settings.OdomFrame))
		} else {
			p.refuseWith(msgs.CauseUnlocated, "the planner has heard no pose from fusion")
		}
	case p.settings.Method == nodes.FDES && p.route.Whole() && !p.world.changed:
		if !due {
			return
		}
	default:
		ahead, strayed := p.routeAhead(pose.Position())
		if !due && (!p.route.Whole() || !p.world.changed && !strayed) {
			return
		}
		p.refiner.locate(odomInMap, pose)
		if !p.heedsZones(pose) && !p.yields(pose) && p.needsPlan() {
			p.plan(pose, ahead)
			p.backoff.note(p.Now(), p.whole(), p.refiner.lattice.TakeEffort())
		}
	}
	p.route.Header, p.route.GoalID = msgs.HeaderAt(p.Now(), p.settings.MapFrame), p.goal.ID
	p.plannedAt, p.working = p.Now(), true
	p.AfterWork(planTime, p.publish)
}

func (p *node) whole() bool { return p.route.Whole() && p.refiner.whole }

func (p *node) needsPlan() bool {
	if !p.whole() {
		return p.Now() >= p.backoff.until
	}
	return !p.refiner.keeps(p.Now())
}

func (p *node) placeMovers(odomInMap geom.Pose) {
	p.movers = p.movers[:0]
	if p.settings.Method != nodes.Full {
		return
	}
	for _, m := range p.sighted {
		m.Position, m.Velocity = odomInMap.Apply(m.Position), m.Velocity.Rotate(geom.Unit(odomInMap.Yaw))
		p.movers = append(p.movers, m)
	}
	p.world.placeBodies(p.movers)
}

func (p *node) publishRoute() {
	p.working = false
	if superseded := math.IsInf(p.plannedAt, -1); superseded {
		p.tick()
		return
	}
	p.routes.Publish(&p.route)
}

// routeAhead returns what is left of the route, and whether the robot has strayed from it.
func (p *node) routeAhead(position geom.Vec) (ahead []geom.Vec, strayed bool) {
	// The route began at the robot a moment ago. Farther along, it may come close again behind a wall.
	const window = 2 / voronoi.Spacing
	if !p.route.Whole() {
		return nil, false
	}
	points, nearest := p.route.Points, 0
	for i := range min(len(points), int(window)) {
		if points[i].Dist(position) < points[nearest].Dist(position) {
			nearest = i
		}
	}
	return points[nearest:], points[nearest].Dist(position) > offRoute
}

func (p *node) plan(pose geom.Pose, ahead []geom.Vec) {
	p.missMap()
	if p.seesOff() {
		return
	}
	request := voronoi.Request{From: pose, To: p.goal.Pose.Position(), Tolerance: p.goal.Tolerance, Present: ahead}
	route, err := p.refiner.plan(p.Now(), request, &p.goal)
	if misfit, ok := errors.AsType[*lattice.Misfit](err); ok {
		p.refuseMisfit(misfit.At)
		return
	}
	if err != nil {
		p.explain(request, err)
		return
	}
	if p.waitsForPerson(request, p.refiner.guide) {
		return
	}
	p.waitState.follow(p.refiner.guide)
	p.route.Cause = msgs.CauseNone
	p.route.Place = geom.Vec{}
	p.route.Reason = ""
	p.answer(route)
}

// answer takes the route that the world has just planned.
func (p *node) answer(route []robot.Waypoint) {
	p.vertices = p.world.planner.Vertices(p.vertices[:0])
	p.route.Found = true
	p.route.SetWaypoints(route)
	p.route.Subgoals = subgoals(p.route.Subgoals[:0], p.vertices, route[0].Position(), route[len(route)-1].Position())
}

// missMap warns, once, if there is a frame for a map but no map.
func (p *node) missMap() {
	if s := p.settings; !p.mapless && p.world.walls == nil && s.MapFrame != s.OdomFrame && !s.Mapping && p.Now()-p.goalSince > mapGrace {
		p.mapless = true
		p.Log().Warn("no map has arrived, so routes go by the sensors alone; check the map server or SLAM")
	}
}

func (p *node) publishRoadmap() {
	if p.roadmaps.Heard() {
		p.roadmap.Header = msgs.HeaderAt(p.Now(), p.settings.MapFrame)
		p.roadmap.Ends = p.world.diagram.Roadmap(p.roadmap.Ends[:0], roadmapClearance)
		p.roadmaps.Publish(&p.roadmap)
	}
}
