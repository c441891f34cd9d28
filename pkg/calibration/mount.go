package calibration

import (
	"fmt"
	"math"
	"strings"

	"modnav/pkg/geom"
)

const (
	degree = math.Pi / 180

	// A mounting that is further out than the first of each matters, and than the second defeats the guard.
	notableYaw, unsafeYaw       = 1.5 * degree, 6 * degree
	notableOffset, unsafeOffset = 0.04, 0.2

	// Vague is the deviation, in m or rad, beyond which a part of a mounting is not worth giving.
	Vague = 0.05
)

// Mount is where a sensor sits on a robot.
type Mount struct {
	geom.Pose
	UpsideDown bool
}

// Mounting is a mount as measured. A deviation is +Inf until there has been a fit.
type Mounting struct {
	X, Y, Yaw Measure
	// Turned says that the robot has turned enough to show whether the sensor is UpsideDown.
	Turned, UpsideDown bool
}

// Mend returns a mount with those of its parts replaced that the measurement rules out, and how it was wrong, which is
// empty if it was not.
func (m Mounting) Mend(described Mount) (mended Mount, faults []string, unsafe bool) {
	mended = described
	if m.Turned && m.UpsideDown != described.UpsideDown {
		mended.UpsideDown = m.UpsideDown
		faults = append(faults, "the other way up")
		unsafe = true
	}
	sideOf := func(value float64, positive, negative string) string {
		if value > 0 {
			return positive
		}
		return negative
	}
	if off := (Measure{geom.Wrap(m.Yaw.Value - described.Yaw), m.Yaw.Deviation}); off.Beyond(notableYaw) {
		mended.Yaw, unsafe = m.Yaw.Value, unsafe || math.Abs(off.Value) > unsafeYaw
		fault := fmt.Sprintf("turned %.0f° to the %s", math.Abs(off.Value)/degree, sideOf(off.Value, "left", "right"))
		if doubt := 2 * off.Deviation / degree; doubt > 2 {
			fault += fmt.Sprintf(" (give or take %.0f°)", doubt)
		}
		faults = append(faults, fault)
	}
	if off := m.X.Less(described.X); off.Beyond(notableOffset) {
		mended.X, unsafe = m.X.Value, unsafe || off.Beyond(unsafeOffset)
		faults = append(faults, fmt.Sprintf("%.2f m further %s", math.Abs(off.Value), sideOf(off.Value, "forward", "back")))
	}
	if off := m.Y.Less(described.Y); off.Beyond(notableOffset) {
		mended.Y, unsafe = m.Y.Value, unsafe || off.Beyond(unsafeOffset)
		faults = append(faults, fmt.Sprintf("%.2f m further %s", math.Abs(off.Value), sideOf(off.Value, "left", "right")))
	}
	return mended, faults, unsafe
}

// Vouches reports whether each part of a mount that Mend replaced is known well enough to be used.
func (m Mounting) Vouches(described, mended Mount) bool {
	return (mended.X == described.X || m.X.Deviation <= Vague) &&
		(mended.Y == described.Y || m.Y.Deviation <= Vague) &&
		(mended.Yaw == described.Yaw || m.Yaw.Deviation <= Vague)
}

// Findings appends a mounting that is not as tf gives it.
func (m Mounting) Findings(list []Finding, frame string, given Mount) []Finding {
	mended, faults, unsafe := m.Mend(given)
	if len(faults) == 0 {
		return list
	}
	roll := 0.0
	if mended.UpsideDown {
		roll = math.Pi
	}
	remedy := fmt.Sprintf("correct its transform to x %.2f, y %.2f, yaw %.3f, roll %.4g", mended.X, mended.Y, mended.Yaw, roll)
	if !m.Vouches(given, mended) {
		remedy = "measure how it sits, and correct its transform"
	}
	if mended.UpsideDown != given.UpsideDown {
		remedy += ", unless it is the odometry that turns the wrong way"
	}
	return append(list, Finding{
		Key: "tf", Sensor: frame, Remedy: remedy, Unsafe: unsafe,
		Text: fmt.Sprintf("%s is not mounted as tf says: the motion shows it %s", frame, strings.Join(faults, " and ")),
	})
}
