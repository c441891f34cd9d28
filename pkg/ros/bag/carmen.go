package bag

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
)

const (
	// CARMEN is the Format of a log of the Carnegie Mellon Robot Navigation Toolkit.
	CARMEN = "CARMEN"

	// Logs write no echo as their greatest range, give or take a few centimetres. It may be as low as 50 m.
	noEchoShare, farthestEcho = 0.99, 50.0
	// A stamp that goes back by more than this is from a clock that was set, and not merely late.
	mostDisorder = 5.0
	// fastest is a speed, in m/s or rad/s, above which a step of the odometry is a jump and no motion.
	fastest = 10.0
)

// A logSurvey is what must be known of a whole log before its first scan can be made a message.
type logSurvey struct {
	kind     string // of the lines that are used
	stamps   []float64
	farthest float32
	mount    geom.Pose
	unsteady bool // the laser's pose is not at one place on the odometry's, as in a corrected log
}

// convertLog makes a temporary MCAP file of a CARMEN log, as a robot would have sent it: each scan on /scan, after the
// odometry of its own line on /odom.
func (f *file) convertLog(source *os.File) (*os.File, error) {
	s, err := f.surveyLog(source)
	if err != nil {
		return nil, err
	}
	converted, err := f.temporary("log.mcap")
	if err != nil {
		return nil, err
	}
	out := bufio.NewWriter(converted)
	w, err := NewWriter(out, CARMEN, nil)
	if err != nil {
		return nil, err
	}
	f.Format, f.ownStamps, f.steadyStamps = CARMEN, s.stamps, f.steady(s.stamps)
	s.write(w, source, f.steadyStamps)
	if err := cmp.Or(w.Close(), out.Flush()); err != nil {
		return nil, fmt.Errorf("cannot unpack it (%w); set TMPDIR to a folder with room", err)
	}
	return converted, nil
}

func (f *file) surveyLog(source io.ReaderAt) (*logSurvey, error) {
	surveys := map[string]*logSurvey{}
	var offset *float64
	for line, err := range logLines(source) {
		switch {
		case err != nil:
			f.complain("%s: at line %d: %v", f.name, line.number, err)
		case line.kind == offsetParameter:
			offset = new(line.laser.X)
		default:
			mount := line.odometry.Inverse().Compose(line.laser)
			if surveys[line.kind] == nil {
				surveys[line.kind] = &logSurvey{kind: line.kind, mount: mount}
			}
			s := surveys[line.kind]
			s.stamps = append(s.stamps, line.stamp)
			s.farthest = max(s.farthest, slices.Max(line.ranges))
			s.unsteady = s.unsteady || mount.Position().Dist(s.mount.Position()) > 0.02
		}
	}
	s := cmp.Or(surveys[oldLaser], surveys[newLaser])
	switch {
	case s == nil && len(f.Damage) > 0:
		return nil, fmt.Errorf("no scan can be read: %s", f.Damage[0])
	case s == nil:
		return nil, errors.New("it is a CARMEN log with no scans: it has no FLASER or ROBOTLASER1 line")
	case offset != nil && (s.kind == oldLaser || s.unsteady):
		s.mount = geom.Pose{X: *offset}
	case s.unsteady:
		s.mount = geom.Pose{}
	}
	return s, nil
}

// steady returns stamps that rise, and by no less than half their usual step. The order of a log's lines is the true
// one, whereas its stamps come in bursts and may run backwards.
func (f *file) steady(stamps []float64) []float64 {
	steps, backwards := []float64{}, 0
	for i := 1; i < len(stamps); i++ {
		steps = append(steps, math.Abs(stamps[i]-stamps[i-1]))
		if stamps[i] < stamps[i-1] {
			backwards++
		}
	}
	if backwards > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("%d stamps run backwards; the scans are taken in the file's order", backwards))
	}
	usual := 0.1
	slices.Sort(steps)
	if len(steps) > 0 && steps[len(steps)/2] > 0 {
		usual = steps[len(steps)/2]
	}
	steady, offset := slices.Clone(stamps), 0.0
	for i := 1; i < len(steady); i++ {
		if stamps[i]+offset < steady[i-1]-mostDisorder {
			offset = steady[i-1] + usual - stamps[i]
		}
		steady[i] = max(stamps[i]+offset, steady[i-1]+max(usual/2, 0.001))
	}
	return steady
}

// OwnStamp returns the stamp that the file itself has for the scan with the given one. They differ only in a log.
func (b *Bag) OwnStamp(stamp float64) float64 {
	const rounding = 1e-5
	i, _ := slices.BinarySearch(b.steadyStamps, stamp-rounding)
	if i == len(b.steadyStamps) {
		return stamp
	}
	return b.ownStamps[i]
}

func (s *logSurvey) write(w *Writer, source io.ReaderAt, stamps []float64) {
	const base, laser = "base_link", "laser"
	mounts := w.Topic(topics.TFStatic.Channel())
	odom := w.Topic(topics.Odom.Channel())
	scans := w.Topic(topics.Scan.Channel())
	var before geom.Pose
	i := 0
	for line, err := range logLines(source) {
		if err != nil || line.kind != s.kind || i == len(stamps) {
			continue
		}
		header := msgs.HeaderAt(stamps[i], base)
		at := int64(header.Stamp.Sec)*1e9 + int64(header.Stamp.Nanosec)
		odometry := msgs.Odometry{Header: msgs.HeaderAt(stamps[i], "odom"), ChildFrameID: base}
		odometry.Pose.Pose = msgs.PoseOf(line.odometry)
		if i == 0 {
			mount := msgs.TransformStamped{Header: header, ChildFrameID: laser, Transform: msgs.TransformOf(s.mount)}
			mounts(at, &msgs.TFMessage{Transforms: []msgs.TransformStamped{mount}})
		} else {
			odometry.Twist.Twist = twistOf(before.Inverse().Compose(line.odometry), stamps[i]-stamps[i-1])
		}
		odom(at, &odometry)
		scans(at, &msgs.LaserScan{
			Header: msgs.HeaderAt(stamps[i], laser), Ranges: line.ranges, RangeMax: noEchoShare * min(s.farthest, farthestEcho),
			AngleMin: float32(line.first), AngleIncrement: float32(line.step),
			AngleMax: float32(line.first + line.step*float64(len(line.ranges)-1)),
		})
		before = line.odometry
		i++
	}
}

func twistOf(step geom.Pose, seconds float64) msgs.Twist {
	if max(math.Abs(step.X), math.Abs(step.Yaw)) > fastest*seconds {
		return msgs.Twist{}
	}
	return msgs.TwistOf(geom.Velocity{Speed: step.X / seconds, TurnRate: step.Yaw / seconds})
}
