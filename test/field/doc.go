// Package field tests the whole stack against faults that users of other navigators have reported.
// docs/development.md lists them by number.
package field
