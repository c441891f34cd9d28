package replay

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"modnav/internal/record"
	"modnav/msgs/topics"
	"modnav/pkg/perception/scan"
	"modnav/pkg/ros/bag"
	"modnav/pkg/ros/bus/inproc"
	"modnav/pkg/ros/sensors"
)

// Scans gives handle each lidar scan of a bag as a node would have it, with the stamp that the bag has for it. No node
// runs. Of the options it heeds Robot, Odom, Scans, Depth and Progress. The result has only what is said of the bag.
func Scans(b *bag.Bag, o Options, handle func(s *scan.Scan, stamp float64)) (*Result, error) {
	setup, err := record.ReadSetup(b.Metadata)
	if err != nil {
		return nil, printable{err}
	}
	if setup != nil && o.Robot != nil {
		setup.Config.Robot = o.Robot.Robot
	}
	p, err := planFromSurvey(b, setup, &Options{Robot: o.Robot, Odom: o.Odom, Scans: o.Scans, Depth: o.Depth})
	if err != nil {
		return nil, printable{err}
	}
	p.nodes = nil
	p.Config.RangeTopics = nil
	p.Config.DepthTopics = nil
	if p.topicOn(topics.Scan.Channel()) != nil && o.Depth == nil {
		p.Config.CloudTopics = nil
	} else if len(o.Depth) > 0 && len(o.Scans) == 0 {
		p.Config.ScanTopics = nil
	}
	p.notes = slices.DeleteFunc(p.notes, func(note string) bool {
		return strings.HasPrefix(note, placedByBag) || strings.HasPrefix(note, assumedBody)
	})
	used := 0
	t := &tally{config: p.Config, onReading: func(s *sensors.Sensor) {
		if s.Kind == scan.Lidar {
			used++
			handle(&s.Scan, b.OwnStamp(s.Stamp()))
		}
	}}
	wires := inproc.New(p.Seed, slog.DiscardHandler)
	wires.Jump(p.Start.Seconds())
	t.listen(wires.Node("tally"))
	player := newPlayer(wires, p, t)
	err = player.play(b, o.Progress)
	result, offered := t.result("", b, player), t.scans+t.clouds
	switch {
	case err != nil:
		return nil, printable{err}
	case used == 0 && t.readings == offered:
		return nil, errors.New("it has no lidar's scans (LaserScan, or PointCloud2 from all round), and sonar alone cannot make a map")
	case used == 0:
		return nil, printable{errors.New("no scan could be used: " + cmp.Or(t.suite.Silence(), t.suite.Trouble()))}
	case t.readings < offered:
		result.Notes = append(result.Notes, fmt.Sprintf(
			"%d of %d scans were passed over: their stamps run backwards, or the odometry does not cover them", offered-t.readings, offered))
	}
	result.Scans = used
	return result, nil
}
