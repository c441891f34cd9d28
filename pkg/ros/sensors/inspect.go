package sensors

import (
	"modnav/pkg/calibration"
	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

// Show gives an inspector the reading that a sensor has just delivered.
func (s *Set) Show(in *calibration.Inspector, sensor *Sensor) {
	switch sensor.Kind {
	case scan.Sonar, scan.Infrared:
		in.Range(sensor.Frame, &sensor.Scan)
	case scan.Lidar:
		seen := calibration.Sighting{Frame: sensor.Frame, Scan: &sensor.Scan, Odometry: s.Odometry, Clock: sensor.ClockOffset - s.ClockOffset()}
		mount, _ := s.mountOf(sensor, sensor.Stamp())
		ahead, upsideDown := facing(mount)
		seen.Mount = calibration.Mount{Pose: geom.At(mount.Position(), ahead), UpsideDown: upsideDown}
		if !sensor.deep {
			seen.Reading = &s.reading
		}
		in.Scan(seen)
	}
}
