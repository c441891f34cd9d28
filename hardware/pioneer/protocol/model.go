package protocol

import "modnav/pkg/geom"

// SonarsPerArray is the size of the front array, and of the rear one that is numbered on from it.
const SonarsPerArray = 8

// Model is what a subtype says about a robot.
type Model struct {
	Robot        string  // the built-in robot with its body and its sonar ring
	PositionUnit float64 // in metres
	turnFactor   float64 // rad/s for each mm/s by which the wheels differ from their mean
}

// Models holds the Pioneer 3-DX and 3-AT, by their subtypes.
var Models = map[string]Model{
	"p3dx":      {"pioneer3", 0.485 * Millimetre, 0.0056},
	"p3dx-sh":   {"pioneer3", Millimetre, 0.0056},
	"p3at":      {"pioneer3at", 0.465 * Millimetre, 0.0034},
	"p3at-sh":   {"pioneer3at", Millimetre, 0.0034},
	"p3atiw-sh": {"pioneer3at", Millimetre, 0.0034},
}

// Velocity is the motion that a status reports.
func (m Model) Velocity(s *State) geom.Velocity {
	left, right := float64(s.Left), float64(s.Right)
	return geom.Velocity{Speed: (left + right) / 2 * Millimetre, TurnRate: (right - left) / 2 * m.turnFactor}
}

// Wheels is the inverse of Velocity.
func (m Model) Wheels(v geom.Velocity) (left, right int16) {
	mean, lead := v.Speed/Millimetre, v.TurnRate/m.turnFactor
	return int16(mean - lead), int16(mean + lead)
}
