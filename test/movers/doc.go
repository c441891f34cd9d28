// Package movers tests the whole stack among simulated walkers.
package movers
