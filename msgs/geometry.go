package msgs

import (
	"math"

	"modnav/pkg/geom"
)

// Vector3 is geometry_msgs/Vector3.
type Vector3 struct{ X, Y, Z float64 }

// Point is geometry_msgs/Point.
type Point struct{ X, Y, Z float64 }

// Quaternion is geometry_msgs/Quaternion.
type Quaternion struct{ X, Y, Z, W float64 }

// QuaternionOf returns the rotation by yaw about the vertical.
func QuaternionOf(yaw float64) Quaternion {
	sin, cos := math.Sincos(yaw / 2)
	return Quaternion{Z: sin, W: cos}
}

// Yaw returns the direction of the rotated x axis, seen from above. q need not be normalised.
func (q Quaternion) Yaw() float64 {
	return math.Atan2(2*(q.W*q.Z+q.X*q.Y), q.W*q.W+q.X*q.X-q.Y*q.Y-q.Z*q.Z)
}

// Pose is geometry_msgs/Pose.
type Pose struct {
	Position    Point
	Orientation Quaternion
}

// PoseOf lifts a pose on the floor into three dimensions.
func PoseOf(p geom.Pose) Pose {
	return Pose{Position: Point{X: p.X, Y: p.Y}, Orientation: QuaternionOf(p.Yaw)}
}

// Planar returns the pose seen from above.
func (p Pose) Planar() geom.Pose {
	return geom.Pose{X: p.Position.X, Y: p.Position.Y, Yaw: p.Orientation.Yaw()}
}

// PoseStamped is geometry_msgs/PoseStamped. As a goal, an orientation of all zeros means any heading.
type PoseStamped struct {
	Header Header
	Pose   Pose
}

// PoseWithCovariance is geometry_msgs/PoseWithCovariance.
type PoseWithCovariance struct {
	Pose       Pose
	Covariance [36]float64
}

// PoseWithCovarianceStamped is geometry_msgs/PoseWithCovarianceStamped.
type PoseWithCovarianceStamped struct {
	Header Header
	Pose   PoseWithCovariance
}

// Twist is geometry_msgs/Twist.
type Twist struct{ Linear, Angular Vector3 }

// TwistOf lifts a velocity on the floor into three dimensions.
func TwistOf(v geom.Velocity) Twist {
	return Twist{Linear: Vector3{X: v.Speed, Y: v.Side}, Angular: Vector3{Z: v.TurnRate}}
}

// Planar returns the part that is along the floor.
func (t Twist) Planar() geom.Velocity {
	return geom.Velocity{Speed: t.Linear.X, Side: t.Linear.Y, TurnRate: t.Angular.Z}
}

// TwistStamped is geometry_msgs/TwistStamped.
type TwistStamped struct {
	Header Header
	Twist  Twist
}

// TwistWithCovariance is geometry_msgs/TwistWithCovariance.
type TwistWithCovariance struct {
	Twist      Twist
	Covariance [36]float64
}

// Transform is geometry_msgs/Transform.
type Transform struct {
	Translation Vector3
	Rotation    Quaternion
}

// TransformOf lifts a pose on the floor into three dimensions.
func TransformOf(p geom.Pose) Transform {
	return Transform{Translation: Vector3{X: p.X, Y: p.Y}, Rotation: QuaternionOf(p.Yaw)}
}

// MountOf is TransformOf for a sensor, which may hang upside down.
func MountOf(p geom.Pose, upsideDown bool) Transform {
	t := TransformOf(p)
	if upsideDown {
		t.Rotation = Quaternion{X: t.Rotation.W, Y: t.Rotation.Z} // the yaw, then a roll of π
	}
	return t
}

// TransformStamped is geometry_msgs/TransformStamped: the child's pose in the header's frame.
type TransformStamped struct {
	Header       Header
	ChildFrameID string
	Transform    Transform
}

// TFMessage is tf2_msgs/TFMessage.
type TFMessage struct{ Transforms []TransformStamped }

// EstimateOf returns a planar pose with its covariance in x, y and yaw.
func EstimateOf[Row ~[3]float64](p geom.Pose, covariance [3]Row) PoseWithCovariance {
	e, axes := PoseWithCovariance{Pose: PoseOf(p)}, [3]int{0, 1, 5}
	for i, row := range covariance {
		for j, value := range row {
			e.Covariance[6*axes[i]+axes[j]] = value
		}
	}
	return e
}
