// Command codec lets the Python tests try modnav's encoding of every type that its nodes use on ROS 2.
//
// It prints the types' names as one line of JSON. Then, for each line {"Type": NAME, "Data": BASE64} that it reads, it
// prints the message as Go sees it and its bytes encoded again.
package main

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"log/slog"
	"maps"
	"os"
	"reflect"
	"slices"

	"modnav/internal/robotfile"
	"modnav/internal/stack"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/live"
	"modnav/pkg/ros/bus/ros2"
	"modnav/pkg/ros/wire"
)

// A census is a transport that carries nothing, and notes each type that it is asked to carry.
type census map[string]reflect.Type

func (c census) note(types ...reflect.Type) {
	for _, t := range types {
		c[msgs.Name(t)] = t
	}
}

func (census) Distro() wire.Distro {
	distro, _ := wire.DistroNamed(os.Getenv("ROS_DISTRO"))
	return distro
}

func (c census) Connect(string) (live.Link, error)  { return c, nil }
func (census) Resolve(topic string) string          { return topic }
func (census) Parameter(string) (any, bool)         { return nil, false }
func (census) Logs(slog.Level) bool                 { return false }
func (census) Log(slog.Level, string)               {}
func (census) Subscribers(string, reflect.Type) int { return 0 }

func (c census) Advertise(topic topics.Channel) (live.Writer, error) {
	c.note(topic.Type)
	return nil, errors.ErrUnsupported
}

func (c census) Subscribe(topic topics.Channel, _ func([]byte)) error {
	c.note(topic.Type)
	return nil
}

func (c census) Serve(_ string, request, response reflect.Type, _ func([]byte, func([]byte))) error {
	c.note(request, response)
	return nil
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	types := census{}
	types.note(reflect.TypeFor[msgs.Log](), topics.BatteryState.Channel().Type)
	for _, topic := range topics.All {
		types.note(topic.Type)
	}
	b := live.New(types)
	check(stack.StartAll(func(name string) bus.Node {
		n := must(b.Node(name))
		ros2.ServeParameters(n, name)
		return n
	}, &stack.Config{Settings: nodes.Defaults(must(robotfile.BuiltIn("jackal")).Robot)}))

	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	check(out.Encode(slices.Sorted(maps.Keys(types))))
	for {
		var sample struct {
			Type    string
			Data    []byte
			Message any
		}
		err := in.Decode(&sample)
		if errors.Is(err, io.EOF) {
			return
		}
		check(err)
		codec := must(wire.For(types[sample.Type], types.Distro()))
		sample.Message = reflect.New(types[sample.Type]).Interface()
		check(codec.Decode(sample.Data, sample.Message))
		sample.Data = codec.Append(nil, sample.Message)
		check(out.Encode(sample))
	}
}
