package fdes

import (
	"fmt"
	"slices"
)

// A Mode is one of the four ways to coordinate behaviours that Huq, Mann and Gosine compare.
type Mode string

const (
	// Fuzzy is the fuzzy discrete event system itself.
	Fuzzy Mode = "fdes"
	// Crisp is an ordinary discrete event system: memberships and event strengths are 0 or 1.
	Crisp Mode = "des"
	// Arbitration is Crisp with no cooperation: only the winner has weight.
	Arbitration Mode = "arbitration"
	// Unmodulated gives every behaviour the same weight.
	Unmodulated Mode = "unmodulated"
)

// Modes lists every mode, the default first.
func Modes() []Mode { return []Mode{Fuzzy, Crisp, Arbitration, Unmodulated} }

// Validate reports a mode that is not one of Modes.
func (m Mode) Validate() error {
	if !slices.Contains(Modes(), m) {
		return fmt.Errorf("unknown coordinator %q: use fdes, des, arbitration or unmodulated", string(m))
	}
	return nil
}
