package geom

import "testing"

func TestACapsuleHoldsItsFootprintAndIsNoWiderThanNeedBe(t *testing.T) {
	chair, err := Polygon([]Vec{{-0.25, -0.33}, {0.85, -0.33}, {0.85, 0.33}, {-0.25, 0.33}})
	if err != nil {
		t.Fatal(err)
	}
	for widest, f := range map[float64]Footprint{0.47: chair, 0.3: Disc(0.3)} {
		back, front, radius := f.Capsule()
		if radius > widest {
			t.Errorf("the radius is %g, want at most %g", radius, widest)
		}
		for _, point := range f.Outline() {
			if point.Dist(point.NearestOnSegment(Vec{X: back}, Vec{X: front})) > radius+1e-9 {
				t.Errorf("%v is outside", point)
			}
		}
	}
}
