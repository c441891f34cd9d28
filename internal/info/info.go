// Package info says what a file holds, for people and as JSON.
package info

import (
	"fmt"

	"modnav/pkg/ros/bag"
)

// Describe reads the map or the bag at path.
func Describe(path string) (fmt.Stringer, error) {
	if bag.Is(path) {
		return describeBag(path)
	}
	return describeMap(path)
}
