package replay

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bag"
)

func isImage(t *bag.Topic) bool { return t.Holds(reflect.TypeFor[msgs.Image]()) }

// calibrationOf returns the topics that describe the images on one.
func calibrationOf(b *bag.Bag, images *bag.Topic) []*bag.Topic {
	info := topics.CameraInfoOf(images.Name).Channel()
	return filter(b.Topics, func(t *bag.Topic) bool { return t.Name == info.Name && t.Holds(info.Type) })
}

// depthTopics returns the images and then the clouds that are named. With a nil list it returns every one that may be a
// sensor's.
func depthTopics(b *bag.Bag, given []string) ([]*bag.Topic, error) {
	clouds := filter(b.Topics, func(t *bag.Topic) bool { return t.Holds(reflect.TypeFor[msgs.PointCloud2]()) })
	all := append(filter(b.Topics, isImage), clouds...)
	if given == nil {
		return filter(all, func(t *bag.Topic) bool { return !isImage(t) || len(calibrationOf(b, t)) > 0 }), nil
	}
	var chosen []*bag.Topic
	for _, name := range given {
		its := filter(all, func(t *bag.Topic) bool { return t.Name == bag.AbsoluteName(name) })
		if len(its) == 0 {
			return nil, fmt.Errorf("--depth: there is no Image or PointCloud2 on %s; topics of those types: %s", name, cmp.Or(list(names(all)), "none"))
		}
		chosen = append(chosen, its...)
	}
	return chosen, nil
}

// ownDepth keeps the topics that come from a depth sensor on the robot, one for each. Bags also hold colour images,
// clouds that are maps, and clouds that were made of a scan or of an image.
func (p *plan) ownDepth(s *survey, c *choice) []*bag.Topic {
	aboard := filter(c.depth, func(t *bag.Topic) bool {
		frame, readable := s.sensors[t]
		switch {
		case !readable || s.colour[t]:
		case !s.aboard(frame, p.Config.OdomFrame, p.Config.BaseFrame):
			p.notef("%s is passed over, as tf does not put its frame %q on the robot; choose with --depth", t.Name, frame)
		default:
			return true
		}
		return false
	})
	unrepeated := p.dropRepeats(s, slices.Concat(c.scans, aboard), "--depth")
	return filter(aboard, func(t *bag.Topic) bool { return slices.Contains(unrepeated, t) })
}

// aboard reports whether a frame moves with the base, and not with the odometry's frame or a map's.
func (s *survey) aboard(frame, odom, base string) bool {
	for at, steps := frame, 0; s.links[at] != nil && at != odom && steps < maxLinks; at, steps = s.links[at].parent, steps+1 {
		if s.links[at].parent == odom {
			return s.connects(base, frame)
		}
	}
	return s.connects(base, frame) && !s.connects(odom, frame)
}

// addDepth plays each topic under its own name, since that is what ties an image to its calibration.
func (p *plan) addDepth(b *bag.Bag, all []*bag.Topic) (images, clouds []string, err error) {
	for _, t := range all {
		one := []*bag.Topic{t}
		if isImage(t) {
			images = append(images, t.Name)
			err = cmp.Or(err, p.addAll(one, topics.DepthImage.Named(t.Name).Channel()),
				p.addAll(calibrationOf(b, t), topics.CameraInfoOf(t.Name).Channel()))
		} else {
			clouds = append(clouds, t.Name)
			err = cmp.Or(err, p.addAll(one, topics.Cloud.Named(t.Name).Channel()))
		}
	}
	return slices.Compact(images), slices.Compact(clouds), err
}
