package replay

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bag"
	"modnav/pkg/ros/tf"
)

const (
	// surveySpan is how much of the odometry and of /tf is read, from the first message of each sensor.
	surveySpan = 10 * time.Second
	maxLinks   = 4096
)

// A survey is what a first look at a bag finds out about its frames and its clocks.
type survey struct {
	odometry *link                 // from the odometry topic
	links    map[string]*link      // of tf, by child
	frames   tf.Buffer             // with the first transform of each link
	sensors  map[*bag.Topic]string // the frame of each topic's first message
	colour   map[*bag.Topic]bool   // its images are not of depth
}

// A link is a moving or a fixed frame, as first seen.
type link struct {
	parent, child string
	pose          geom.Pose
	stamp         time.Duration
	lag           time.Duration // the least seen between a stamp and its log time, either way
}

func (l *link) see(h msgs.Header, child string, pose msgs.Pose, logged time.Duration) *link {
	lag := (logged - stampOf(h.Stamp)).Abs()
	if l == nil {
		return &link{parent: tf.Frame(h.FrameID), child: tf.Frame(child), pose: pose.Planar(), stamp: stampOf(h.Stamp), lag: lag}
	}
	l.lag = min(l.lag, lag)
	return l
}

// look reads all static transforms, the first message of each sensor, and enough of the rest to go by.
func look(b *bag.Bag, c choice) (*survey, error) {
	s := &survey{links: map[string]*link{}, sensors: map[*bag.Topic]string{}, colour: map[*bag.Topic]bool{}}
	p := plan{feeds: map[*bag.Topic]*feed{}}
	_, _, err := p.addDepth(b, c.depth)
	err = cmp.Or(err,
		p.addAll(c.odom, topics.Odom.Channel()), p.addAll(c.scans, topics.Scan.Channel()), p.addAll(c.ranges, topics.Ranges.Channel()),
		p.addAll(c.tf, topics.TF.Channel()), p.addAll(c.tfStatic, topics.TFStatic.Channel()),
	)
	if err != nil {
		return nil, err
	}
	var now, until time.Duration
	wanted := func(t *bag.Topic) bool {
		f := p.feeds[t]
		if f == nil {
			return false
		}
		early := now <= until || len(s.sensors) < len(c.scans)+len(c.ranges)+len(c.depth)
		switch f.channel {
		case topics.TFStatic.Channel():
			return true
		case topics.TF.Channel(): // a localiser may be started long after the recorder
			return early || len(c.maps) > 0 && (s.odometry == nil || s.links[s.odometry.parent] == nil)
		case topics.Odom.Channel():
			return early || s.odometry == nil
		default:
			_, seen := s.sensors[t]
			return !seen && f.channel.Type != topics.CameraInfo.Channel().Type
		}
	}
	for m, err := range b.Messages(wanted) {
		if err != nil {
			return nil, err
		}
		now = time.Duration(m.Time)
		if wanted(m.Topic) && p.feeds[m.Topic].decode(m.Data) {
			known := len(s.sensors)
			s.note(m.Topic, p.feeds[m.Topic].message, now)
			if len(s.sensors) > known {
				until = now + surveySpan
			}
		}
	}
	return s, nil
}

func (p *plan) addAll(all []*bag.Topic, c topics.Channel) error {
	for _, topic := range all {
		if _, err := p.add(topic, c); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) note(topic *bag.Topic, message any, logged time.Duration) {
	switch m := message.(type) {
	case *msgs.Odometry:
		s.odometry = s.odometry.see(m.Header, m.ChildFrameID, m.Pose.Pose, logged)
	case *msgs.LaserScan:
		s.sensors[topic] = tf.Frame(m.Header.FrameID)
	case *msgs.Range:
		s.sensors[topic] = tf.Frame(m.Header.FrameID)
	case *msgs.PointCloud2:
		s.sensors[topic] = tf.Frame(m.Header.FrameID)
	case *msgs.Image:
		s.sensors[topic], s.colour[topic] = tf.Frame(m.Header.FrameID), m.Encoding != msgs.DepthInMillimetres && m.Encoding != msgs.DepthInMetres
	case *msgs.TFMessage:
		for i := range m.Transforms {
			t := &m.Transforms[i]
			child := tf.Frame(t.ChildFrameID)
			if s.links[child] == nil {
				if len(s.links) == maxLinks {
					continue
				}
				s.frames.Add(t, true)
			}
			s.links[child] = s.links[child].see(t.Header, child, poseIn(t), logged)
		}
	}
}

// odometryInTF returns the link that holds the odometry, for a bag with no topic of it.
func (s *survey) odometryInTF() *link {
	for _, child := range slices.Sorted(maps.Keys(s.links)) {
		if l := s.links[child]; strings.HasPrefix(path.Base(l.parent), "odom") && strings.HasPrefix(path.Base(child), "base") {
			return l
		}
	}
	return nil
}

func (s *survey) connects(a, b string) bool {
	_, connected := s.frames.Pose(a, b, tf.Latest)
	return connected
}
