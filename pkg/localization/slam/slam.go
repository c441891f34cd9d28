// Package slam makes a map from a lidar's scans, and says where on it the robot is.
//
// Each scan is matched to the last few metres of driving. Those metres become submaps, the nodes of a pose graph. A
// finished submap is tied to the older ones that it overlaps: directly where their relative pose is nearly known, and
// otherwise by a search whose result must be unique, free of contradiction and found again farther on.
package slam

import (
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
	"modnav/pkg/localization/posegraph"
	"modnav/pkg/perception/scan"
)

const (
	// A scan is kept as a view after this much motion, in which a radian counts as a metre, or after this long.
	viewSpacing, viewPeriod = 0.25, 5.0
	viewsPerSubmap          = 8
	// recentSubmaps is how many finished ones a scan is matched to.
	recentSubmaps = 4
	mostPoints    = 240
)

// Mapper is a map in the making. Its frame is that of the odometry at the first scan.
type Mapper struct {
	graph   posegraph.Graph
	submaps []*submap // as the graph's nodes; the first is the map's frame, and the last is being made
	canvas  canvas

	wheels        matching.Wheels
	speedEstimate speedEstimate
	tears         int
	odometry      geom.Pose         // at the latest scan
	robot         matching.Estimate // in the latest submap; the covariance is of the motion since the latest view
	lastView      matching.Estimate // likewise, with the covariance of the motion before that
	viewed        map[geom.Vec]sighting
	recent        []*recent        // the last is being made
	local         matching.Surface // all of those, in the latest's frame
	small         landmarkFilter
	doubt         matching.Matrix // of the latest submap's pose in the map

	loopCloser
	echoes          []geom.Vec
	outline, points []matching.Point
}

// recent is a submap that still has its surface.
type recent struct {
	*submap
	surface matching.Surface
}

// A sighting is the latest view of the lidar on some mount.
type sighting struct {
	time    float64
	from    Fix
	view    *view
	outline []matching.Point // in the robot's frame
}

// New returns an empty map.
func New() *Mapper {
	m := &Mapper{viewed: map[geom.Vec]sighting{}, canvas: newCanvas(geom.Pose{}, Resolution)}
	m.submaps = []*submap{{}}
	m.graph.Add(&m.submaps[0].Node)
	return m
}

func (m *Mapper) latest() *submap { return m.submaps[len(m.submaps)-1] }

// Started reports whether there has been a scan.
func (m *Mapper) Started() bool { return len(m.recent) > 0 }

// Here returns the robot's pose at the latest scan.
func (m *Mapper) Here() Fix { return Fix{on: m.latest(), pose: m.robot.Pose} }

// Correction returns the pose of the odometry's frame in the map's.
func (m *Mapper) Correction() geom.Pose { return m.Here().Pose().Compose(m.odometry.Inverse()) }

// Estimate returns the robot's pose at the latest scan, with its doubt relative to where the map was begun.
func (m *Mapper) Estimate() matching.Estimate {
	return matching.Estimate{Pose: m.latest().Pose, Covariance: m.doubt}.Compose(m.driven())
}

// driven returns the robot's pose in the latest submap.
func (m *Mapper) driven() matching.Estimate {
	return matching.Estimate{Pose: m.robot.Pose, Covariance: m.robot.Covariance.Add(
		m.lastView.Covariance.Through(matching.Lever(m.robot.Pose.Position().Sub(m.lastView.Pose.Position()))),
	)}
}

// Add takes in a lidar's scan. Scans of several lidars may be mixed.
func (m *Mapper) Add(s *scan.Scan) {
	m.echoes = s.Echoes(m.echoes[:0])
	m.outline = matching.Outline(m.outline[:0], m.echoes, s.Mount)
	m.points = m.small.steerable(m.points[:0], m.outline)
	m.points = matching.Sample(m.points[:0], m.points, mostPoints)
	step := m.odometry.Inverse().Compose(s.Base)
	m.odometry = s.Base
	if m.Started() {
		m.follow(s, step)
	} else {
		m.begin(matching.Estimate{Pose: s.Base})
	}
	if m.wantsView(s) {
		m.addView(s)
	}
}

func (m *Mapper) wantsView(s *scan.Scan) bool {
	last, known := m.viewed[s.Mount]
	if !known {
		return true
	}
	moved := last.from.Pose().Inverse().Compose(m.Here().Pose())
	period := viewPeriod
	if len(m.recent) == 1 && len(m.latest().views) < viewsPerSubmap/2 {
		period = 0 // one scan has too many gaps to begin with
	}
	return moved.Position().Len()+math.Abs(moved.Yaw) >= viewSpacing || math.Abs(s.Time-last.time) >= period
}

func (m *Mapper) addView(s *scan.Scan) {
	if len(m.latest().views) >= viewsPerSubmap {
		m.finishSubmap()
		m.begin(m.driven())
	}
	r := m.recent[len(m.recent)-1]
	v := newView(s, m.robot.Pose)
	m.viewed[s.Mount] = sighting{time: s.Time, from: m.Here(), view: v, outline: append(m.viewed[s.Mount].outline[:0], m.outline...)}
	still := m.small.keepStill(m.outline, m.robot.Pose, s.Time, r.views)
	r.views = append(r.views, v)
	r.surface.Add(still, m.robot.Pose)
	m.local.Add(still, m.robot.Pose)
	m.lastView, m.robot.Covariance = m.driven(), matching.Matrix{}
}

func (m *Mapper) finishSubmap() {
	r := m.recent[len(m.recent)-1]
	r.finish(&r.surface)
	m.close(r)
	// With one gone for each that comes, no crowd would shrink again, and those beside it would swell it.
	m.thin(r.submap)
	m.thin(r.submap)
}

// begin starts a submap at a pose in the frame of the one before.
func (m *Mapper) begin(at matching.Estimate) {
	before := m.latest()
	at.Covariance = at.Covariance.Add(matching.Deviations(0.003, 0.003, 0.0005))
	placed := matching.Estimate{Pose: before.Pose, Covariance: m.doubt}.Compose(at)
	next := &submap{serial: before.serial + 1}
	next.Pose, m.doubt = placed.Pose, placed.Covariance
	m.submaps = append(m.submaps, next)
	m.graph.Add(&next.Node)
	m.graph.Connect(&posegraph.Edge{From: &before.Node, To: &next.Node, Estimate: at})

	m.recent = slices.Delete(m.recent, 0, max(0, len(m.recent)-recentSubmaps))
	m.small.seen.Age(before.in(next))
	m.local.Reset()
	for _, r := range m.recent {
		m.local.Merge(&r.surface, r.in(next))
	}
	m.recent = append(m.recent, &recent{submap: next})
	m.robot, m.lastView = matching.Estimate{}, matching.Estimate{}
}

// Finish ties up the whole map once there are no more scans, which takes longer than a running robot could wait.
func (m *Mapper) Finish() {
	if !m.Started() {
		return
	}
	m.ending = true
	m.finishSubmap()
	for range 2 {
		m.relink()
	}
}

// Loops counts the closures that were found by a search, and still stand.
func (m *Mapper) Loops() int { return m.loops }

// Tears counts the times that the scans have broken off, as when the robot is carried.
func (m *Mapper) Tears() int { return m.tears }

// Adrift reports whether the robot is beyond a tear that no closure has mended.
func (m *Mapper) Adrift() bool { return m.tears > 0 && spansTear(m.doubt) }

// spansTear reports whether a covariance is that of a way across a tear, which leaves the heading unknown.
func spansTear(covariance matching.Matrix) bool { return covariance.YawSpread() > 1 }

// OpenTears counts those that no closure has mended.
func (m *Mapper) OpenTears() (count int) {
	paths := m.graph.Paths(&m.submaps[0].Node, everywhere)
	adrift := func(n *posegraph.Node) bool { return spansTear(paths[n.Index()].Covariance) }
	for _, e := range m.graph.Edges() {
		if spansTear(e.Covariance) && (adrift(e.From) || adrift(e.To)) {
			count++
		}
	}
	return count
}

// Submaps counts those that are kept.
func (m *Mapper) Submaps() int { return len(m.submaps) - 1 }
