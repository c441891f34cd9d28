package scan

import (
	"math"
	"slices"

	"modnav/pkg/geom"
)

// watchedWithin is how near a camera's view must meet the floor, for the robot to drive by what it shows of it.
const watchedWithin = 2.0

// Cloud is one message of a sensor that sees in three dimensions.
type Cloud struct {
	Mount  geom.Vec // in the base frame
	Height float64  // above the base frame
	Aim    Point    // any direction that is fixed to the sensor, by which to tell that it has been turned
	Time   float64
	Points []Point // finite, and as they would have been seen at that time
	Edge   []Point // directions along the edge of the view, if that is known
	Top    float64 // of the robot, above the floor
	// Grounded says that tf tells where the floor is, which is at the height Ground in the base frame.
	Grounded bool
	Ground   float64
	// Level asks for a lidar's scan at the sensor's own height as well, if it sees all round.
	Level bool
}

// AddCloud takes in a cloud. The scan's Relief then holds what it shows.
func (c *Conditioner) AddCloud(cloud *Cloud, odometry Odometry) {
	if c.Relief == nil {
		c.Relief = &Relief{}
	}
	v, base := c.Relief, odometry.PoseAt(cloud.Time)
	v.remount(cloud)
	v.Time = cloud.Time
	v.Origin = base.Apply(cloud.Mount)
	v.heading = geom.Unit(base.Yaw)
	v.reduce(cloud)
	known := v.Floor.Found
	v.Floor.find(v, cloud)
	if v.Floor.Found && !known { // the first look only measures the noise
		v.classify(cloud, &c.body)
		v.reduce(cloud)
	}
	v.classify(cloud, &c.body)
	if cloud.Level && v.AllRound {
		c.addLevel(cloud, odometry)
		return
	}
	c.Geometry = v.mount
	c.Time = cloud.Time
	c.Base = base
	c.Blind = false
	c.Bearing, c.Cone = v.view()
	c.Rays = append(c.Rays[:0], Ray{Origin: v.Origin, Direction: geom.Unit(base.Yaw + c.Bearing)})
	c.noteValid(1)
}

// remount forgets what was learnt of the view and of the floor in it, if the sensor is new or has been moved.
func (v *Relief) remount(cloud *Cloud) {
	const moved, turned = 0.01, 0.01
	turn := abs32(cloud.Aim.X-v.aim.X) + abs32(cloud.Aim.Y-v.aim.Y) + abs32(cloud.Aim.Z-v.aim.Z)
	if v.mount.Kind == Depth && turn < turned && cloud.Mount.Dist(v.mount.Mount)+math.Abs(cloud.Height-v.mount.Height) < moved {
		return
	}
	v.mount = Geometry{Kind: Depth, Mount: cloud.Mount, Height: cloud.Height}
	v.aim = cloud.Aim
	v.Floor = Floor{Height: cloud.Ground, roughness: firstRoughness}
	for i := range v.columns {
		v.columns[i].low, v.columns[i].high = rows, -1
	}
}

var emptyBins = [rows]uint64(slices.Repeat([]uint64{noReturn}, rows))

// reduce keeps the nearest point in each direction.
func (v *Relief) reduce(cloud *Cloud) {
	for i := range v.columns {
		v.columns[i].bins = emptyBins
	}
	for i, p := range cloud.Points {
		r := p.span()
		bin := &v.columns[columnOf(p.X, p.Y)].bins[rowOf(r, p.Z)]
		*bin = min(*bin, uint64(math.Float32bits(r))<<32|uint64(i))
	}
	for _, p := range cloud.Edge {
		v.columns[columnOf(p.X, p.Y)].widen(rowOf(p.span(), p.Z))
	}
}

func (c *column) widen(row int) { c.low, c.high = min(c.low, row), max(c.high, row) }

// view returns the middle and the width of the bearings that the sensor is known to look along.
func (v *Relief) view() (bearing, width float64) {
	unseen, widest, end := 0, 0, 0
	for i := range 2 * columns {
		if c := v.column(i); c.low <= c.high {
			unseen = 0
		} else if unseen++; unseen > widest {
			widest, end = min(unseen, columns), i+1
		}
	}
	width = float64(columns-widest) * columnAngle
	return geom.Wrap(float64(end)*columnAngle + width/2), width
}

// addLevel makes a lidar's scan of what stands at about the sensor's own height.
func (c *Conditioner) addLevel(cloud *Cloud, odometry Odometry) {
	const farthest, mostSlope, near = 100, 0.035, 0.05
	v := c.Relief
	var ranges [columns]float32
	var towards [columns]geom.Vec
	for i := range v.columns {
		nearest := uint64(floorReturn)
		for _, bin := range v.columns[i].bins[rowOf(1, -2*mostSlope) : rowOf(1, 2*mostSlope)+1] {
			if bin >= nearest {
				continue
			}
			if p := cloud.Points[uint32(bin)]; abs32(p.Z) < near+mostSlope*p.span() {
				nearest, ranges[i], towards[i] = bin, p.span(), p.flat()
			}
		}
	}
	c.level = append(c.level[:0], ranges[:]...)
	shape := Geometry{Kind: Lidar, Mount: cloud.Mount, Height: cloud.Height, Bearing: columnAngle / 2, Step: columnAngle, MaxRange: farthest}
	c.addSweep(&Reading{Geometry: shape, Time: cloud.Time, Ranges: c.level}, odometry)
	c.Fan.Error = columnAngle / 2
	for i := range c.Rays {
		if ray := &c.Rays[i]; ray.Evidence == Echo {
			ray.Direction = towards[i].Scale(1 / ray.Range).Rotate(v.heading)
		}
	}
}

func (p Point) flat() geom.Vec { return geom.Vec{X: float64(p.X), Y: float64(p.Y)} }
