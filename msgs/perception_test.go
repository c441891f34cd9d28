package msgs

import (
	"testing"

	"modnav/pkg/geom"
)

func TestADirectionIsInTheSectorOfItsBearing(t *testing.T) {
	for bearing := -3.14; bearing < 3.14; bearing += 0.001 {
		if got, want := SectorTowards(geom.Unit(bearing).Scale(0.3)), SectorOf(bearing); got != want {
			t.Fatalf("at %.3f rad the sector is %d, want %d", bearing, got, want)
		}
	}
}
