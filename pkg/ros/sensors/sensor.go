package sensors

import (
	"math"

	"modnav/pkg/perception/scan"
)

var never = math.Inf(-1)

// Sensor is one lidar, ranger or camera, and its latest scan, whose time is on the node's clock.
type Sensor struct {
	StreamMonitor
	*scan.Conditioner
	Topic, Frame string
	Index        int // in Set.Sensors
	// ClockOffset is how far its clock is ahead of the node's.
	ClockOffset float64

	measured       float64 // when the latest message came that held a measurement
	conditioned    float64 // the stamp of the latest reading that was
	deep           bool    // it sends clouds or depth images
	freezeDetector freezeDetector
	timing         scan.Timing
}

// Alive reports whether the sensor is delivering readings.
func (s *Sensor) Alive(now float64) bool { return len(s.Rays) > 0 && !s.Blind && !s.Overdue(now) }

// Validity is the recent share of readings that came, and were neither faulty nor a lost echo.
func (s *Sensor) Validity(now float64) float64 {
	if len(s.Rays) == 0 || s.Overdue(now) {
		return 0
	}
	return s.Valid
}

// Trouble says in a sentence why the sensor is not alive.
func (s *Sensor) Trouble(now float64) string {
	switch {
	case s.Overdue(now) || !s.Blind || s.deep && s.refusal != "":
		return "sensor " + s.Frame + " " + s.complaint()
	case s.Kind == scan.Lidar:
		return "sensor " + s.Frame + " has lost all its echoes at once, and reports only NaN, 0 or infinity"
	default:
		return "sensor " + s.Frame + " reports only NaN, or hears only the robot itself"
	}
}

// due is when the next measurement should come.
func (s *Sensor) due() float64 { return s.measured + s.Period() }

// firstBeamAt returns when the sweep with the latest stamp began, on the node's clock.
//
// Drivers stamp a sweep at its start or at its end, and do not say which. It is the end if scans arrive sooner after
// their stamps than a sweep lasts. The sensor is taken to share the base's clock, unless it would then see the future.
// What all that gets wrong shows once the robot changes its speed, and is corrected from then on.
func (s *Sensor) firstBeamAt(sweep float64, base *Odometry) float64 {
	start := s.stamp
	if age := base.monitor.lead() - s.lead(); age < 0.85*sweep {
		start -= sweep
	}
	s.ClockOffset = base.ClockOffset()
	if ahead := s.lead() - s.ClockOffset; ahead > usualLatency {
		s.ClockOffset += ahead
	}
	s.ClockOffset -= s.timing.Correction
	return start - s.ClockOffset
}

// sweepTime is how long a scan took, or 0 if its driver gives no time that can be true.
func sweepTime(beams int, beamTime, period float64) float64 {
	sweep := math.Abs(beamTime) * float64(beams-1)
	if !(sweep <= 1.5*period) {
		return 0
	}
	return sweep
}
