package localization

import (
	"bufio"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"modnav/internal/mapfile"
	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/localization/locator"
	"modnav/pkg/localization/matching"
	"modnav/pkg/ros/bag"
)

var (
	logFolder = flag.String("log", "", "measure on the `folder` NAME, which holds NAME.clf.gz, map.yaml and reference.tum")
	moments   = flag.Int("moments", 20, "of a log, from which the robot is looked for")
)

// A moment is one scan of a log.
type moment struct {
	stamp    float64
	odometry geom.Pose
	scan     locator.Scan
	truth    *geom.Pose // nil between the reference's poses
}

func readReference(t *testing.T) map[string]*geom.Pose {
	file, err := os.Open(filepath.Join(*logFolder, "reference.tum"))
	require.NoError(t, err)
	defer file.Close()
	poses := map[string]*geom.Pose{}
	for lines := bufio.NewScanner(file); lines.Scan(); {
		var stamp, x, y, z float64
		var q msgs.Quaternion
		if _, err := fmt.Sscan(lines.Text(), &stamp, &x, &y, &z, &q.X, &q.Y, &q.Z, &q.W); err == nil {
			poses[fmt.Sprintf("%.3f", stamp)] = &geom.Pose{X: x, Y: y, Yaw: q.Yaw()}
		}
	}
	return poses
}

func decode[M any](t *testing.T, m bag.Message) (message M) {
	codec, err := m.Topic.Codec(reflect.TypeFor[M]())
	require.NoError(t, err)
	require.NoError(t, codec.Decode(m.Data, &message))
	return message
}

func readLog(t *testing.T) (*locator.Locator, []moment) {
	if *logFolder == "" {
		t.Skip("a measurement: give -log")
	}
	saved, err := mapfile.Load(filepath.Join(*logFolder, "map.yaml"))
	require.NoError(t, err)
	b, err := bag.Open(filepath.Join(*logFolder, filepath.Base(*logFolder)+".clf.gz"))
	require.NoError(t, err)
	defer b.Close()
	reference := readReference(t)
	var all []moment
	var mount, odometry geom.Pose
	for m, err := range b.Messages(func(*bag.Topic) bool { return true }) {
		require.NoError(t, err)
		switch m.Topic.Name {
		case "/tf_static":
			mount.X = decode[msgs.TFMessage](t, m).Transforms[0].Transform.Translation.X
		case "/odom":
			odometry = decode[msgs.Odometry](t, m).Pose.Pose.Planar()
		case "/scan":
			scan := decode[msgs.LaserScan](t, m)
			var echoes []geom.Vec
			for i, r := range scan.Ranges {
				if r > 0 && r < scan.RangeMax {
					echoes = append(echoes, mount.Apply(geom.Unit(float64(scan.AngleMin+float32(i)*scan.AngleIncrement)).Scale(float64(r))))
				}
			}
			stamp := scan.Header.Stamp.Seconds()
			now := moment{stamp: stamp, odometry: odometry, truth: reference[fmt.Sprintf("%.3f", b.OwnStamp(stamp))]}
			now.scan.Add(echoes, mount.Position())
			all = append(all, now)
		}
	}
	return locator.New(saved), all
}

// A hunt is how the search for the robot went.
type hunt struct {
	found, wrong bool
	driven       float64       // until it was found
	misled       float64       // seconds of motion for which it kept a pose over 1 m out
	longest      time.Duration // of one scan
}

// seek plays a log until the robot is located at a scan that the reference has. Its odometry is shifted by a pose.
func seek(l *locator.Locator, log []moment, shift geom.Pose, carried bool) (h hunt) {
	const farthest = 60
	admitted, moving := false, 0.0
	for i := 1; i < len(log) && h.driven < farthest; i++ {
		now, began := &log[i], time.Now()
		l.Add(&now.scan, shift.Compose(now.odometry))
		h.longest = max(h.longest, time.Since(began))
		step := now.odometry.Position().Dist(log[i-1].odometry.Position())
		admitted = admitted || l.State() != locator.Located
		switch {
		case l.State() != locator.Located:
			h.driven += step
		case now.truth != nil && l.Estimate().Pose.Position().Dist(now.truth.Position()) < 1:
			h.found = true
			return h
		case now.truth != nil && (admitted || !carried):
			h.wrong = true
			return h
		case step > 0.01:
			moving += now.stamp - log[i-1].stamp
			if now.truth != nil {
				h.misled = moving
			}
		}
	}
	return h
}

func summarise(t *testing.T, hunts []hunt) {
	var driven []float64
	var wrong, slow int
	var misled float64
	var longest time.Duration
	for _, h := range hunts {
		if !h.found {
			h.driven = math.Inf(1)
		}
		if h.wrong {
			wrong++
		}
		if h.misled > 5 {
			slow++
		}
		driven, misled, longest = append(driven, h.driven), max(misled, h.misled), max(longest, h.longest)
	}
	t.Logf("of %d: found after %.1f m at the median, %.1f m in 95%%, %.1f m at worst; "+
		"%d misled for over 5 s, and %.1f s at most; slowest scan %v",
		len(hunts), quantile(driven, 0.5), quantile(driven, 0.95), quantile(driven, 1), slow, misled, longest)
	require.Zero(t, wrong, "found wrongly")
}

func TestLogWithNoPose(t *testing.T) {
	l, log := readLog(t)
	random := rand.New(rand.NewPCG(1, 0))
	var hunts []hunt
	for range *moments {
		l.Forget()
		hunts = append(hunts, seek(l, log[random.IntN(len(log)*19/20):], geom.Pose{}, false))
	}
	summarise(t, hunts)
}

// TestLogCarried cuts from one moment of a log to another, and leaves no step in the odometry.
func TestLogCarried(t *testing.T) {
	l, log := readLog(t)
	random := rand.New(rand.NewPCG(2, 0))
	var hunts []hunt
	for len(hunts) < *moments {
		from, to := random.IntN(len(log)*19/20), random.IntN(len(log)*19/20)
		if log[from].truth == nil {
			continue
		}
		l.Suggest(matching.Estimate{Pose: *log[from].truth}, log[from].odometry)
		before := log[from:][:40]
		for i := range before {
			l.Add(&before[i].scan, before[i].odometry)
		}
		hunts = append(hunts, seek(l, log[to:], before[len(before)-1].odometry.Compose(log[to].odometry.Inverse()), true))
	}
	summarise(t, hunts)
}

func TestLogTracking(t *testing.T) {
	l, log := readLog(t)
	log = log[slices.IndexFunc(log, func(m moment) bool { return m.truth != nil }):]
	l.Suggest(matching.Estimate{Pose: *log[0].truth}, log[0].odometry)
	var errors []float64
	var lost, honest int
	for i := range log {
		now := &log[i]
		l.Add(&now.scan, now.odometry)
		if l.State() != locator.Located {
			lost++
		} else if now.truth != nil {
			e := l.Estimate()
			errors = append(errors, e.Pose.Position().Dist(now.truth.Position()))
			if errors[len(errors)-1] < 2*e.Covariance.Spread() {
				honest++
			}
		}
	}
	t.Logf("mean error %.3f m, worst %.3f m; %.0f%% within two stated deviations; lost at %d of %d scans",
		stat.Mean(errors, nil), slices.Max(errors), 100*float64(honest)/float64(len(errors)), lost, len(log))
}
