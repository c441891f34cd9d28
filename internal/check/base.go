package check

import (
	"fmt"
	"math"
	"strings"

	"modnav/pkg/calibration"
	"modnav/pkg/robot"
)

func (s *analysis) reportBase(r *Result) {
	if s.commands == "" {
		r.NotShown = append(r.NotShown, "the delay, the lag and the limits: the bag has no commands; record cmd_vel too")
		return
	}
	s.reportResponse(r)
	file := &s.file.Robot
	var gentle []string
	limit := func(t calibration.Trait, key, unit string, described float64) (calibration.Measure, bool) {
		m, shown := s.measured.Measure(t)
		if shown {
			r.measure(key, m, unit, fmt.Sprintf("%g", described))
		}
		return m, shown
	}
	bound := func(t calibration.Trait, key, unit string, described float64) (calibration.Measure, bool) {
		m, shown := limit(t, key, unit, described)
		if shown {
			return m, true
		}
		gentle = append(gentle, key)
		if least := s.measured.AtLeast(t); least > 0 {
			r.row(key, fmt.Sprintf("at least %.2g %s", least, unit), fmt.Sprintf("%g", described))
		}
		return m, false
	}
	up, upShown := bound(calibration.Acceleration, "acceleration", "m/s²", file.MaxAcceleration)
	both, downShown := bound(calibration.Braking, "braking", "m/s²", file.MaxAcceleration)
	if upShown && (!downShown || up.Value+2*up.Deviation < both.Value+2*both.Deviation) {
		both = up // the file has one number, which must hold either way
	}
	if upShown || downShown {
		r.Measured["max_acceleration"], r.Uncertainty["max_acceleration"] = rounded(both.Value), rounded(2*both.Deviation)
	}
	bound(calibration.TurnAcceleration, "max_turn_acceleration", "rad/s²", file.MaxTurnAcceleration)
	if len(gentle) > 0 {
		r.NotShown = append(r.NotShown, strings.Join(gentle, ", ")+": the commands changed too gently, or the odometry came too seldom; "+
			"go from rest to full speed and back in single steps, ahead and in a turn")
	}
	// These show only where a command asked for more, which no driving needs to.
	limit(calibration.TopSpeed, "max_speed", "m/s", file.MaxSpeed)
	limit(calibration.TopReverseSpeed, "max_reverse_speed", "m/s", file.MaxReverseSpeed)
	limit(calibration.TopSideSpeed, "max_side_speed", "m/s", file.MaxSideSpeed)
	limit(calibration.TopTurnRate, "max_turn_rate", "rad/s", file.MaxTurnRate)
	limit(calibration.TurnRadius, "min_turn_radius", "m", file.MinTurnRadius)
	limit(calibration.CommandTimeout, "command_timeout", "s", s.file.CommandTimeout)
}

func (s *analysis) reportResponse(r *Result) {
	file := &s.file.Robot
	whole, shown := s.measured.Measure(calibration.ResponseTime)
	if !shown {
		r.NotShown = append(r.NotShown, "the delay and the lag: the base seldom changed its speed, or not as "+s.commands+" told it to")
		return
	}
	r.measure("response_time", whole, "s", fmt.Sprintf("%.3g, as command_delay and motor_lag together", file.ResponseTime()))
	lag, shown := s.measured.Measure(calibration.MotorLag)
	if !shown {
		r.NotShown = append(r.NotShown, "how much of the response time is delay, and how much lag; make sudden small changes of speed")
		return
	}
	delay := calibration.Measure{Value: whole.Value - lag.Value, Deviation: math.Hypot(whole.Deviation, lag.Deviation)}
	r.measure("command_delay", delay, "s", fmt.Sprintf("%g", file.CommandDelay))
	r.measure("motor_lag", lag, "s", fmt.Sprintf("%g", file.MotorLag))
}

// vagueScale is the deviation beyond which a scale is not worth giving.
const vagueScale = 0.03

func (s *analysis) reportOdometry(r *Result) {
	lidar := s.Surest()
	if lidar == nil {
		r.NotShown = append(r.NotShown, "the odometry's scale: there is no lidar to hold it against")
		return
	}
	distance, turn := lidar.Scales()
	allowed := fmt.Sprintf("1 ± %g, by odometry_drift", s.file.OdometryDrift)
	if distance.Deviation < vagueScale {
		r.measure("odometry_scale", distance, "", allowed)
	} else {
		r.NotShown = append(r.NotShown, "the scale of the odometry's distances; drive further, towards things that the lidar sees")
	}
	if turn.Deviation < vagueScale {
		r.measure("odometry_turn_scale", turn, "", allowed)
	} else if s.file.Drive() == robot.Car {
		r.NotShown = append(r.NotShown, "the scale of the odometry's turns; drive a circle each way")
	} else {
		r.NotShown = append(r.NotShown, "the scale of the odometry's turns; turn right round each way")
	}
}
