package replay

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"modnav/internal/record"
	"modnav/pkg/perception/scan"
	"modnav/pkg/ros/bag"
	"modnav/pkg/ros/bus/inproc"
	"modnav/pkg/ros/sensors"
)

// Scans gives handle each lidar scan of a bag as a node would have it, with the stamp that the bag has for it. No node
// runs. Of the options it heeds Robot, Odom, Scans and Progress. The result has only what is said of the bag.
func Scans(b *bag.Bag, o Options, handle func(s *scan.Scan, stamp float64)) (*Result, error) {
	setup, err := record.ReadSetup(b.Metadata)
	if err != nil {
		return nil, printable{err}
	}
	if setup != nil && o.Robot != nil {
		setup.Config.Robot = o.Robot.Robot
	}
	p, err := planFromSurvey(b, setup, &Options{Robot: o.Robot, Odom: o.Odom, Scans: o.Scans})
	if err != nil {
		return nil, printable{err}
	}
	p.nodes, p.Config.RangeTopics = nil, nil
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
	result := t.result("", b, player)
	switch {
	case err != nil:
		return nil, printable{err}
	case used == 0 && t.readings == t.scans:
		return nil, errors.New("it has no lidar's scans (LaserScan), and sonar alone cannot make a map")
	case used == 0:
		return nil, printable{errors.New("no scan could be used: " + cmp.Or(t.suite.Silence(), t.suite.Trouble()))}
	case t.readings < t.scans:
		result.Notes = append(result.Notes, fmt.Sprintf(
			"%d of %d scans were passed over: their stamps run backwards, or the odometry does not cover them", t.scans-t.readings, t.scans))
	}
	result.Scans = used
	return result, nil
}
