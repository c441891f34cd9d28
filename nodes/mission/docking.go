package mission

import (
	"fmt"
	"math"

	"modnav/msgs"
	"modnav/nodes"
	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
)

const (
	// gazeTime is for how long the robot stands and averages the dock's pose.
	gazeTime = 1.0
	// An approach that begins farther than this from the dock's axis, or from its heading, would not settle in time.
	widestStart, widestStartTurn = 0.03, 0.3
	lineUpTolerance              = 0.05
	// lastStretch may be driven without detections, since few detectors see a marker from so near.
	lastStretch = 0.2
	// The robot keeps this many seconds from the dock, down to a creep, so that the estimate keeps up with the wheels' slip.
	closingTime = 3.0
	// dockedTurn is how far from the dock's heading the robot may come to rest.
	dockedTurn = 0.1
)

// docking drives to the front of a dock, finds it, lines up with it, and drives onto it along its axis.
type docking struct {
	*mission
	dock        nodes.Dock
	kind        nodes.DockType
	stages      bool // the way to the front of the dock is to be planned
	stagingTime float64
	invalid     uint16 // the code for a request that makes no sense

	state   uint16
	until   float64 // when the state has lasted too long
	retries int
	linedUp bool
	// A robot that backs in may be blind behind, and held by marks that have drifted with its odometry. It faces the
	// dock before it tries again.
	mustFace, facing bool
	dockEstimate     dockEstimate
}

func (d *docking) start() {
	d.dockEstimate = dockEstimate{inMap: d.task.places[0], looking: d.kind.Detected}
	d.linedUp = false
	d.mustFace = false
	d.facing = false
	at := d.dockEstimate.inMap.Inverse().Compose(headOn(&d.kind, d.pose))
	const widestLane = 0.1
	inLane := at.X > -d.kind.Staging && at.X < atDock && math.Abs(at.Y) < widestLane && math.Abs(at.Yaw) < widestStartTurn
	switch {
	case d.charging(&d.kind) && at.Position().Len() < atDock:
		d.succeed()
	case d.stages && !inLane:
		d.node.Log().Info("driving to the front of the dock at " + msgs.PlaceName(d.dockEstimate.inMap.Position()))
		d.stageAt(d.kind.StagingYaw)
	default:
		d.perceive()
	}
}

// enter begins a state, which may last for a time. With none above zero it may last for ever.
func (d *docking) enter(state uint16, longest float64) {
	d.state, d.until = state, math.Inf(1)
	if longest > 0 {
		d.until = d.elapsed() + longest
	}
}

// stageAt drives to the front of the dock, and turns by an angle from its heading.
func (d *docking) stageAt(yaw float64) {
	d.stage(d.dockEstimate.inMap.Compose(geom.Pose{X: -d.kind.Staging, Yaw: yaw}), d.settings.GoalTolerance, d.settings.Patience)
}

func (d *docking) stage(pose geom.Pose, tolerance, patience float64) {
	d.enter(msgs.DockStaging, d.stagingTime)
	d.driveTo(msgs.Goal{ID: d.goal.ID + 1, Pose: pose, HasYaw: true, Tolerance: tolerance}, patience)
}

func (d *docking) perceive() {
	d.enter(msgs.DockPerceiving, d.kind.PerceptionTimeout)
	d.stand()
	d.dockEstimate.gaze, d.dockEstimate.doubt = nil, ""
}

// standing is where the robot is, from the dock as it is now seen. All is zero when it is docked.
func (d *docking) standing() geom.Pose {
	return d.dockEstimate.pose.Inverse().Compose(headOn(&d.kind, d.odometry()))
}

func (d *docking) step() {
	now := d.elapsed()
	d.lookByMap()
	switch {
	case d.state == msgs.DockStaging && now > d.until:
		d.end(outcome{cause: timedOut, reason: fmt.Sprintf("the robot did not reach the front of the dock in %g s", d.stagingTime)})
	case d.state == msgs.DockPerceiving && len(d.dockEstimate.gaze) > 0 && now-d.dockEstimate.first >= gazeTime:
		d.approach()
	case d.state == msgs.DockPerceiving && len(d.dockEstimate.gaze) == 0 && now > d.until:
		d.end(outcome{cause: timedOut, reason: d.dockEstimate.trouble()})
	case d.state == msgs.DockApproaching:
		d.watchApproach()
	case d.state == msgs.DockAwaitingCharge && d.charging(&d.kind) && atRest(d.base.Velocity):
		d.succeed()
	case d.state == msgs.DockAwaitingCharge && now > d.until:
		d.retry(fmt.Sprintf("the robot is on the dock, but battery_state shows no current over %g A", d.kind.ChargingCurrent))
	}
}

// approach drives onto the dock, after one try at lining up with it if that is needed.
func (d *docking) approach() {
	at := d.standing()
	if d.dockEstimate.looking {
		d.dockEstimate.inMap, d.dockEstimate.looking = d.odomInMap.Compose(d.dockEstimate.pose), !d.kind.TurnsRound
	}
	if !d.linedUp && !d.onDock() && (math.Abs(at.Y) > widestStart || math.Abs(at.Yaw) > widestStartTurn) {
		d.linedUp = true
		d.node.Log().Info(fmt.Sprintf("lining up with the dock, from %.2f m and %.2f rad off its axis", math.Abs(at.Y), math.Abs(at.Yaw)))
		d.stage(headOn(&d.kind, d.dockEstimate.inMap.Compose(geom.Pose{X: -d.kind.Staging})), lineUpTolerance, 0)
		return
	}
	d.enter(msgs.DockApproaching, d.kind.ApproachTimeout)
	d.node.Log().Info(fmt.Sprintf("driving the last %.2f m onto the dock", -at.X))
	d.driveAlongDock(&d.kind, d.dockEstimate.pose, d.kind.Staging, 0)
}

func (d *docking) watchApproach() {
	switch now, left := d.elapsed(), d.standing().Position().Len(); {
	case d.charging(&d.kind) && left < lastStretch:
		d.awaitCharge()
	case now-d.dockEstimate.latest > d.kind.DetectionTimeout && left > lastStretch:
		d.state = msgs.DockPerceiving
		d.retry(d.dockEstimate.trouble())
	case now > d.until:
		d.retry(fmt.Sprintf("the robot did not reach the dock in %g s", d.kind.ApproachTimeout))
	case d.goal.Berth.Pose != d.dockEstimate.pose:
		d.goal.SpeedLimit = min(d.kind.Speed, max(motion.Creep, left/closingTime))
		d.goal.Pose, d.goal.Berth.Pose = headOn(&d.kind, d.dockEstimate.pose), d.dockEstimate.pose
		d.publishCourse(d.alongDock(&d.kind, d.dockEstimate.pose, d.kind.Staging, 0))
	}
}

func (d *docking) onDock() bool {
	at := d.standing()
	return at.Position().Len() <= d.kind.Tolerance && math.Abs(at.Yaw) <= dockedTurn
}

// square reports whether another try would do no better. It may, if it was the robot's own caution that kept it short.
func (d *docking) square() bool {
	at := d.standing()
	off := math.Abs(at.Y)
	if d.driver.Blocked || d.leg.cramped {
		off = at.Position().Len()
	}
	return off <= d.kind.Tolerance/3 && math.Abs(at.Yaw) <= dockedTurn/3
}

func (d *docking) mayRetry() bool {
	return d.retries < d.kind.Retries && (d.kind.Backwards || d.settings.Robot.MaxReverseSpeed > 0)
}

func (d *docking) legEnded(o outcome) {
	switch at := d.standing(); {
	case d.state == msgs.DockApproaching && d.onDock() && (d.square() || !d.mayRetry()): // by itself, or against the dock
		d.awaitCharge()
	case d.state == msgs.DockApproaching && (o.cause == reached || d.onDock()):
		d.retry(fmt.Sprintf("the robot stopped %.2f m and %.2f rad from the dock's pose", at.Position().Len(), math.Abs(at.Yaw)))
	case d.state == msgs.DockApproaching:
		d.mustFace = d.kind.Backwards
		d.retry(fmt.Sprintf("%.2f m from the dock, %s", at.Position().Len(), o.reason))
	case o.cause != reached && !d.linedUp: // where lining up has failed, the approach may still do
		d.end(o)
	case d.mustFace:
		d.mustFace, d.facing = false, true
		d.stageAt(0)
	case d.facing, d.state == msgs.DockRetrying && d.kind.TurnsRound:
		d.facing, d.dockEstimate.looking = false, d.kind.Detected
		d.stageAt(d.kind.StagingYaw)
	default:
		d.perceive()
	}
}

func (d *docking) awaitCharge() {
	if !d.kind.Charges {
		d.succeed()
		return
	}
	d.enter(msgs.DockAwaitingCharge, d.kind.ChargeTimeout)
	d.stand()
}

func (d *docking) succeed() {
	d.lastDock = &nodes.Dock{Type: d.dock.Type, Backwards: d.dock.Backwards, Pose: d.pose}
	d.end(outcome{})
}

// retry leaves the dock the way that the robot came, unless it has tried enough, or cannot.
func (d *docking) retry(reason string) {
	if !d.mayRetry() {
		d.end(outcome{cause: noProgress, reason: reason})
		return
	}
	d.node.Log().Warn("trying the dock again, since " + reason)
	d.retries, d.linedUp = d.retries+1, false
	d.enter(msgs.DockRetrying, 0)
	d.driveAlongDock(&d.kind, d.dockEstimate.pose, 0, d.kind.Staging)
}
