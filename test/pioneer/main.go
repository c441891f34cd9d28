// Command pioneer runs the Pioneer emulator in a scenario's world, until Ctrl-C.
//
//	go run ./test/pioneer [-port PATH|HOST:PORT] [-subtype p3dx-sh] SCENARIO
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"net"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"modnav/hardware/pioneer/emulator"
	"modnav/hardware/pioneer/protocol"
	"modnav/hardware/sim"
	"modnav/internal/robotfile"
	"modnav/internal/scenariofile"
)

func main() {
	subtypes := strings.Join(slices.Sorted(maps.Keys(protocol.Models)), ", ")
	port := flag.String("port", "localhost:8101", "where to serve: HOST:PORT, or the path of a link to make to a pseudo-terminal")
	subtype := flag.String("subtype", "p3dx-sh", "one of "+subtypes)
	flag.Parse()
	log.SetFlags(0)
	if _, known := protocol.Models[*subtype]; !known || flag.NArg() != 1 {
		log.Fatal("give one scenario file, after any flags; the subtypes are " + subtypes)
	}
	if err := run(flag.Arg(0), *subtype, *port); err != nil {
		log.Fatal(err)
	}
}

func run(path, subtype, port string) error {
	robot, err := robotfile.BuiltIn(protocol.Models[subtype].Robot)
	if err != nil {
		return err
	}
	scenario, err := scenariofile.Load(path, &robot)
	if err != nil {
		return err
	}
	e := emulator.New(sim.NewBody(scenario, 1), subtype)
	unplug, err := serve(e, port)
	if err != nil {
		return err
	}
	goal := scenario.Start.Local(scenario.Goal.Position())
	fmt.Printf("a %s is on %s; the scenario's goal is at (%.2f, %.2f) in odom\n", subtype, port, goal.X, goal.Y)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	e.Run(ctx)
	e.With(func(r *emulator.Robot) {
		fmt.Printf("ended %.2f m from the goal at %.2f m/s; motors on: %t\n",
			r.Body.Pose().Position().Dist(scenario.Goal.Position()), r.Body.Velocity().Speed, r.Motors)
		if r.Touched {
			err = errors.New("the robot touched something")
		}
	})
	return errors.Join(err, unplug())
}

func serve(e *emulator.Emulator, port string) (unplug func() error, err error) {
	if strings.Contains(port, "/") {
		return e.Plug(port)
	}
	listener, err := net.Listen("tcp", port)
	if err != nil {
		return nil, err
	}
	go e.Accept(listener)
	return listener.Close, nil
}
