// Package info says what a file holds, for people and as JSON.
package info

import "fmt"

// Describe reads the file at path.
func Describe(path string) (fmt.Stringer, error) { return describeMap(path) }
