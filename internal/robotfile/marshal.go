package robotfile

import (
	"fmt"
	"slices"

	"modnav/hardware/robots"
	"modnav/internal/yamlfile"
)

// Marshal returns the robot as a file, from which Parse gives exactly the same robot.
func Marshal(r *robots.Spec) []byte {
	text := fmt.Appendf(nil, "version: %d\nname: %+q\n", yamlfile.Version, r.Name)
	number := func(key string, x float64) { text = fmt.Appendf(text, "%s: %s\n", key, yamlfile.Number(x)) }
	optional := func(key string, x float64) {
		if x != 0 {
			number(key, x)
		}
	}
	word := func(key, value string) {
		if value != "" {
			text = fmt.Appendf(text, "%s: %q\n", key, value)
		}
	}
	numbers := func(key string, values ...float64) {
		if slices.ContainsFunc(values, func(x float64) bool { return x != 0 }) {
			text = fmt.Appendf(text, "%s: %s\n", key, yamlfile.Numbers(values...))
		}
	}
	height := func(z float64) {
		if z != robots.DefaultSensorHeight {
			number("    z", z)
		}
	}
	if corners := r.Footprint.Corners(); corners != nil {
		text = fmt.Appendf(text, "footprint: %s\n", yamlfile.Points(corners))
	} else {
		number("radius", r.Footprint.Reach())
	}
	optional("height", r.Height)
	number("max_speed", r.MaxSpeed)
	number("max_reverse_speed", r.MaxReverseSpeed)
	number("max_turn_rate", r.MaxTurnRate)
	optional("max_side_speed", r.MaxSideSpeed)
	optional("min_turn_radius", r.MinTurnRadius)
	number("max_acceleration", r.MaxAcceleration)
	number("max_turn_acceleration", r.MaxTurnAcceleration)
	number("command_delay", r.CommandDelay)
	number("odometry_drift", r.OdometryDrift)
	optional("motor_lag", r.MotorLag)
	optional("command_timeout", r.CommandTimeout)
	numbers("dead_band", r.DeadBand.Speed, r.DeadBand.TurnRate)
	numbers("odometry_slip", r.Slip.Distance, r.Slip.Turn, r.Slip.TurnPerDistance)
	numbers("odometry_noise", r.TwistNoise.Speed, r.TwistNoise.TurnRate)
	optional("clock_offset", r.ClockOffset)
	for i, part := range r.Parts {
		if i == 0 {
			text = append(text, "parts:\n"...)
		}
		text = fmt.Appendf(text, "  - %s\n", yamlfile.Numbers(part.Centre.X, part.Centre.Y, part.Radius))
	}
	for i, l := range r.Lidars {
		if i == 0 {
			text = append(text, "lidars:\n"...)
		}
		text = fmt.Appendf(text, "  - pose: %s\n    beams: %d\n", yamlfile.Pose(l.Pose), l.Beams)
		number("    fov", l.FOV)
		number("    min_range", l.MinRange)
		number("    max_range", l.MaxRange)
		number("    rate", l.Rate)
		optional("    noise", l.Noise)
		text = fmt.Appendf(text, "    upside_down: %t\n    clockwise: %t\n", l.UpsideDown, l.Clockwise)
		height(l.Z)
		optional("    rings", float64(l.Rings))
		optional("    vertical_fov", l.VerticalFOV)
		word("    no_return", l.NoReturn)
		word("    sweep", l.Sweep)
		optional("    latency", l.Latency)
		optional("    jitter", l.Jitter)
		optional("    loss", l.Loss)
		optional("    dropout", l.Dropout)
		optional("    mixed_pixels", l.MixedPixels)
		optional("    speckle", l.Speckle)
	}
	for i, g := range r.Rangers {
		if i == 0 {
			text = append(text, "rangers:\n"...)
		}
		text = fmt.Appendf(text, "  - kind: %q\n", g.Kind)
		number("    cone", g.Cone)
		number("    min_range", g.MinRange)
		number("    max_range", g.MaxRange)
		number("    rate", g.Rate)
		optional("    noise", g.Noise)
		optional("    dropout", g.Dropout)
		optional("    max_incidence", g.MaxIncidence)
		optional("    multipath", g.Multipath)
		optional("    speckle", g.Speckle)
		height(g.Z)
		text = append(text, "    poses:\n"...)
		for _, pose := range g.Poses {
			text = fmt.Appendf(text, "      - %s\n", yamlfile.Pose(pose))
		}
	}
	return appendCameras(text, r.Cameras)
}
