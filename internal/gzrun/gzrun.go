// Package gzrun runs a scenario in Gazebo over ROS 2, and judges it from Gazebo's true poses and contacts.
//
// Each run starts its own Gazebo server, ros_gz_bridge and modnav process, in a Gazebo partition and a ROS namespace
// of their own, so that it neither hears nor drives any other robot. None of them outlives the run.
package gzrun

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"modnav/hardware/gazebo"
	"modnav/hardware/sim"
	"modnav/internal/rosnode"
	"modnav/internal/runner"
	"modnav/internal/scenariofile"
	"modnav/nodes"
	"modnav/pkg/fdes"
	"modnav/pkg/ros/bus/live"
	"modnav/pkg/ros/bus/ros2"
)

// Options say how Gazebo is run.
type Options struct {
	gazebo.Options
	// Keep, unless empty, is a folder that gets one for each run, with its world and each program's log.
	Keep string
}

// Run drives the scenario's robot to its goal. Of the stack's options it takes the method, the coordinator and the seed.
func (o Options) Run(ctx context.Context, s *sim.Scenario, stack runner.Options) (result *runner.Result, err error) {
	name := "gazebo_" + rand.Text()[:8]
	isolation := []string{"--ros-args", "-r", "__ns:=/" + name, "-r", "/clock:=clock", "-r", "/tf:=tf", "-r", "/tf_static:=tf_static"}
	transport, err := ros2.Open(isolation, nil)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, transport.Close()) }()

	dir := filepath.Join(o.Keep, s.Name)
	if o.Keep == "" {
		if dir, err = os.MkdirTemp("", name); err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
	}
	if err := errors.Join(gazebo.Write(dir, s, o.Options), scenariofile.Save(s, filepath.Join(dir, scenarioFolder))); err != nil {
		return nil, err
	}
	programs, err := programsFor(s, stack, isolation)
	if err != nil {
		return nil, err
	}

	b := live.New(transport)
	n, err := b.Node("referee")
	if err != nil {
		return nil, err
	}
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	referee(n, s, func(r *runner.Result, err error) {
		result = r
		end(err)
	})
	wait := startAll(ctx, end, programs, dir, "GZ_PARTITION="+name)
	err = b.Run(ctx)
	end(err)
	wait()
	if result == nil {
		return nil, context.Cause(ctx)
	}
	return result, nil
}

const scenarioFolder = "scenario"

// programsFor lists what a run starts, with paths relative to the run's folder.
func programsFor(s *sim.Scenario, o runner.Options, isolation []string) ([]program, error) {
	bridge, err := findBridge()
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	ros := func(parameters ...string) []string {
		arguments := slices.Clone(isolation)
		for _, p := range parameters {
			arguments = append(arguments, "-p", p)
		}
		return arguments
	}
	return []program{
		{name: "Gazebo", path: "gz", stop: os.Kill, arguments: []string{ // it may ignore anything gentler
			"sim", "-s", "-r", "--headless-rendering", "--seed", strconv.FormatUint(o.Seed, 10), gazebo.WorldFile,
		}},
		{name: "ros_gz_bridge", path: bridge, stop: os.Interrupt, arguments: ros("config_file:=" + gazebo.BridgeFile)},
		{name: "modnav", path: self, stop: os.Interrupt, arguments: append([]string{"node", rosnode.All, rosnode.Gazebo}, ros(
			"use_sim_time:=true",
			"scenario:="+strconv.Quote(filepath.Join(scenarioFolder, s.Name+".yaml")),
			"scan_topics:=["+strings.Join(gazebo.ScanTopics(&s.Robot), ",")+"]",
			"method:="+string(cmp.Or(o.Method, nodes.Full)),
			"coordinator:="+cmp.Or(o.Coordinator, string(fdes.Fuzzy)),
		)...)},
	}, nil
}

// findBridge looks where `ros2 run` would.
func findBridge() (string, error) {
	for _, prefix := range filepath.SplitList(os.Getenv("AMENT_PREFIX_PATH")) {
		path := filepath.Join(prefix, "lib", "ros_gz_bridge", "parameter_bridge")
		if _, err := os.Stat(path); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("ros_gz_bridge is not on AMENT_PREFIX_PATH; install ros-%s-ros-gz", os.Getenv("ROS_DISTRO"))
}
