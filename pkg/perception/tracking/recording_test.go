package tracking_test

import (
	"math"
	"reflect"
	"slices"
	"sort"
	"testing"

	"modnav/internal/testkit"
	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
	"modnav/pkg/perception/tracking"
	"modnav/pkg/ros/bag"
)

func read[M any](t *testing.T, name, topic string) (all []M) {
	t.Helper()
	b, err := bag.Open(testkit.Shared(t, "data/bags/"+name))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = b.Close() })
	for raw, err := range b.Messages(func(c *bag.Topic) bool { return c.Name == topic }) {
		if err != nil {
			t.Fatal(err)
		}
		codec, err := raw.Topic.Codec(reflect.TypeFor[M]())
		if err != nil {
			t.Fatal(err)
		}
		var m M
		if err := codec.Decode(raw.Data, &m); err != nil {
			t.Fatal(err)
		}
		all = append(all, m)
	}
	return all
}

type path func(time float64) geom.Pose

func (p path) PoseAt(time float64) geom.Pose { return p(time) }

// moversIn returns the movers after each scan of a recording.
func moversIn(scans []msgs.LaserScan, mount geom.Pose, baseAt func(time float64) geom.Pose) [][]tracking.Mover {
	tracker, lidar, found := &tracking.Tracker{}, scan.NewConditioner(geom.Disc(0.1)), make([][]tracking.Mover, len(scans))
	for i, m := range scans {
		lidar.Add(&scan.Reading{Time: m.Header.Stamp.Seconds(), Ranges: m.Ranges, Geometry: scan.Geometry{
			Mount: mount.Position(), Bearing: mount.Yaw + float64(m.AngleMin), Step: float64(m.AngleIncrement),
			MinRange: float64(m.RangeMin), MaxRange: float64(m.RangeMax),
		}}, path(baseAt))
		tracker.Add(0, &lidar.Scan)
		tracker.Movers(lidar.Time, func(m tracking.Mover) { found[i] = append(found[i], m) })
	}
	return found
}

// A Neato's scans are slow, noisy, skewed by turning, and mostly without an echo.
func TestARealNeatoSeldomSeesAMoverInItsRoom(t *testing.T) {
	odometry := read[msgs.Odometry](t, "neato_fsm", "/odom")
	found := moversIn(read[msgs.LaserScan](t, "neato_fsm", "/scan"), geom.Pose{X: -0.084, Yaw: math.Pi}, func(time float64) geom.Pose {
		next := sort.Search(len(odometry), func(i int) bool { return odometry[i].Header.Stamp.Seconds() > time })
		m := &odometry[max(0, next-1)]
		return m.Pose.Pose.Planar().Advance(m.Twist.Twist.Planar(), time-m.Header.Stamp.Seconds())
	})
	// Whether anyone walked by is not recorded, so a few are allowed.
	scans, withMovers := len(found), len(slices.DeleteFunc(found, func(movers []tracking.Mover) bool { return len(movers) == 0 }))
	if t.Logf("movers in %d of %d scans", withMovers, scans); withMovers > scans/10 {
		t.Fail()
	}
}

func TestFollowsRealPeopleByTheirLegs(t *testing.T) {
	const wall = 4.4 // it runs across the lidar's view just short of this
	found := moversIn(read[msgs.LaserScan](t, "people_stationary.bag", "/scan"), geom.Pose{}, func(float64) geom.Pose { return geom.Pose{} })
	withPeople, inWall := 0, 0
	for _, movers := range found {
		withPeople += min(len(movers), 1)
		for _, m := range movers {
			if m.Position.X > wall && m.Position.Y > 0 && m.Position.Y < 2 && m.Unseen == 0 {
				inWall++
			}
		}
	}
	t.Logf("movers in %d of %d scans, and %d in the wall", withPeople, len(found), inWall)
	if withPeople < len(found)*8/10 || inWall > len(found)/50 {
		t.Fail()
	}
}
