package ros1

import (
	"fmt"
	"log/slog"
	"os"
	"reflect"
	"strings"
	"time"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus/live"
	"modnav/pkg/ros/wire"
)

// A link is one of modnav's nodes. Only the log tells them apart.
type link struct {
	*Transport
	node string
}

func (l link) Resolve(topic string) string { return l.resolve(topic) }

func (l link) Parameter(name string) (any, bool) {
	value, given := l.parameters[name]
	return value, given
}

func (l link) Logs(level slog.Level) bool { return level >= slog.LevelInfo }

func (l link) Log(level slog.Level, text string) { l.log(l.node, level, text) }

func (l link) Advertise(c topics.Channel) (live.Writer, error) {
	if strings.Contains(c.Name, "/_action/") {
		return discardWriter{}, nil
	}
	return l.advertise(c)
}

// Serve does nothing: every service of modnav's is there for the clients of Nav2.
func (l link) Serve(string, reflect.Type, reflect.Type, func([]byte, func([]byte))) error { return nil }

// discardWriter is the writer of a topic that belongs to a ROS 2 action.
type discardWriter struct{}

func (discardWriter) Write([]byte) error { return nil }
func (discardWriter) Heard() bool        { return false }
func (discardWriter) Close() error       { return nil }

// The last line is kept for rosout, which connects only after a node has said that it is ready.
var rosoutTopic = topics.Topic[msgs.ROS1Log]{Name: "/rosout", QoS: topics.QoS{Depth: 100, Latched: true}}

const (
	ownLog  = "ros1"
	warning = slog.LevelWarn
)

func (t *Transport) log(node string, level slog.Level, text string) {
	record := msgs.ROS1Log{
		Header: msgs.HeaderAt(float64(time.Now().UnixNano())/1e9, ""),
		Level:  msgs.ROS1LogInfo << (level / slog.LevelWarn), // slog's levels are evenly spaced, and ROS's double
		Name:   t.name, Msg: node + ": " + text,
	}
	fmt.Fprintf(os.Stderr, "[%5s] [%.3f] %s\n", level, record.Header.Stamp.Seconds(), record.Msg)
	if codec, err := wire.For(reflect.TypeOf(record), wire.ROS1); err == nil {
		_ = t.rosout.Write(codec.Append(nil, &record)) // which only queues
	}
}
