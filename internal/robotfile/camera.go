package robotfile

import (
	"fmt"
	"math"

	"modnav/hardware/robots"
	"modnav/internal/yamlfile"
	"modnav/pkg/geom"
	"modnav/pkg/ros/sensors"
)

const maxCameras = 16

func readCamera(v yamlfile.Value, body geom.Footprint) robots.Camera {
	f := v.Fields("pose", "z", "pitch", "fov", "pixels", "min_range", "max_range", "rate", "noise")
	fov := f.Get("fov").Tuple("[across, up]", 2)
	pixels := f.Get("pixels").Tuple("[across, up]", 2)
	c := robots.Camera{
		Pose:        readMount(f.Get("pose"), body),
		Z:           readHeight(f),
		Pitch:       f.Get("pitch").FloatOr(0, -math.Pi/2-0.001, math.Pi/2+0.001),
		FOV:         fov[0].Float(0.01, 3),
		VerticalFOV: fov[1].Float(0.01, 3),
		Width:       pixels[0].Int(2, 2048),
		Height:      pixels[1].Int(2, 2048),
		Rate:        f.Get("rate").Float(0.1, 200),
		Noise:       f.Get("noise").FloatOr(0, 0, 1),
	}
	c.MinRange, c.MaxRange = readSpan(f)
	return c
}

// readRings makes a lidar one that sees in three dimensions, if its file says so.
func readRings(f yamlfile.Fields, l *robots.Lidar) {
	rings := f.Get("rings")
	if !rings.Present() && !f.Get("vertical_fov").Present() {
		return
	}
	l.Rings = rings.Int(2, sensors.MaxPoints/maxBeams)
	l.VerticalFOV = f.Get("vertical_fov").Float(0.01, 3)
	if l.UpsideDown || l.Clockwise || l.LidarHabits != (robots.LidarHabits{}) {
		rings.Fail("makes a 3D lidar, which is simulated upright and with no habits but noise; take out its other keys")
	}
}

func appendCameras(text []byte, cameras []robots.Camera) []byte {
	n := yamlfile.Number
	for i, c := range cameras {
		if i == 0 {
			text = append(text, "cameras:\n"...)
		}
		text = fmt.Appendf(text, "  - {pose: %s, z: %s, pitch: %s, fov: %s, pixels: [%d, %d], min_range: %s, max_range: %s, rate: %s, noise: %s}\n",
			yamlfile.Pose(c.Pose), n(c.Z), n(c.Pitch), yamlfile.Numbers(c.FOV, c.VerticalFOV), c.Width, c.Height,
			n(c.MinRange), n(c.MaxRange), n(c.Rate), n(c.Noise))
	}
	return text
}
