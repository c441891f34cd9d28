// Package record writes a run to an MCAP file: its inputs, its goals, all that the nodes tell each other, and the
// configuration. It listens like any node, so it works on every transport and changes nothing in the run.
//
// Messages are logged by the nodes' clock, except that the log's time never runs backwards: each jump of the
// clock is a message on TimeJump.
package record

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bag"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/sensors"
)

const (
	flushPeriod = 0.5  // the most that is lost if the process is killed
	backlog     = 1000 // messages of each topic that may wait for a slow disk
)

// TimeJump says by how much the nodes' clock jumped. It is logged just after the jump.
var TimeJump = topics.Topic[msgs.Duration]{Name: "time_jump"}

// Stream is a topic of a recording.
type Stream struct {
	topics.Channel
	Stored string // its name in the file
	Node   string // which publishes it; empty for an input
}

// Streams lists what a recording holds, besides TimeJump. The localizer also has a part in /tf, and where the mapper
// runs instead, all that is listed as the localizer's is the mapper's.
func Streams(sources sensors.Sources) (all []Stream) {
	add := func(node string, channels ...topics.Channel) {
		for _, c := range channels {
			all = append(all, Stream{Channel: c, Stored: bag.AbsoluteName(c.Name), Node: node})
		}
	}
	add("", topics.TFStatic.Channel(), topics.TF.Channel(), topics.Odom.Named(sources.OdomTopic).Channel())
	add("", sources.Channels()...)
	add("", topics.InitialPose.Channel(), topics.GoalPose.Channel(), topics.CancelGoal.Channel())
	add("", topics.Zones.Channel(), topics.SpeedLimit.Channel(), topics.MaxSpeed.Channel(), topics.Site.Channel(), topics.GoalName.Channel())
	add("localizer", topics.Map.Channel(), topics.AMCLPose.Channel(), topics.LocalizerStatus.Channel())
	add("mapper", topics.MapShifts.Channel())
	add("mission", topics.Course.Channel(), topics.Goal.Channel(), topics.MissionStatus.Channel(), topics.Recheck.Channel())
	add("fusion", topics.Surroundings.Channel(), topics.SensedCells.Channel())
	add("planner", topics.Route.Channel())
	add("objective", topics.Directions.Channel())
	add("obstacle", topics.Avoidance.Channel())
	add("coordinator", topics.Command.Channel(), topics.Stall.Channel(), topics.Decision.Channel())
	add("driver", topics.DriverStatus.Channel())
	return append(all, Stream{Channel: topics.Sent.Channel(), Stored: bag.AbsoluteName(topics.CmdVel.Name), Node: "driver"})
}

// Recorder is a recording under way.
type Recorder struct {
	node   bus.Node
	live   bool
	file   *os.File // nil once closed
	writer *bag.Writer
	err    error

	ahead   time.Duration // in virtual time, Now less the steady clock, which unlike Now is exact
	rewound time.Duration // the sum of the jumps backwards
	last    time.Duration
}

// Start records until the node is shut down. In virtual time it must come before any other node. A live run never
// overwrites a file, since it may be a restart: it takes the first free name of NAME-2.mcap, NAME-3.mcap...
func Start(n bus.Node, path string, setup Setup) (*Recorder, error) {
	r := &Recorder{node: n, live: setup.Live}
	r.synchronise()
	setup.Start = r.ahead
	metadata, err := setup.metadata()
	if err != nil {
		return nil, err
	}
	if r.file, err = create(path, setup.Live); err != nil {
		return nil, err
	}
	if r.writer, err = bag.NewWriter(r.file, metadataName, metadata); err != nil {
		return nil, errors.Join(err, r.file.Close())
	}
	n.Log().Info("recording to " + r.file.Name())
	for _, stream := range Streams(setup.Config.Sources) {
		write := r.writer.Topic(topics.Channel{Name: stream.Stored, Type: stream.Type, QoS: stream.QoS})
		stream.QoS.Depth = backlog
		stream.QoS.BestEffort = stream.QoS.BestEffort && stream.Node == "" // the nodes publish reliably
		n.Listen(stream.Channel, func(message any) {
			if r.file != nil {
				write(int64(r.now()), message)
			}
		})
	}
	jumps := r.writer.Topic(TimeJump.Channel())
	n.OnTimeJump(func() { r.noteJump(jumps) })
	n.EverySteady(flushPeriod, r.flush)
	n.OnShutdown(r.close)
	return r, nil
}

func create(path string, keep bool) (*os.File, error) {
	if !keep {
		return os.Create(path)
	}
	extension := filepath.Ext(path)
	for name, try := path, 2; ; try++ {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		name = fmt.Sprint(strings.TrimSuffix(path, extension), "-", try, extension)
	}
}

func (r *Recorder) synchronise() {
	r.ahead = bus.Duration(r.node.Now() - r.node.Steady()).Round(time.Millisecond)
}

func (r *Recorder) clock() time.Duration {
	if r.live {
		return bus.Duration(r.node.Now()) + r.rewound
	}
	return r.ahead + bus.Duration(r.node.Steady()) + r.rewound
}

func (r *Recorder) now() time.Duration {
	r.last = max(r.last, r.clock())
	return r.last
}

func (r *Recorder) noteJump(write func(int64, any)) {
	if !r.live {
		r.now()
	}
	r.synchronise()
	jump := r.clock() - r.last
	r.rewound -= min(0, jump)
	if message := msgs.DurationOf(jump.Seconds()); r.file != nil {
		write(int64(r.now()), &message)
	}
}

func (r *Recorder) flush() {
	if r.file == nil {
		return
	}
	r.writer.Flush()
	if r.writer.Err() != nil {
		r.close()
	}
}

func (r *Recorder) close() {
	if r.file == nil {
		return
	}
	if err := errors.Join(r.writer.Close(), r.file.Close()); err != nil {
		r.err = fmt.Errorf("the recording is incomplete: %w", err)
		r.node.Log().Error(r.err.Error())
	}
	r.file = nil
}

// Err says why the recording stopped early, if it did.
func (r *Recorder) Err() error { return r.err }
