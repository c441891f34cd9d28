package endure

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/internal/robotfile"
	"modnav/internal/runner"
	"modnav/internal/zoning"
	"modnav/pkg/geom"
	"modnav/pkg/site"
)

func amongZones(t *testing.T, kilometres float64) Options {
	t.Helper()
	o := inTheOffice(t, kilometres)
	var err error
	o.Robot, err = robotfile.BuiltIn("rough-service")
	require.NoError(t, err)
	_, o.Zones, err = zoning.Files{Site: "testdata/office.site.yaml"}.Load("", o.Map)
	require.NoError(t, err)
	return o
}

func TestAShortPatrolBreaksNoZone(t *testing.T) {
	r, err := Run(amongZones(t, 0.15))
	require.NoError(t, err)
	require.True(t, r.Passed, r.String())
	require.Less(t, r.Zones.LeastGap, 0.5, "it came nowhere near a zone")
	require.Greater(t, r.Zones.GreatestShare, 0.9)
}

func TestARobotThatIsNotToldOfTheZonesFails(t *testing.T) {
	o := amongZones(t, 0.03)
	o.Patrol = []site.Stop{{Place: site.Place{Pose: geom.Pose{X: 3, Y: 5.7}}}, {Place: site.Place{Pose: geom.Pose{X: 12, Y: 5.7}}}}
	o.Prepare = func(s *runner.Session) error {
		s.Config.SetZones(zoning.Sources{})
		return nil
	}
	r, err := Run(o)
	require.NoError(t, err)
	require.False(t, r.Passed)
	require.Positive(t, r.Zones.Entries)
	require.Positive(t, r.Zones.Speedings)
}
