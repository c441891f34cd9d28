// Package tuning holds the search for the coordinators' constants. docs/fdes.md says how to run it.
package tuning
