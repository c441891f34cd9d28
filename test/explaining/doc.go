// Package explaining holds the robot's sentence against the simulator's truth.
package explaining
