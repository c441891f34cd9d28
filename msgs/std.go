// Package msgs defines every message once, as a plain struct whose fields are in wire order.
//
// A ROS field's name is the Go name in snake case. Types that other ROS packages define are listed in
// names.go; all others are modnav's own.
package msgs

import "math"

// Time is builtin_interfaces/Time.
type Time struct {
	Sec     int32
	Nanosec uint32
}

// TimeAt returns the stamp of a time on the bus's clock.
func TimeAt(seconds float64) Time {
	whole := math.Floor(seconds)
	nanos := math.Round((seconds - whole) * 1e9)
	if nanos >= 1e9 {
		whole, nanos = whole+1, 0
	}
	return Time{Sec: int32(whole), Nanosec: uint32(nanos)}
}

// Seconds returns the stamp as a time on the bus's clock.
func (t Time) Seconds() float64 { return float64(t.Sec) + float64(t.Nanosec)/1e9 }

// Header is std_msgs/Header.
type Header struct {
	Stamp   Time
	FrameID string
}

// HeaderAt returns the header for a time and a frame.
func HeaderAt(seconds float64, frame string) Header {
	return Header{Stamp: TimeAt(seconds), FrameID: frame}
}

// Clock is rosgraph_msgs/Clock.
type Clock struct{ Clock Time }

// Duration is builtin_interfaces/Duration.
type Duration Time

// DurationOf returns a length of time, cut to what the message can hold.
func DurationOf(seconds float64) Duration { return Duration(TimeAt(min(seconds, math.MaxInt32))) }

// Seconds is the duration as a number.
func (d Duration) Seconds() float64 { return Time(d).Seconds() }

// Empty is std_msgs/Empty.
type Empty struct{}
