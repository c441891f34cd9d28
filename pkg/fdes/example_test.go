package fdes_test

import (
	"fmt"
	"log"
	"math"

	"modnav/pkg/fdes"
)

// A behaviour of one's own is a name, the inputs that call for it, and a heading every cycle. Here a robot heads
// east for its goal until a flat battery makes it turn north for the charger.
func Example_addABehaviour() {
	coordinator, err := fdes.New(fdes.Fuzzy, fdes.DefaultConstants(), // in rising priority
		fdes.Behaviour{Name: "goal", Inputs: []fdes.Input{fdes.Rising("charge", 0.1, 0.4)}},
		fdes.Behaviour{Name: "recharge", Inputs: []fdes.Input{fdes.Falling("charge", 0.1, 0.4)}},
	)
	if err != nil {
		log.Fatal(err)
	}
	for _, charge := range []float64{0.9, 0.9, 0.1, 0.1, 0.1} {
		decision := coordinator.Step(0, []fdes.Proposal{
			{Heading: 0, Readings: []fdes.Reading{{Value: charge, Observability: 0.8}}},
			{Heading: math.Pi / 2, Readings: []fdes.Reading{{Value: charge, Observability: 0.8}}},
		})
		fmt.Printf("charge %.1f: %-8s wins, heading %2.0f°, confidence %.2f\n",
			charge, coordinator.Behaviours()[decision.Winner].Name, decision.Heading*180/math.Pi, decision.Confidence())
	}
	// Output:
	// charge 0.9: goal     wins, heading  8°, confidence 0.84
	// charge 0.9: goal     wins, heading  2°, confidence 0.96
	// charge 0.1: recharge wins, heading 39°, confidence 0.81
	// charge 0.1: recharge wins, heading 81°, confidence 0.70
	// charge 0.1: recharge wins, heading 87°, confidence 0.92
}
