package fdes

import (
	"fmt"

	"modnav/pkg/geom"
)

// Adaptation lets the limits of each input follow its readings, which the paper names as future work. Both limits move
// together, so that the usual reading calls for the middle level. The zero value holds them still.
type Adaptation struct {
	// Rate, in [0, 1], is the share of the way that they move in a cycle, if the reading can be wholly trusted.
	Rate float64
	// Leeway, in [0, 0.5), is the farthest that they move, as a share of the distance between them. So a reading at
	// either of the given limits stays on its own side of the middle, however long it lasts.
	Leeway float64
}

func (a Adaptation) validate() error {
	switch {
	case !(a.Rate >= 0 && a.Rate <= 1):
		return fmt.Errorf("the rate of adaptation must be 0 to 1, not %g", a.Rate)
	case !(a.Leeway >= 0 && a.Leeway < 0.5):
		return fmt.Errorf("the leeway of adaptation must be at least 0 and under 0.5, not %g", a.Leeway)
	}
	return nil
}

// follow returns an input's shift after a reading that is observed with possibility p.
func (a Adaptation) follow(in Input, shift, value, p float64) float64 {
	offMiddle := in.position(value) - 0.5
	return geom.Clamp(shift+a.Rate*p*(offMiddle-shift), -a.Leeway, a.Leeway)
}

// shifted moves both limits towards Active, by a share of the distance between them.
func (in Input) shifted(share float64) Input {
	by := share * (in.Active - in.Idle)
	return Input{Name: in.Name, Idle: in.Idle + by, Active: in.Active + by}
}
