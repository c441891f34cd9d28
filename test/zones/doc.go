// Package zones tests that the whole stack obeys zones and speed limits, by the simulator's truth.
package zones
