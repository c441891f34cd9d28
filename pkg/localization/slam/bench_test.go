package slam

import (
	"testing"

	"modnav/pkg/localization/scantest"
)

// BenchmarkALap is 30 m through offices, and includes the making of the scans.
func BenchmarkALap(b *testing.B) {
	floor := scantest.Offices(15, 10, 1)
	for b.Loop() {
		newDrive(floor, 2.5, 2.5).to(12.5, 2.5, 12.5, 7.5, 2.5, 7.5, 2.5, 2.5)
	}
}
