package calibration

import (
	"cmp"
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
	"modnav/pkg/robot"
)

// How many samples of the odometry and pairs of scans are kept: few on a robot, whose driver waits for each fit.
const (
	liveSamples, livePairs = 300, 40
	bagSamples, bagPairs   = 12_000, 2000
)

const (
	// A driving robot may match this many pairs of each lidar's scans in a row, and earns another in this many seconds.
	burst, secondsPerPair = 16.0, 3.0
	// A localiser's motion is held against the wheels' after this much, and vouches for them for this long.
	witnessStride, vouchedFor = 0.3, 5.0
)

// Inspector is all the checks of one robot.
type Inspector struct {
	Base    *Response
	Lidars  []*Watched
	Rangers []*Ranger

	file       robot.Robot
	live       bool
	poseSource poseSource
	news       bool
}

// Watched is all that is measured of one lidar.
type Watched struct {
	*Lidar
	Silhouette Silhouette

	credit, creditAt float64 // pairs
	unvouched        int     // pairs since a localiser last bore the wheels out
}

// NewInspector returns one that uses all the data it is given, as for a bag. Call Conclude after the last.
func NewInspector(file *robot.Robot) *Inspector {
	return &Inspector{Base: NewResponse(anyBase(file), bagSamples), file: *file}
}

// NewLiveInspector returns one for a driving robot. It forgets, and it works hard only while something seems amiss.
func NewLiveInspector(file *robot.Robot) *Inspector {
	return &Inspector{Base: NewResponse(file, liveSamples), file: *file, live: true}
}

// Restart is for when time has jumped.
func (in *Inspector) Restart() {
	in.Base.Restart()
	in.poseSource = poseSource{}
}

// Sighting is a lidar's scan, and how it was placed.
type Sighting struct {
	Frame    string
	Mount    Mount
	Scan     *scan.Scan
	Reading  *scan.Reading // nil for a cloud
	Odometry scan.Odometry
	Clock    float64 // how far the lidar's was taken to be ahead of the odometry's
}

// Scan takes in a lidar's.
func (in *Inspector) Scan(s Sighting) {
	w := in.lidar(s.Frame, s.Mount)
	if s.Reading != nil && w.Silhouette.Add(s.Reading, s.Scan.Base) {
		in.news = true
	}
	if in.live && !in.worthMatching(w, s.Scan.Time) {
		w.Rest()
	} else if w.Add(s.Scan, s.Odometry, s.Clock) {
		w.credit--
		w.unvouched++
		in.news = true
	}
}

// lidar starts afresh when a mounting is changed.
func (in *Inspector) lidar(frame string, mount Mount) *Watched {
	const moved = 0.002
	i := slices.IndexFunc(in.Lidars, func(w *Watched) bool { return w.Frame == frame })
	if i < 0 {
		i, in.Lidars = len(in.Lidars), append(in.Lidars, nil)
	}
	if w := in.Lidars[i]; w == nil || w.Given.UpsideDown != mount.UpsideDown || w.Given.Position().Dist(mount.Position())+math.Abs(geom.Wrap(w.Given.Yaw-mount.Yaw)) > moved {
		capacity := bagPairs
		if in.live {
			capacity = livePairs
		}
		in.Lidars[i] = &Watched{Lidar: NewLidar(frame, mount, capacity), Silhouette: Silhouette{Frame: frame, Body: in.file.Footprint}, credit: burst}
		in.news = true
	}
	return in.Lidars[i]
}

// worthMatching leaves a robot's only lidar alone while a localiser, which has matched its scans already, bears the wheels
// out. What that makes of several lidars does not tell them apart.
func (in *Inspector) worthMatching(w *Watched, now float64) bool {
	w.credit = min(burst, w.credit+max(0, now-w.creditAt)/secondsPerPair)
	w.creditAt = now
	return w.credit >= 1 && (len(in.Lidars) > 1 || now > in.poseSource.vouchedUntil)
}

// Range takes in a ranger's reading.
func (in *Inspector) Range(frame string, s *scan.Scan) {
	i := slices.IndexFunc(in.Rangers, func(r *Ranger) bool { return r.Frame == frame })
	if i < 0 {
		i, in.Rangers = len(in.Rangers), append(in.Rangers, &Ranger{Frame: frame})
	}
	in.news = in.Rangers[i].Add(s) || in.news
}

// A poseSource is a mapper or a localiser.
type poseSource struct {
	heard          bool
	pose, odometry geom.Pose
	vouchedUntil   float64
}

// Located takes in the pose that a mapper or a localiser has found at a time, and the odometry's then.
func (in *Inspector) Located(time float64, pose, odometry geom.Pose) {
	const slack, asideShare, aheadShare, turnShare = 0.01, 0.05, 0.12, 0.15
	w := &in.poseSource
	wheels := w.odometry.Inverse().Compose(odometry)
	seen := w.pose.Inverse().Compose(pose)
	if w.heard && stride(wheels) < witnessStride {
		return
	}
	miss, size := wheels.Inverse().Compose(seen), stride(wheels)
	w.vouchedUntil = 0
	if w.heard && math.Abs(miss.Y) < slack+asideShare*size && math.Abs(miss.X) < slack+aheadShare*size && math.Abs(miss.Yaw) < turnShare*size {
		w.vouchedUntil = time + vouchedFor
		for _, lidar := range in.Lidars {
			lidar.unvouched = 0
		}
	}
	w.heard = true
	w.pose = pose
	w.odometry = odometry
}

// Review is for a driving robot to call often. It reports whether the findings may have changed.
func (in *Inspector) Review() (news bool) {
	news, in.news = in.Base.Review() || in.news, false
	return news
}

// Surest returns the lidar that knows the odometry's scale best, or nil.
func (in *Inspector) Surest() *Watched {
	if len(in.Lidars) == 0 {
		return nil
	}
	return slices.MinFunc(in.Lidars, func(a, b *Watched) int {
		return cmp.Compare(a.deviations[distanceScale], b.deviations[distanceScale])
	})
}

// Findings appends all the ways in which the robot is worse than described.
func (in *Inspector) Findings(list []Finding) []Finding {
	before := len(list)
	for _, w := range in.Lidars {
		list = w.Mounting().Findings(list, w.Frame, w.Given)
	}
	// Scans that are placed wrongly are bent by the motion, and put the robot's parts in the wrong place.
	if len(list) == before && len(in.Lidars) > 0 {
		// A driving robot matches scans just when its wheels slip, which they may do for a while.
		if surest := in.Surest(); !in.live || surest.unvouched > livePairs {
			list = surest.ScaleFindings(list, in.file.OdometryDrift)
		}
		for _, w := range in.Lidars {
			list = w.Silhouette.Findings(list)
		}
	}
	for _, r := range in.Rangers {
		list = r.Findings(list)
	}
	return in.Base.Findings(list)
}
