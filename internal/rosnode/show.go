package rosnode

import (
	"errors"
	"log/slog"
	"path"
	"reflect"
	"slices"

	"modnav/internal/paramfile"
	"modnav/internal/stack"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus/live"
	"modnav/pkg/ros/bus/ros2"
	"modnav/pkg/ros/wire"
)

// Parameters returns what a command line gives the node with a full name, without joining ROS. For a navigation node
// that is every parameter that they share, with its default if need be. For any other it is just what is given, as text.
func Parameters(fullName string, rosArguments []string) (map[string]any, error) {
	overrides, _, err := paramfile.Read(rosArguments)
	if err != nil {
		return nil, err
	}
	fullName, values := path.Join("/", fullName), map[string]any{}
	namespace, name := path.Split(fullName)
	if !slices.Contains(stack.Names, name) {
		for _, o := range overrides {
			if o.AppliesTo(fullName) {
				values[o.Name] = o.Value
			}
		}
		return values, nil
	}
	p := &process{}
	if err := p.connect(&offline{overrides: overrides, namespace: namespace}, []string{name}); err != nil {
		return nil, locate(err, overrides, fullName)
	}
	b := &binder{node: p.nodes[0], scenarios: p.scenarios}
	b.inherited, b.err = inherit(overrides, fullName)
	body := &b.settings().Robot
	body.Height = body.Top()
	for _, parameter := range b.node.Parameters() {
		values[parameter.Name] = parameter.Value
	}
	return values, locate(b.err, overrides, fullName)
}

// offline is a transport that has parameters, and carries nothing.
type offline struct {
	overrides ros2.Overrides
	namespace string
	nodes     []string
	log       []string
}

type offlineLink struct {
	*offline
	name string
}

func (o *offline) Distro() wire.Distro { return wire.Jazzy }
func (o *offline) Nodes() []string     { return o.nodes }
func (o *offline) Close() error        { return nil }

func (o *offline) Connect(name string) (live.Link, error) {
	link := offlineLink{o, path.Join(o.namespace, name)}
	o.nodes = append(o.nodes, link.name)
	return link, nil
}

func (l offlineLink) Parameter(name string) (any, bool) {
	o, given := l.overrides.Find(l.name, name)
	return o.Value, given
}

func (offlineLink) Resolve(topic string) string                   { return topic }
func (offlineLink) Logs(slog.Level) bool                          { return true }
func (l offlineLink) Log(_ slog.Level, text string)               { l.log = append(l.log, text) }
func (offlineLink) Advertise(topics.Channel) (live.Writer, error) { return nil, errors.ErrUnsupported }
func (offlineLink) Subscribe(topics.Channel, func([]byte)) error  { return nil }
func (offlineLink) Subscribers(string, reflect.Type) int          { return 0 }

func (offlineLink) Serve(string, reflect.Type, reflect.Type, func([]byte, func([]byte))) error {
	return nil
}
