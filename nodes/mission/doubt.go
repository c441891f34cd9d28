package mission

import (
	"fmt"
	"math"
	"strings"

	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
)

// deviations makes a bound of a deviation: about nineteen errors in twenty are within it.
const deviations = 2.0

// A driftEstimate is how far odometry may have strayed since it began. It drives a twin of the robot for each error that
// lasts, one deviation out, so that a way which doubles back cancels what it would on a real base.
type driftEstimate struct {
	odometry geom.Pose
	twins    [3]geom.Pose // with errors of distance, of turning, and of heading for each metre
	slip     matching.Estimate
}

func newDriftEstimate(odometry geom.Pose) driftEstimate {
	return driftEstimate{odometry, [3]geom.Pose{odometry, odometry, odometry}, matching.Estimate{Pose: odometry}}
}

// follow takes the latest odometry. Drift is the robot file's.
func (r *driftEstimate) follow(odometry geom.Pose, drift float64) {
	step := r.odometry.Inverse().Compose(odometry)
	r.odometry = odometry
	r.twins[0] = r.twins[0].Compose(geom.At(step.Position().Scale(1+drift/2), step.Yaw))
	r.twins[1] = r.twins[1].Compose(geom.At(step.Position(), step.Yaw*(1+drift/2)))
	r.twins[2] = r.twins[2].Compose(geom.At(step.Position(), step.Yaw+step.X*drift/10))
	// Wheels that drift also slip, by amounts that no file states.
	driven, turned := step.Position().Len(), math.Abs(step.Yaw)
	slip := matching.Deviations(drift/2*math.Sqrt(driven), 0, drift/2*math.Sqrt(turned+driven/4))
	r.slip = r.slip.Compose(matching.Estimate{Pose: step, Covariance: slip})
}

func (r *driftEstimate) spread() float64 {
	covariance := r.slip.Covariance
	for _, twin := range r.twins {
		covariance = covariance.Add(matching.Difference(twin, r.odometry).Outer())
	}
	return covariance.Spread()
}

// onPose takes the word of whichever localiser or mapper speaks on amcl_pose.
func (m *mission) onPose(p *msgs.PoseWithCovarianceStamped) {
	if m.amclStandIn.poses.Outlet != nil && p.Pose.Covariance == m.amclStandIn.said.Pose.Covariance {
		return // our own, which says nothing of the error
	}
	c := &p.Pose.Covariance
	if spread := (matching.Matrix{{c[0], c[1]}, {c[6], c[7]}}).Spread(); geom.Finite(spread) {
		m.poseError, m.localised = deviations*spread, true
	}
}

// byOdometry reports whether nothing corrects the wheels. The mapper does not, on a robot with no lidar.
func (m *mission) byOdometry() bool {
	return m.settings.MapFrame == m.settings.OdomFrame || m.settings.Mapping && !m.localised
}

// reckon keeps the pose's error up to date for a robot that has only its odometry. It counts from the task's start,
// since that is when the goal was put in its place.
func (m *mission) reckon() {
	if m.byOdometry() {
		m.task.driftEstimate.follow(m.pose, m.settings.Robot.OdometryDrift)
		m.poseError = deviations * m.task.driftEstimate.spread()
	}
}

// caveat is what must be said with an arrival that the pose is too uncertain to vouch for, or by a robot that is not as
// described. It is otherwise empty.
func (m *mission) caveat() string {
	if m.poseError <= m.settings.GoalTolerance {
		return m.driver.Mismatch
	}
	text := fmt.Sprintf("its pose may be %.2f m out, which is over the tolerance of %g m", m.poseError, m.settings.GoalTolerance)
	if m.byOdometry() {
		text += ": with no map it has only its odometry to go by"
	}
	return strings.TrimSuffix(text+"; "+m.driver.Mismatch, "; ")
}

// announceArrival logs that the goal has been reached, and how surely. It returns what a client must be told besides.
func (m *mission) announceArrival() (doubt string) {
	switch caveat := m.caveat(); {
	case caveat != "":
		doubt = "reached the goal as far as the robot can tell, but " + caveat
		m.node.Log().Warn(doubt)
	case m.poseError >= 0:
		m.node.Log().Info(fmt.Sprintf("reached the goal; its pose may be %.2f m out", m.poseError))
	default:
		m.node.Log().Info("reached the goal")
	}
	return doubt
}
