package safety

import "modnav/pkg/geom"

// Obstruction is what a command was refused for: a solid point, unless it says otherwise.
type Obstruction struct {
	Position      geom.Vec // in the frame of the scene's start
	Unseen, Mover bool
}

// Obstruction returns that of the latest refusal. After a command has been slowed, it is what set the speed.
func (c *Checker) Obstruction() Obstruction { return c.obstruction }
