package replay

import (
	"bufio"
	"cmp"
	"os"

	"modnav/internal/tum"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
	"modnav/pkg/ros/bag"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/tf"
)

// A trajectory writes where the robot was believed to be at each scan, in TUM's format. It leaves out the scans at
// which the robot knew that it was not located.
type trajectory struct {
	*tally
	bag  *bag.Bag
	file *os.File
	out  *bufio.Writer

	correction *geom.Pose // the localizer's best, which tf follows only gradually
	poses      int
}

func startTrajectory(path string, b *bag.Bag, t *tally) (*trajectory, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	j := &trajectory{tally: t, bag: b, file: file, out: bufio.NewWriter(file)}
	bus.Subscribe(t.node, topics.AMCLPose, func(m *msgs.PoseWithCovarianceStamped) {
		if odometry, known := t.suite.At(m.Header.Stamp.Seconds()); known {
			j.correction = new(m.Pose.Pose.Planar().Compose(odometry.Inverse()))
		}
	})
	return j, nil
}

// add is called once the nodes have had the scan with that stamp.
func (j *trajectory) add(stamp float64) {
	correction, located := j.suite.Frames.Pose(j.config.MapFrame, j.config.OdomFrame, tf.Latest)
	if j.correction != nil {
		correction, located = *j.correction, true
	}
	offset := j.suite.ClockOffset()
	for _, s := range j.suite.Sensors {
		if s.Kind == scan.Lidar && s.Stamp() == stamp {
			offset = s.ClockOffset // the scan was not made when its stamp says
		}
	}
	odometry, known := j.suite.At(stamp - offset)
	if located && known && !j.lost {
		_ = tum.Pose{Stamp: j.bag.OwnStamp(stamp), Pose: correction.Compose(odometry)}.Write(j.out) // Flush reports it
		j.poses++
	}
}

func (j *trajectory) close() error { return cmp.Or(j.out.Flush(), j.file.Close()) }
