package scan

import (
	"math"

	"modnav/pkg/geom"
)

const (
	cropBins = 360
	// With echoes on this share of the beams there are walls about, and a sector that never has one is suspect.
	walledShare = 0.3
	// A narrower one is more often a corridor that is longer than the lidar's range.
	narrowestCrop = math.Pi / 3
)

// A crop follows the sector behind the robot from which an all-round lidar has never had an echo. Drivers blank the sector that the
// body hides, and spell it as they do no return. It looks open, and a robot that believed so would back into walls.
type crop struct {
	heard  [cropBins]bool // by the bearing from straight behind
	walled bool
}

// findCrop makes that sector prove nothing, until it has had an echo.
func (c *Conditioner) findCrop() {
	c.Cropped = [2]float64{}
	if c.crop.heard[0] || !c.Faces(c.Axis()+math.Pi, narrowestCrop/2) {
		return
	}
	echoes := 0
	for i := range c.Rays {
		if c.Rays[i].Evidence == Echo {
			c.crop.hear(c.fromBehind(i), math.Abs(c.Step))
			echoes++
		}
	}
	c.crop.walled = c.crop.walled || float64(echoes) > walledShare*float64(len(c.Rays))
	from, to := c.crop.edge(-1), c.crop.edge(1)
	if !c.crop.walled || to-from < narrowestCrop {
		return
	}
	c.Cropped = [2]float64{from, to}
	for i := range c.Rays {
		if ray := &c.Rays[i]; ray.Evidence == Silence && c.cropped(c.fromBehind(i), 0) {
			ray.Range, ray.Evidence = 0, Unknown
		}
	}
}

func (s *Scan) fromBehind(ray int) float64 {
	return geom.Wrap(s.Bearing + s.Step*float64(ray) - math.Pi)
}

// cropped reports whether a bearing from straight behind lies more than slack inside the cropped sector.
func (s *Scan) cropped(fromBehind, slack float64) bool {
	return fromBehind > s.Cropped[0]+slack && fromBehind < s.Cropped[1]-slack
}

// hear notes an echo, which stands for the bearings up to the next beams.
func (c *crop) hear(bearing, step float64) {
	const binsPerRadian = cropBins / (2 * math.Pi)
	for bin := math.Round((bearing - step) * binsPerRadian); bin <= math.Round((bearing+step)*binsPerRadian); bin++ {
		c.heard[(int(bin)%cropBins+cropBins)%cropBins] = true
	}
}

// edge is the bearing to one side at which echoes begin.
func (c *crop) edge(side int) float64 {
	bins := 0
	for bins < cropBins/2 && !c.heard[(cropBins+side*bins)%cropBins] {
		bins++
	}
	return float64(side*bins) * 2 * math.Pi / cropBins
}
