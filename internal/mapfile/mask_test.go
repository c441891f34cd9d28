package mapfile

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/planning/grid"
)

func TestTheWhiteOfASavedMapIsNoZoneInAMask(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("m.pgm", []byte("P2 4 1 255 254 205 102 0"), 0o600))
	require.NoError(t, os.WriteFile("m.yaml", []byte("{image: m.pgm, resolution: 1, origin: [0, 0, 0], mode: scale, free_thresh: 0, occupied_thresh: 1}"), 0o600))
	m, err := LoadMask("m.yaml")
	require.NoError(t, err)
	require.Equal(t, []grid.Occupancy{0, 20, 60, 100}, m.Cells)
}
