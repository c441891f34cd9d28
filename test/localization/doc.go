// Package localization tests the localizer node on simulated bodies. A stand-in drives, from the true pose, so
// that the errors measured are the localizer's alone.
package localization
