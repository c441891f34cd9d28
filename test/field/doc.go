// Package field tests the whole stack against faults that users of other navigators have reported.
package field
