// Package driving tests how the default method drives: awkward bodies in tight places, and
// what a tick costs.
package driving
