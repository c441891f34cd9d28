// Puddle drives across a hall twice: as modnav does, and with a behaviour that keeps the robot dry.
package main

import (
	"fmt"
	"log"
	"math"

	"modnav"
	"modnav/pkg/control/behavior"
	"modnav/pkg/geom"
)

var dry = keepDry{centre: geom.Vec{X: 6, Y: 2.9}, radius: 0.5}

func main() {
	drive("without", modnav.Options{Seed: 1})
	result := drive("with", modnav.Options{Seed: 1, Behaviours: []behavior.Behaviour{dry}, Report: "puddle.html"})
	for _, s := range result.Said {
		if s.Mark != nil {
			fmt.Printf("%4.1f s  %s\n", s.Time, s.Text)
		}
	}
}

func drive(label string, o modnav.Options) *modnav.Result {
	scenario, err := modnav.Load("hall.yaml", o.Seed)
	if err != nil {
		log.Fatal(err)
	}
	result, err := modnav.Run(scenario, o)
	if err != nil {
		log.Fatal(err)
	}
	nearest := math.Inf(1)
	for _, truth := range result.Trace {
		nearest = min(nearest, truth.Pose.Position().Dist(dry.centre))
	}
	fmt.Printf("%s %s: %s, passing %.2f m from the puddle's centre\n", label, dry.Name(), result.Verdict(), nearest)
	return result
}
