package behavior

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/control/trajectory"
)

func TestEachBehaviourDoubtsOnlyItsOwnEvidence(t *testing.T) {
	behaviours := []Behaviour{Progress{}, Clearance{}, &GiveWay{}}
	for doubter, spoil := range []func(*Scene){
		func(s *Scene) { s.PoseError = 1 },
		func(s *Scene) { s.Validity = 0.75 },
		func(s *Scene) { s.Movers[0].Unseen = 0.3 },
	} {
		s := cruising(trajectory.Narrow, wallAt(0.6), mover(3, 0, -1, 0))
		spoil(s)
		for i, b := range behaviours {
			var o Opinion
			b.Price(s, &o)
			want := 1.0
			if i == doubter {
				want = 0.75
			}
			require.InDelta(t, want, o.Observability, 1e-9, b.Name())
		}
	}
}
