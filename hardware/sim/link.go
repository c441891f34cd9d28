package sim

import (
	"slices"

	"modnav/hardware/robots"
	"modnav/msgs"
)

// deliveryPeriod is how often scans that are under way are looked at.
const deliveryPeriod = 0.002

type parcel struct {
	sent, due float64
	scan      msgs.LaserScan
}

// link returns a function that publishes a lidar's scans late and in order, and loses some, as its habits say.
func (s *node) link(l *robots.Lidar, publish func(*msgs.LaserScan)) func(*msgs.LaserScan) {
	var underWay []parcel
	late := l.Latency+l.Jitter > 0
	if late {
		s.EverySteady(deliveryPeriod, func() {
			// A clock that has jumped back holds nothing up.
			for len(underWay) > 0 && (s.Now() >= underWay[0].due || s.Now() < underWay[0].sent) {
				publish(&underWay[0].scan)
				underWay = slices.Delete(underWay, 0, 1)
			}
		})
	}
	return func(scan *msgs.LaserScan) {
		switch {
		case s.body.chance(l.Loss):
		case late:
			p := parcel{sent: s.Now(), due: s.Now() + l.Latency + l.Jitter*s.body.noise.ExpFloat64(), scan: *scan}
			p.scan.Ranges = slices.Clone(scan.Ranges)
			underWay = append(underWay, p)
		default:
			publish(scan)
		}
	}
}
