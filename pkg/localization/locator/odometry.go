package locator

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
)

const (
	// A scan joins the surroundings after this much motion, or if it fits them no better than this.
	keyStride, keyFit = 0.3, 0.5
	keysKept          = 12

	// The view has changed all at once if only this share of the points that usually match still do.
	severingShare = 0.35
	fewestMatched = 25
	// It has jolted if this share do. Two corridors may differ by no more.
	joltingShare = 0.75

	// Lidar odometry wanders by at least this much, in m and in rad, for each √m.
	wander, veer = 0.01, 0.002
	// A map's corridors are longer or shorter than they should be, by about this much for each √m.
	stretch = 0.035
)

// A continuity is how a scan follows on from the last.
type continuity uint8

const (
	smooth continuity = iota
	jolted
	broken
)

// stride is the size of a motion, in which a radian counts as a metre.
func stride(step geom.Pose) float64 { return step.Position().Len() + math.Abs(step.Yaw) }

// odometry follows the robot by matching each scan to the latest few, whether or not the map has what they show.
type odometry struct {
	wheels        matching.Wheels
	wheelsAt      geom.Pose
	pose, lastKey geom.Pose // in a frame of its own
	// Scans join both surfaces, and are matched to the older. When that is full, the newer takes its place.
	older, newer matching.Surface
	keys         int
	matched, fit float64 // how many points lately have, and what share
	started      bool
}

func (o *odometry) restart(wheelsAt geom.Pose) {
	o.older.Reset()
	o.newer.Reset()
	o.wheelsAt = wheelsAt
	o.keys = 0
	o.matched = 0
	o.fit = 0
	o.started = true
}

func (o *odometry) changed(sample []matching.Point, count int) bool {
	fit := o.older.Fit(sample, o.pose)
	return fit < keyFit || fit*float64(count) < joltingShare*o.matched
}

// follow returns the robot's motion since the last scan, and how this one follows on from it.
func (o *odometry) follow(points, sample []matching.Point, wheelsAt geom.Pose) (step matching.Estimate, how continuity) {
	if !o.started {
		o.restart(wheelsAt)
	}
	rolled := o.wheelsAt.Inverse().Compose(wheelsAt)
	expected := o.wheels.Predict(rolled)
	m := o.wheels.Follow(&o.older, sample, matching.Estimate{Pose: o.pose}, rolled)
	matched := m.Fit * float64(len(points))
	step = matching.Estimate{Pose: o.pose.Inverse().Compose(m.Pose), Covariance: m.Covariance.Through(matching.Rotation(-o.pose.Yaw))}
	switch {
	case o.matched < fewestMatched:
		if o.keys > 0 && float64(len(points))-matched > 2*fewestMatched { // as when a lidar is uncovered
			how = jolted
		}
	case m.Fit >= joltingShare*o.fit: // the rest is merely hidden, or has gone out of range
	case matched < severingShare*o.matched:
		how = broken
	case matched < joltingShare*o.matched:
		how = jolted
	}
	if how == broken {
		step = expected
		o.restart(wheelsAt)
	}
	if o.keys == 0 { // there was nothing to match
		const usual = 0.8
		o.matched, o.fit = usual*float64(len(points)), usual
	} else {
		o.matched, o.fit = (o.matched+matched)/2, (o.fit+m.Fit)/2
	}
	o.wheelsAt, o.pose = wheelsAt, o.pose.Compose(step.Pose)
	if o.keys == 0 || m.Fit < keyFit || stride(o.lastKey.Inverse().Compose(o.pose)) > keyStride {
		o.remember(points)
	}
	root := math.Sqrt(stride(step.Pose))
	ahead := max(wander*root, stretch*math.Sqrt(step.Pose.Position().Len()))
	step.Covariance = step.Covariance.Add(matching.Deviations(ahead, wander*root, veer*root))
	// Where the wheels and the scan disagree either may be right, as when someone walks ahead down a bare corridor.
	step.Covariance = step.Covariance.Add(matching.Difference(step.Pose, expected.Pose).Outer())
	return step, how
}

func (o *odometry) remember(points []matching.Point) {
	o.keys++
	if o.keys%keysKept == 0 {
		o.older, o.newer = o.newer, o.older
		o.newer.Reset()
	}
	o.older.Add(points, o.pose)
	o.newer.Add(points, o.pose)
	o.lastKey = o.pose
}
