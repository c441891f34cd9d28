package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"modnav/hardware/robots"
	"modnav/pkg/calibration"
	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

// byFrame puts lidar_2 before lidar_10.
func byFrame(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

func (s *analysis) reportLidars(r *Result) {
	slices.SortFunc(s.Lidars, func(a, b *calibration.Watched) int { return byFrame(a.Frame, b.Frame) })
	var measured, doubts []figures
	parts := [][3]float64{}
	described := s.describedLidars()
	for i, lidar := range s.Lidars {
		values, doubt := s.reportMounting(r, lidar)
		measured, doubts = append(measured, values), append(doubts, doubt)
		if described != nil {
			r.Findings = s.fileFindings(r.Findings, lidar, described[i])
		}
		parts = append(parts, s.reportParts(r, lidar)...)
	}
	if len(measured) > 0 {
		r.Measured["lidars"], r.Uncertainty["lidars"] = measured, doubts
	}
	if slices.ContainsFunc(s.Lidars, func(w *calibration.Watched) bool { return w.Silhouette.Shown() }) {
		r.Measured["parts"] = parts
	}
}

// describedLidars pairs the file's lidars with the bag's, each with the nearest that is left. It is nil unless they are
// as many: a real robot's file needs none.
func (s *analysis) describedLidars() (paired []robots.Lidar) {
	left := slices.Clone(s.file.Lidars)
	if len(left) != len(s.Lidars) {
		return nil
	}
	for _, lidar := range s.Lidars {
		apart := func(l robots.Lidar) float64 {
			offset := lidar.Given.Inverse().Compose(l.Pose)
			return offset.Position().Len() + 0.1*math.Abs(offset.Yaw)
		}
		nearest := slices.MinFunc(left, func(a, b robots.Lidar) int { return cmp.Compare(apart(a), apart(b)) })
		i := slices.Index(left, nearest)
		paired, left = append(paired, nearest), slices.Delete(left, i, i+1)
	}
	return paired
}

// reportMounting gives tf's own number for any part of the pose that the motion does not show, with no uncertainty.
func (s *analysis) reportMounting(r *Result, lidar *calibration.Watched) (values, doubts figures) {
	m := lidar.Mounting()
	given := s.given[lidar.Frame]
	frame := lidar.Frame
	pose := [3]float64{rounded(given.X), rounded(given.Y), rounded(given.Yaw)}
	doubt := [3]any{}
	if m.Yaw.Deviation <= calibration.Vague { // tf's -3.14 would seem far from a measured 3.12
		pose[2] = m.Yaw.Value + geom.Wrap(given.Yaw-m.Yaw.Value)
	}
	var hidden []string
	for i, part := range [...]struct {
		calibration.Measure
		name, unit string
	}{{m.X, "x", "m"}, {m.Y, "y", "m"}, {m.Yaw, "yaw", "rad"}} {
		if part.Deviation > calibration.Vague {
			hidden = append(hidden, part.name)
			continue
		}
		r.row(frame+" "+part.name, withDoubt(part.Measure, part.unit), fmt.Sprintf("%.3f, by tf", pose[i]+0))
		pose[i], doubt[i] = rounded(part.Value), rounded(2*part.Deviation)
	}
	values = figures{"frame": frame, "pose": pose}
	doubts = figures{"frame": frame, "pose": doubt}
	if m.Turned {
		values["upside_down"] = m.UpsideDown
	} else {
		hidden = append(hidden, "which way up it is")
	}
	if len(hidden) > 0 {
		r.NotShown = append(r.NotShown, fmt.Sprintf("the mounting of %s (%s); drive and turn where it sees walls and corners", frame, strings.Join(hidden, ", ")))
	}
	if clock := lidar.Clock(); clock.Deviation < vagueClock {
		r.row(frame+" clock", withDoubt(clock, "s")+" ahead of the odometry's", "")
		values["clock_offset"], doubts["clock_offset"] = rounded(clock.Value), rounded(2*clock.Deviation)
		r.Findings = sensorClockFindings(r.Findings, frame, clock)
	} else {
		r.NotShown = append(r.NotShown, "the clock of "+frame+" against the odometry's; start and stop some turns")
	}
	if stream := s.stream(frame); stream != nil {
		values["rate"] = rounded(timingOf(stream).rate)
	}
	if lidar.Given != given {
		r.Findings = lidar.Mounting().Findings(r.Findings, frame, given) // the inspector was shown it mended
	}
	return values, doubts
}

// fileFindings appends where a lidar of the file differs from the real one. It offers tf's mounting, which is exact where
// it is right, but for what the motion rules out.
func (s *analysis) fileFindings(list []calibration.Finding, lidar *calibration.Watched, described robots.Lidar) []calibration.Finding {
	m, given := lidar.Mounting(), s.given[lidar.Frame]
	if _, faults, _ := m.Mend(calibration.Mount{Pose: described.Pose, UpsideDown: described.UpsideDown}); len(faults) > 0 {
		f := calibration.Finding{
			Key: "lidars", Sensor: lidar.Frame,
			Text:   fmt.Sprintf("%s is not mounted as the file says: the motion shows it %s", lidar.Frame, strings.Join(faults, " and ")),
			Remedy: "measure how it sits, for its entry under lidars",
		}
		if mended, _, _ := m.Mend(given); m.Vouches(given, mended) {
			f.Lines = []string{fmt.Sprintf("pose: [%.3f, %.3f, %.3f]", mended.X, mended.Y, mended.Yaw)}
			f.Remedy = "leave it"
			if mended.UpsideDown != described.UpsideDown {
				f.Lines = append(f.Lines, fmt.Sprint("upside_down: ", mended.UpsideDown))
			}
		}
		f.Remedy += ": only the simulator reads lidars, and a real robot's mounting is in tf"
		list = append(list, f)
	}
	return s.rateFindings(list, "lidars", lidar.Frame, described.Rate)
}

func (s *analysis) rateFindings(list []calibration.Finding, key, frame string, described float64) []calibration.Finding {
	const tolerance = 1.25
	stream := s.stream(frame)
	if stream == nil {
		return list
	}
	if rate := timingOf(stream).rate; rate > 0 && (rate > tolerance*described || described > tolerance*rate) {
		list = append(list, calibration.Finding{
			Key: key, Sensor: frame, Lines: []string{fmt.Sprintf("rate: %.3g", rate)},
			Text:   fmt.Sprintf("%s measures %.3g times a second, though the file says %g", frame, rate, described),
			Remedy: "leave it: only the simulator reads " + key,
		})
	}
	return list
}

func (s *analysis) reportParts(r *Result, lidar *calibration.Watched) (parts [][3]float64) {
	if !lidar.Silhouette.Shown() {
		r.NotShown = append(r.NotShown, "what "+lidar.Frame+" sees of the robot; drive a few metres, with turns")
		return nil
	}
	const listed = 4
	var places []string
	for _, p := range lidar.Silhouette.Parts(nil) {
		parts = append(parts, [3]float64{rounded(p.Centre.X), rounded(p.Centre.Y), rounded(p.Radius)})
		places = append(places, fmt.Sprintf("(%.2f, %.2f)", p.Centre.X, p.Centre.Y))
	}
	if len(places) > listed {
		places = append(places[:listed], fmt.Sprintf("and %d more", len(places)-listed))
	}
	if len(places) == 0 {
		r.row(lidar.Frame+" sees", "nothing of the robot", "")
	} else {
		r.row(lidar.Frame+" sees", "the robot at "+strings.Join(places, ", "), "")
	}
	return parts
}

func (s *analysis) reportRangers(r *Result) {
	var groups []figures
	for kind, name := range [...]string{scan.Sonar: robots.Sonar, scan.Infrared: robots.Infrared} {
		var rates []float64
		var frames []string
		for _, sensor := range s.suite.Sensors {
			if stream := s.stream(sensor.Frame); name != "" && sensor.Kind == scan.Kind(kind) && stream != nil {
				rates = append(rates, timingOf(stream).rate)
				frames = append(frames, sensor.Frame)
			}
		}
		if len(rates) == 0 {
			continue
		}
		groups = append(groups, figures{"kind": name, "count": len(rates), "rate": rounded(quantile(rates, 0.5))})
		described := slices.DeleteFunc(slices.Clone(s.file.Rangers), func(g robots.RangerGroup) bool { return g.Kind != name })
		if len(described) == 1 {
			r.Findings = s.rateFindings(r.Findings, "rangers", frames[0], described[0].Rate)
		}
	}
	if len(groups) > 0 {
		r.Measured["rangers"] = groups
	}
	judged := 0
	for _, ranger := range s.Rangers {
		if ranger.Confirmed() || ranger.Reversed() {
			judged++
		}
	}
	if len(s.Rangers) > 0 {
		r.row("rangers", fmt.Sprintf("%d of %d were driven towards or away from something", judged, len(s.Rangers)), "")
		r.NotShown = append(r.NotShown, "the rangers' mountings, but for whether those few face the wrong way: a cone hides the rest")
	}
	for _, sensor := range s.suite.Sensors {
		if sensor.Kind == scan.Depth {
			r.NotShown = append(r.NotShown, "the mounting of "+sensor.Frame+": only lidars are matched")
		}
	}
}
