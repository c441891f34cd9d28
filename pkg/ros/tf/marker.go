package tf

import (
	"gonum.org/v1/gonum/num/quat"

	"modnav/msgs"
	"modnav/pkg/geom"
)

// Marker takes a pose from the source frame to the target's, and returns it seen from above, headed the way that one
// of its own axes points. It reports false for numbers that are no pose, and for an axis that points up or down.
func (t Transform) Marker(pose msgs.Pose, axis [3]float64) (geom.Pose, bool) {
	const leastShadow = 0.5
	marker, ok := fromMessage(msgs.Transform{Translation: msgs.Vector3(pose.Position), Rotation: pose.Orientation})
	marker = t.compose(marker)
	pointed := rotate(marker.rotation, quat.Number{Imag: axis[0], Jmag: axis[1], Kmag: axis[2]})
	shadow := geom.Vec{X: pointed.Imag, Y: pointed.Jmag}
	return geom.At(marker.Position(), shadow.Angle()), ok && shadow.Len() > leastShadow
}
