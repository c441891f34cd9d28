package check

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"modnav/internal/replay"
	"modnav/pkg/calibration"
)

const (
	// The nodes allow for a clock that is up to a second out. From this much on, that costs speed and is worth mending.
	notableClock, refusedClock = 0.25, 1.0
	vagueClock                 = 0.05
	// A stream that is silent for this long, beyond its period, stops the robot.
	stoppingGap = 0.8
)

// timing is how a stream keeps time.
type timing struct {
	rate       float64
	lead       float64 // of its stamps on the recorder's clock, by the messages that came quickest
	gaps       int     // that would stop the robot
	longestGap float64
}

func quantile(values []float64, share float64) float64 {
	return stat.Quantile(share, stat.Empirical, slices.Sorted(slices.Values(values)), nil)
}

func timingOf(s *replay.Stream) (t timing) {
	t.lead = quantile(s.Leads, 0.95)
	var intervals []float64
	for i := 1; i < len(s.Stamps); i++ {
		if interval := s.Stamps[i] - s.Stamps[i-1]; interval > 0 {
			intervals = append(intervals, interval)
		}
	}
	if len(intervals) == 0 {
		return t
	}
	// The mean, since messages may come in bursts, of all but the pauses.
	pause := 10 * quantile(intervals, 0.5)
	period := stat.Mean(slices.DeleteFunc(slices.Clone(intervals), func(interval float64) bool { return interval > pause }), nil)
	t.rate, t.longestGap = 1/period, slices.Max(intervals)
	for _, interval := range intervals {
		if interval > period+stoppingGap {
			t.gaps++
		}
	}
	return t
}

// stream is nil for a frame that sent nothing.
func (s *analysis) stream(frame string) *replay.Stream {
	for _, stream := range s.streams {
		if stream.Frame == frame && !stream.Odometry {
			return stream
		}
	}
	return nil
}

func (s *analysis) reportStreams(r *Result) {
	i := slices.IndexFunc(s.streams, func(stream *replay.Stream) bool { return stream.Odometry })
	if i < 0 {
		return
	}
	base := timingOf(s.streams[i])
	r.Measured["odometry_rate"], r.Measured["clock_offset"] = rounded(base.rate), rounded(base.lead)
	if math.Abs(base.lead-s.file.ClockOffset) > notableClock || math.Abs(base.lead) > refusedClock {
		r.Findings = append(r.Findings, calibration.Finding{
			Key: "clock_offset", Text: "the odometry is stamped " + aheadOf(base.lead) + " the recorder's clock", Unsafe: math.Abs(base.lead) > refusedClock,
			Remedy: "synchronise the computers, as with chrony, and look for a slow link; with a simulator, set use_sim_time everywhere",
		})
	}
	listed := map[string]bool{} // a ring of rangers is one row
	for _, stream := range s.streams {
		t, name := timingOf(stream), stream.Frame
		if stream.Odometry {
			name = "the odometry"
		}
		if sensor := s.sensor(stream.Frame); !stream.Odometry && !listed[stream.Topic] && (sensor == nil || len(sensor.Rays) == 0) {
			r.Findings = append(r.Findings, s.unusable(stream, t.lead-base.lead))
		}
		if listed[stream.Topic] {
			continue
		}
		listed[stream.Topic] = true
		stamped := "on arrival"
		if usual := quantile(stream.Leads, 0.5); math.Abs(usual) >= 0.005 {
			stamped = aheadOf(usual) + " its arrival"
		}
		r.row(stream.Topic, fmt.Sprintf("%.3g Hz, stamped %s", t.rate, stamped), "")
		if t.gaps > 0 {
			r.Notes = append(r.Notes, fmt.Sprintf("%s has gaps that would stop the robot (%d, the longest of %.1f s), unless the recorder made them", name, t.gaps, t.longestGap))
		}
	}
}

// unusable says why the nodes would make nothing of a sensor, whose stamps lead the odometry's by so much.
func (s *analysis) unusable(stream *replay.Stream, lead float64) calibration.Finding {
	f := calibration.Finding{Key: "tf", Sensor: stream.Frame, Unsafe: true, Text: "nothing on " + stream.Topic + " can be used", Remedy: "mend that, and record again"}
	if math.Abs(lead) > refusedClock/2 {
		f.Key, f.Text = "clock_offset", f.Text+": it is stamped "+aheadOf(lead)+" the odometry"
	} else if sensor := s.sensor(stream.Frame); sensor != nil {
		f.Text += ": " + sensor.Trouble(math.Inf(1))
	}
	return f
}

func sensorClockFindings(list []calibration.Finding, frame string, clock calibration.Measure) []calibration.Finding {
	if !clock.Beyond(notableClock) {
		return list
	}
	return append(list, calibration.Finding{
		Key: "clock_offset", Sensor: frame, Text: fmt.Sprintf("the motion shows the stamps of %s to be %s the odometry's", frame, aheadOf(clock.Value)),
		Remedy: "have both stamped by one clock, with the time of the measurement",
	})
}

func aheadOf(lead float64) string {
	if lead > 0 {
		return fmt.Sprintf("%.2f s ahead of", lead)
	}
	return fmt.Sprintf("%.2f s behind", math.Abs(lead))
}
