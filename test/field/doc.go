// Package field tests the whole stack against faults that users of other navigators have reported.
// Each test bears its report's number, here and in the packages of the parts that it concerns.
package field
