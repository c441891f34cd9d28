// Package faults holds the fault suite. A robot drives at full speed at a wall, on a base with no timeout of its
// own, and something breaks. Run it with -v to see how soon braking begins.
package faults
