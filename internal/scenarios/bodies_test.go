package scenarios

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/internal/robotfile"
	"modnav/pkg/geom"
)

func TestEveryBodyHasAWayThroughItsWorldWithRoomToSpare(t *testing.T) {
	suite, err := Finder{Seed: 1}.Suite("bodies")
	require.NoError(t, err)
	require.Len(t, suite, 500)
	for i, entry := range suite {
		var s *sim.Scenario
		var b *body
		var w *way
		for d := diceFor(1, "bodies/"+entry.Name); w == nil; {
			s, b = &sim.Scenario{Name: entry.Name}, d.body()
			w = courses[i%len(courses)].draw(s, b, d)
		}
		loaded, err := entry.Load()
		require.NoError(t, err)
		require.Equal(t, s, loaded)
		require.NoError(t, robotfile.Validate(&s.Robot), s.Name)

		world, poses, least := sim.NewWorld(s), w.poses(b.Footprint.Reach()), 1.0
		for _, pose := range poses {
			least = world.Clearance(b.Footprint, pose, 0, least)
		}
		require.GreaterOrEqual(t, least, b.spare, s.Name)
		require.Less(t, least, b.room+0.06, "%s is nowhere tight", s.Name)

		end := poses[len(poses)-1]
		require.Less(t, end.Position().Dist(s.Goal.Position()), 0.02, s.Name)
		require.True(t, !s.Goal.HasYaw || math.Abs(geom.Wrap(end.Yaw-s.Goal.Yaw)) < 0.01, s.Name)
		require.Less(t, w.seconds(&b.Robot), s.TimeLimit/3, "%s, which may not reverse", s.Name)
		require.True(t, b.seesBehind || w.moves[0].Speed > -0.15, "%s backs into the unseen", s.Name)
	}
}
