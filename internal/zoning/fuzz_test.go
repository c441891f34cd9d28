package zoning

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/internal/testkit"
)

// Whatever masks and site files are accepted, their zones are drawn or refused, and no speed is zero or beyond the robot's.
func FuzzZones(f *testing.F) {
	const site = "keep_out: {a: [[0, 0], [2, 0], [1, 2]]}\nspeed_zones: {b: {max_speed: 0.3, polygon: [[0, 0], [3, 0], [3, 3]]}}"
	f.Add(site, "resolution: 0.5\norigin: [1, -1, 0.3]\nmode: raw", "P2 2 2 255 100 40 0 255")
	f.Add("", "resolution: 0.1\norigin: [0, 0, 0]\nmode: scale\nnegate: 1\nfree_thresh: 0\noccupied_thresh: 1", "P5 2 1 255 \x40\x80")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, site, keys, image string) {
		if strings.Contains(keys, "image") {
			t.Skip("would open whatever file it names")
		}
		testkit.Write(t, dir, "mask.pgm", image)
		mask := testkit.Write(t, dir, "mask.yaml", "image: mask.pgm\n"+keys)
		for _, files := range []Files{{Site: testkit.Write(t, dir, "site.yaml", site)}, {KeepOutMask: mask}, {SpeedMask: mask}} {
			_, sources, err := files.Load("", nil)
			if err != nil {
				require.ErrorContains(t, err, dir)
			} else if zones, err := sources.Draw(nil, 1); err == nil {
				require.Positive(t, zones.Slowest(1))
				require.LessOrEqual(t, zones.Slowest(1), 1.0)
			}
		}
	})
}
