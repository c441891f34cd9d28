package replay

import (
	"cmp"
	"fmt"
	"log/slog"
	"path"
	"slices"
	"strings"
	"time"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/calibration"
	"modnav/pkg/ros/bag"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
	"modnav/pkg/ros/sensors"
	"modnav/pkg/ros/tf"
)

// stampedCommands has a name of its own, since the bus has one type for each.
var stampedCommands = topics.CmdVelStamped.Named("cmd_vel_stamped")

// Inspection is a bag made ready to be shown to an inspector. It goes by the messages alone, whoever recorded them.
type Inspection struct {
	// Commands is their topic, or empty if the bag has none.
	Commands string

	bag     *bag.Bag
	options Options
}

// Inspect takes commands from the named topic or, with none named, from the likeliest. Of the options it heeds Robot,
// which must be set, Odom, Scans, Ranges, Depth and Progress.
func Inspect(b *bag.Bag, o Options, commands string) (*Inspection, error) {
	o.mayBeBlind = true
	all := names(filter(b.Topics, holdsCommands))
	if commands != "" {
		commands = bag.AbsoluteName(commands)
		if !slices.Contains(all, commands) {
			return nil, printable{fmt.Errorf("--cmd-vel: there is no Twist or TwistStamped on %s; topics of those types: %s", commands, cmp.Or(list(all), "none"))}
		}
		return &Inspection{commands, b, o}, nil
	}
	// A measured velocity has the same type, so only the name tells.
	all = slices.DeleteFunc(all, func(name string) bool { return !strings.Contains(name, "cmd") && !strings.Contains(name, "command") })
	if usual := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return path.Base(name) != topics.CmdVel.Name }); len(usual) > 0 {
		all = usual
	}
	if len(all) > 1 {
		return nil, printable{fmt.Errorf("it has commands on %s; name the topic that the base obeys with --cmd-vel", list(all))}
	}
	return &Inspection{strings.Join(all, ""), b, o}, nil
}

func holdsCommands(t *bag.Topic) bool {
	return t.Holds(topics.CmdVel.Channel().Type) || t.Holds(stampedCommands.Channel().Type)
}

func (i *Inspection) plan() (*plan, error) {
	p, err := planFromSurvey(i.bag, nil, &i.options)
	if err != nil {
		return nil, printable{err}
	}
	p.nodes = nil
	p.notes = slices.DeleteFunc(p.notes, func(note string) bool { return strings.HasPrefix(note, placedByBag) })
	for topic, f := range p.feeds {
		if f.channel == topics.Map.Channel() {
			delete(p.feeds, topic)
		}
	}
	for _, t := range filter(i.bag.Topics, func(t *bag.Topic) bool { return t.Name == i.Commands && holdsCommands(t) }) {
		channel := topics.CmdVel.Channel()
		if !t.Holds(channel.Type) {
			channel = stampedCommands.Channel()
		}
		if _, err := p.add(t, channel); err != nil {
			return nil, printable{err}
		}
	}
	return p, nil
}

// Show plays the bag to an inspector, with some frames mounted otherwise than the bag has them. The result has only what
// is said of the bag.
func (i *Inspection) Show(in *calibration.Inspector, mounts map[string]msgs.Transform) (*Result, *sensors.Set, error) {
	p, err := i.plan()
	if err != nil {
		return nil, nil, err
	}
	wires := inproc.New(p.Seed, slog.DiscardHandler)
	wires.Jump(p.Start.Seconds())
	for frame, mount := range mounts {
		wires.AddFilter(tf.Remount(p.Config.BaseFrame, frame, mount))
	}
	n, t := wires.Node("inspector"), &tally{config: p.Config}
	t.onReading = func(s *sensors.Sensor) { t.suite.Show(in, s) }
	t.listen(n)
	t.suite.OnVelocity = in.Base.Odometry
	bus.Subscribe(n, topics.CmdVel, func(m *msgs.Twist) { in.Base.Command(n.Now(), m.Planar()) })
	bus.Subscribe(n, stampedCommands, func(m *msgs.TwistStamped) { in.Base.Command(n.Now(), m.Twist.Planar()) })
	n.OnTimeJump(in.Restart)
	player := newPlayer(wires, p, t)
	if err := player.play(i.bag, i.options.Progress); err != nil {
		return nil, nil, printable{err}
	}
	return t.result("", i.bag, player), t.suite, nil
}

// Stream is when the odometry's messages, or one sensor's, were stamped, and how far ahead of the recorder's clock.
type Stream struct {
	Topic, Frame  string
	Odometry      bool
	Stamps, Leads []float64
}

// Streams lists them in the order in which they begin. Unlike a node, it takes in those whose clocks are far out.
func (i *Inspection) Streams() (all []*Stream, err error) {
	p, err := i.plan()
	if err != nil {
		return nil, err
	}
	byName := map[[2]string]*Stream{}
	for m, err := range i.bag.Messages(func(t *bag.Topic) bool { return p.feeds[t] != nil }) {
		if err != nil {
			return nil, printable{err}
		}
		f := p.feeds[m.Topic]
		if !f.decode(m.Data) {
			continue
		}
		header, odometry := p.headerOf(f.message)
		if header == nil {
			continue
		}
		name := [2]string{m.Topic.Name, header.FrameID}
		if byName[name] == nil && len(all) <= sensors.MaxSensors {
			byName[name] = &Stream{Topic: name[0], Frame: name[1], Odometry: odometry}
			all = append(all, byName[name])
		}
		if s := byName[name]; s != nil {
			s.Stamps, s.Leads = append(s.Stamps, header.Stamp.Seconds()), append(s.Leads, (stampOf(header.Stamp)-time.Duration(m.Time)).Seconds())
		}
	}
	return all, nil
}

// headerOf is nil unless a message is the odometry's or a sensor's.
func (p *plan) headerOf(message any) (header *msgs.Header, odometry bool) {
	switch m := message.(type) {
	case *msgs.Odometry:
		return &m.Header, true
	case *msgs.LaserScan:
		return &m.Header, false
	case *msgs.Range:
		return &m.Header, false
	case *msgs.PointCloud2:
		return &m.Header, false
	case *msgs.Image:
		return &m.Header, false
	case *msgs.TFMessage:
		for i := range m.Transforms {
			if t := &m.Transforms[i]; p.script.fromTF && tf.Frame(t.ChildFrameID) == p.Config.BaseFrame {
				return &t.Header, true
			}
		}
	}
	return nil, false
}
