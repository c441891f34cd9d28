package slam

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/pkg/geom"
	"modnav/pkg/localization/scantest"
	"modnav/pkg/perception/scan"
	"modnav/pkg/planning/grid"
)

// A drive is a robot on a floor, whose odometry runs long and veers.
type drive struct {
	*Mapper
	floor           *scantest.Floor
	lidar           *scan.Conditioner
	mount           geom.Vec
	truth, odometry geom.Pose
	stretch, veer   float64
	time            float64
	fixes           []Fix
	truths          []geom.Pose
}

func newDrive(f *scantest.Floor, x, y float64) *drive {
	start := geom.Pose{X: x, Y: y}
	return &drive{
		Mapper: New(), floor: f, lidar: scan.NewConditioner(geom.Disc(0.1)),
		truth: start, odometry: start, stretch: 0.03, veer: 0.01,
	}
}

func (d *drive) PoseAt(float64) geom.Pose { return d.odometry }

func (d *drive) step(ahead, turn float64) {
	d.truth = d.truth.Compose(geom.Pose{X: ahead, Yaw: turn})
	d.odometry = d.odometry.Compose(geom.Pose{X: ahead * (1 + d.stretch), Yaw: turn*(1+d.stretch) + ahead*d.veer})
	d.time += 0.3
	r := scan.Reading{Geometry: scan.Geometry{Mount: d.mount, Bearing: -math.Pi, Step: math.Pi / 180, MaxRange: d.floor.Range}, Time: d.time}
	for _, distance := range d.floor.Ranges(d.truth.Compose(geom.At(d.mount, 0))) {
		r.Ranges = append(r.Ranges, float32(distance))
	}
	d.lidar.Add(&r, d)
	d.Add(&d.lidar.Scan)
	d.fixes, d.truths = append(d.fixes, d.Here()), append(d.truths, d.truth)
}

// to drives through points, given as x, y, x, y...
func (d *drive) to(points ...float64) {
	for ; len(points) > 0; points = points[2:] {
		for {
			way := d.truth.Local(geom.Vec{X: points[0], Y: points[1]})
			if way.Len() < 0.01 {
				break
			}
			if math.Abs(way.Angle()) > 0.01 {
				d.step(0, geom.Clamp(way.Angle(), -0.4, 0.4))
			} else {
				d.step(min(0.26, way.Len()), 0)
			}
		}
	}
}

func (d *drive) errorNow() float64 { return d.Here().Pose().Position().Dist(d.truth.Position()) }

func (d *drive) worstError() (worst float64) {
	for i, fix := range d.fixes {
		worst = max(worst, fix.Pose().Position().Dist(d.truths[i].Position()))
	}
	return worst
}

func valueAt(m *grid.Map, x, y float64) grid.Occupancy { return m.At(m.Cell(geom.Vec{X: x, Y: y})) }

func TestAMapShowsWallsFreeSpaceAndTheUnknown(t *testing.T) {
	d := newDrive(scantest.Offices(15, 10, 1), 2.5, 2.5)
	_, err := d.Map()
	require.ErrorIs(t, err, ErrEmpty)
	d.to(12.5, 2.5, 12.5, 7.5, 2.5, 7.5, 2.5, 2.5)
	d.Finish()
	assert.Less(t, d.worstError(), 0.05)
	m, err := d.Map()
	require.NoError(t, err)
	free, missed, wrong := 0, 0, 0
	for i, cell := range d.floor.Cells {
		at := d.floor.Centre(i%d.floor.Width, i/d.floor.Width)
		drawn := valueAt(m, at.X, at.Y)
		if d.floor.Clearance(at, 0.1) == 0.1 {
			free++
			if drawn != grid.Free {
				missed++
			}
		} else if cell != grid.Free && drawn == grid.Free {
			wrong++
		}
	}
	assert.Less(t, missed, free/8)
	assert.Less(t, wrong, free/100)
	assert.Equal(t, grid.Unknown, valueAt(m, -1, 5))
}

// ring is a corridor round a block, bare but for its corners and, if asked, doors that are all alike.
func ring(doors bool) *scantest.Floor {
	f := scantest.Solid(44, 24)
	f.Fill(1, 1, 42, 22, grid.Free)
	f.Fill(3, 3, 38, 18, grid.Occupied)
	for x := 5.0; doors && x < 40; x += 2 {
		f.Fill(x, 0.7, 0.9, 0.3, grid.Free)
		f.Fill(x, 23, 0.9, 0.3, grid.Free)
	}
	f.Range = 5
	return f
}

func TestALoopOfLongCorridorsIsClosed(t *testing.T) {
	for _, doors := range []bool{false, true} {
		d := newDrive(ring(doors), 2, 2)
		d.to(42, 2)
		d.stretch = -0.01 // which no bare corridor can show
		d.to(42, 22, 2, 22, 2, 8)
		adrift, doubt := d.errorNow(), d.Estimate().Covariance.Spread()
		assert.Less(t, adrift, 3*doubt)
		d.to(2, 2, 14, 2, 2, 2)
		assert.Less(t, d.errorNow(), 0.05, "doors %v", doors)
		assert.Less(t, d.Estimate().Covariance.Spread(), doubt/2)
		if !doors {
			assert.Greater(t, adrift, 0.5)
			assert.Equal(t, 1, d.Loops())
		}
	}
}

func TestOdometryThatJumpsOrStallsIsOverruled(t *testing.T) {
	d := newDrive(scantest.Offices(30, 5, 1), 2.5, 2.5)
	for i, jump := range []geom.Pose{{X: 5}, {Yaw: 1}, {X: -0.26}, {X: 0.3, Y: -0.5, Yaw: -0.3}, {X: 1e4, Yaw: 3}} {
		d.to(6+4*float64(i), 2.5)
		d.odometry = d.odometry.Compose(jump)
	}
	d.to(27, 2.5)
	assert.Less(t, d.worstError(), 0.1)
}

func TestACarriedRobotFindsItsMapAgain(t *testing.T) {
	d := newDrive(scantest.Offices(25, 5, 1), 2.5, 2.5)
	d.to(22.5, 2.5)
	d.truth = geom.Pose{X: 6, Y: 2.5, Yaw: 1}
	d.step(0, 0)
	assert.Equal(t, 1, d.OpenTears())
	assert.Greater(t, d.Estimate().Covariance.Spread(), 2.0)
	d.to(22, 2.5)
	assert.Zero(t, d.OpenTears())
	assert.Less(t, d.worstError(), 0.1)
}

// All that is new is seen through the old walls, and nothing the other way.
func TestACarryIntoALargerRoomIsNoticed(t *testing.T) {
	f := scantest.Solid(16, 10)
	f.Fill(0.5, 0.5, 3, 3, grid.Free)
	f.Fill(6, 0.5, 9, 8, grid.Free)
	d := newDrive(f, 1.5, 2)
	d.to(2.5, 2)
	d.truth = geom.Pose{X: 10, Y: 4}
	d.step(0, 0)
	assert.True(t, d.Adrift())
}

// corridorWithDoors has a recess on its left at each of some places.
func corridorWithDoors(doors ...float64) *scantest.Floor {
	f := scantest.Solid(41, 5)
	f.Fill(0.5, 0.5, 40, 1.6, grid.Free)
	for _, x := range doors {
		f.Fill(x, 2, 1.2, 2, grid.Free)
	}
	return f
}

// The walls beside the robot are most of each scan, and fit as well as ever.
func TestACarryAlongACorridorIsNoticed(t *testing.T) {
	d := newDrive(corridorWithDoors(5.2, 8.5, 24.6, 27.6, 30.5), 4, 1.3)
	d.to(7.5, 1.3)
	d.truth.X = 28
	d.step(0, 0)
	assert.True(t, d.Adrift())
}

// The walls are the same, and only the furniture differs.
func TestACarryBetweenClutteredRoomsIsNoticed(t *testing.T) {
	f, random := scantest.Solid(20, 9), rand.New(rand.NewPCG(1, 1))
	for _, x := range []float64{0.5, 10.5} {
		f.Fill(x, 0.5, 9, 8, grid.Free)
		for range 20 {
			f.Fill(x+8.5*random.Float64(), 0.8+2.5*random.Float64(), 0.3, 0.3, grid.Occupied)
			f.Fill(x+8.5*random.Float64(), 5.5+2.5*random.Float64(), 0.3, 0.3, grid.Occupied)
		}
	}
	d := newDrive(f, 2, 4.5)
	d.to(5, 4.5)
	d.truth.X += 10
	d.step(0, 0)
	assert.True(t, d.Adrift())
}

func TestACarryBeforeTheSecondScanIsNoticed(t *testing.T) {
	d := newDrive(scantest.Offices(25, 5, 1), 2.5, 2.5)
	d.step(0, 0)
	d.truth = geom.Pose{X: 6, Y: 2.5, Yaw: 1}
	d.step(0, 0)
	assert.True(t, d.Adrift())
}

func TestASecondLidarThatSeesOtherFurnitureIsNoCarry(t *testing.T) {
	floors := [...]*scantest.Floor{scantest.Offices(25, 5, 1), scantest.Offices(25, 5, 2)}
	d := newDrive(floors[0], 2.5, 2.5)
	for i := range 150 {
		d.floor, d.mount = floors[i%2], geom.Vec{X: 0.1 * float64(i%2)}
		d.step(0.1, 0)
	}
	assert.Zero(t, d.Tears())
	assert.Less(t, d.worstError(), 0.1)
}

func TestADoorThatShutsIsNoCarry(t *testing.T) {
	d := newDrive(scantest.Offices(25, 5, 1), 2.5, 2.5)
	d.to(4.6, 2.5)
	d.floor.Fill(4.9, 2, 0.2, 1, grid.Occupied)
	d.step(0, 0)
	assert.Zero(t, d.Tears())
}

// Only one room is mapped, so nothing on the map rivals it.
func TestALikeRoomIsNotTakenForTheOneThatWasLeft(t *testing.T) {
	f := scantest.Solid(16, 6)
	for _, x := range []float64{0.5, 8.5} {
		f.Fill(x, 0.5, 6, 5, grid.Free)
		f.Fill(x, 0.5, 1.5, 1, grid.Occupied)
	}
	f.Fill(13.2, 3.5, 0.8, 1.2, grid.Occupied)
	d := newDrive(f, 3, 2.5)
	d.to(5, 2.5, 5, 4, 3, 4)
	d.truth = geom.Pose{X: 11, Y: 2.5}
	for range 4 {
		d.to(12.5, 2.5, 12.5, 4, 11, 4, 11, 2.5)
	}
	assert.True(t, d.Adrift())
}

// Two wings are the same for three rooms. The robot maps one, and is carried to the other.
func TestAWrongClosureIsTakenBack(t *testing.T) {
	wing, f := scantest.Offices(30, 5, 1), scantest.Solid(30, 10)
	copy(f.Cells, wing.Cells)
	copy(f.Cells[len(wing.Cells):], wing.Cells)
	f.Fill(15, 5, 15, 5, grid.Occupied)
	f.Fill(14.9, 6.7, 15, 1.6, grid.Free)
	f.Range = 4
	d := newDrive(f, 1.5, 2.5)
	d.to(28, 2.5)
	d.truth = geom.Pose{X: 1.5, Y: 7.5}
	d.to(14, 7.5)
	require.Equal(t, 1, d.Loops(), "the twin is taken for the first wing")
	d.to(28, 7.5)
	assert.Zero(t, d.Loops())
	assert.Equal(t, 1, d.OpenTears())
	assert.Less(t, d.fixes[100].Pose().Position().Dist(d.truths[100].Position()), 0.15, "and the first wing is unharmed")
}

func TestMemoryFollowsTheAreaAndNotTheHours(t *testing.T) {
	d := newDrive(scantest.Offices(10, 5, 1), 2.5, 2.5)
	heapAfter := func(trips int) float64 {
		for range trips {
			d.to(7.5, 2.5, 2.5, 2.5)
			d.Draw(math.MaxInt)
		}
		require.Less(t, d.worstError(), 0.05)
		d.fixes, d.truths = nil, nil
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	early, submaps := heapAfter(6), d.Submaps()
	assert.Less(t, heapAfter(14), 1.25*early)
	assert.Less(t, d.Submaps(), submaps+6)
}

func TestRubbingOutLeavesNothing(t *testing.T) {
	d := newDrive(scantest.Offices(10, 5, 1), 2.5, 2.5)
	d.to(7.5, 2.5)
	assert.False(t, d.Draw(1))
	assert.True(t, d.Draw(math.MaxInt))
	for _, s := range d.submaps {
		d.canvas.erase(s)
	}
	_, _, err := d.canvas.render(box{})
	assert.ErrorIs(t, err, ErrEmpty)
}

func TestAWalkerIsNoLandmark(t *testing.T) {
	f := scantest.Solid(20, 10)
	f.Fill(0, 0, 20, 10, grid.Free)
	f.Range = 3
	d := newDrive(f, 4, 5)
	d.stretch, d.veer = 0, 0
	for i := range 60 {
		x := 6.5 + 0.05*float64(i)
		f.Fill(x, 4.75, 0.4, 0.5, grid.Occupied)
		d.step(0.08, 0)
		f.Fill(x, 4.75, 0.4, 0.5, grid.Free)
	}
	assert.Less(t, d.errorNow(), 0.02)
}

func TestAnUpdateIsInTheOldFrameAndSaysWhatChanged(t *testing.T) {
	first := newDrive(scantest.Offices(25, 5, 1), 2.5, 2.5)
	first.floor.Fill(11, 3, 0.5, 0.2, grid.Occupied)
	first.floor.Fill(14.9, 2, 0.2, 1, grid.Occupied)
	first.to(13.5, 2.5)
	first.Finish()
	old, err := first.Map()
	require.NoError(t, err)

	d := newDrive(scantest.Offices(25, 5, 1), 22.5, 2.5)
	d.floor.Fill(8, 1.8, 0.5, 0.3, grid.Occupied)
	d.odometry = geom.Pose{X: -40, Y: 7, Yaw: 2}
	d.to(6, 2.5)
	d.Finish()
	merged, changes, err := d.Update(old)
	require.NoError(t, err)
	assert.Less(t, d.worstError(), 0.1)
	assert.Equal(t, grid.Free, valueAt(merged, 22, 2.5))
	assert.Equal(t, valueAt(old, 1, 2.5), valueAt(merged, 1, 2.5))
	assert.Greater(t, float64(changes.Explored)*Resolution*Resolution, 25.0)
	require.NotEmpty(t, changes.Built)
	for _, at := range changes.Built {
		assert.Less(t, at.Dist(geom.Vec{X: 8.25, Y: 1.95}), 0.4)
	}
	goneNear := func(x, y float64) int {
		return len(slices.DeleteFunc(slices.Clone(changes.Gone), func(at geom.Vec) bool { return at.Dist(geom.Vec{X: x, Y: y}) > 0.6 }))
	}
	box, door := goneNear(11.25, 3.1), goneNear(14.9, 2.5)
	assert.Greater(t, min(box, door), 5)
	assert.Less(t, len(changes.Gone)-box-door, 3, "a speck or two may go as well")

	elsewhere := newDrive(ring(true), 2, 2)
	elsewhere.to(15, 2)
	elsewhere.Finish()
	_, _, err = elsewhere.Update(old)
	assert.ErrorContains(t, err, "not on the old map")
}

func TestADriveThatShowsTooLittleDoesNotBlameTheOldMap(t *testing.T) {
	d := newDrive(scantest.Offices(5, 5, 1), 2, 2.5)
	d.to(3, 2.5)
	d.Finish()
	own, err := d.Map()
	require.NoError(t, err)
	_, _, err = d.Update(own)
	assert.ErrorContains(t, err, "too little to be placed on any map")
}
