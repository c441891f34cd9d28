package msgs

import (
	"math"
	"slices"

	"modnav/pkg/control/safety"
	"modnav/pkg/geom"
	"modnav/pkg/perception/tracking"
)

// SectorCount is the number of directions in Surroundings, anticlockwise from straight ahead.
const SectorCount = 16

// SectorOf returns the sector that holds a bearing from the robot's heading.
func SectorOf(bearing float64) int {
	return int(math.Round(bearing*SectorCount/(2*math.Pi))) & (SectorCount - 1)
}

// SectorTowards is SectorOf for a direction, with no arc tangent.
func SectorTowards(direction geom.Vec) int {
	ahead := math.Abs(direction.X)
	aside := math.Abs(direction.Y)
	sector := 0
	for _, slope := range &sectorBorders {
		if aside > slope*ahead {
			sector++
		}
	}
	if direction.X < 0 {
		sector = SectorCount/2 - sector
	}
	if direction.Y < 0 {
		sector = -sector
	}
	return sector & (SectorCount - 1)
}

// sectorBorders are the slopes of the lines between the sectors of one quadrant.
var sectorBorders = func() (slopes [SectorCount / 4]float64) {
	for i := range slopes {
		slopes[i] = math.Tan((float64(i) + 0.5) * 2 * math.Pi / SectorCount)
	}
	return slopes
}()

// Surroundings is fusion's picture of one control tick. Everything is in the odometry frame.
type Surroundings struct {
	Header    Header
	Tick      uint32
	Pose      geom.Pose
	Velocity  geom.Velocity
	Sectors   [SectorCount]float64 // from the rim to the nearest obstacle, +Inf if there is none
	Validity  [SectorCount]float64 // the share of valid readings that look that way, 0 where none does
	Points    []geom.Vec           // nearby static obstacles
	Unseen    []geom.Vec           // the nearby edge of space that no sensor has seen
	Movers    []tracking.Mover
	Corners   []geom.Vec // from behind which someone could step out; none unless people are about, and none in a crowd
	Newcomers []geom.Vec // where something has just appeared that may be someone; likewise
	Sensors   []SensorHealth
	Unheard   string // why a sensor topic that the user named has delivered nothing, if one has not

	PeopleAbout bool    // some have been seen lately, or the user says so
	Crowd       bool    // many of them
	TimeMargin  float64 // how much longer than it seems the robot may go on before a command tells
}

// People is who is about.
func (s *Surroundings) People() safety.People {
	return safety.People{
		Movers: s.Movers, Corners: s.Corners, Newcomers: s.Newcomers,
		Crowd: s.Crowd, Behind: s.PeopleAbout && s.BlindBehind(), Anywhere: s.PeopleAbout && s.RangeOnly(),
	}
}

// BlindBehind reports whether no sensor looks straight back.
func (s *Surroundings) BlindBehind() bool { return s.Validity[SectorCount/2] == 0 }

// RangeOnly reports whether the robot has sensors, none of which is a lidar.
func (s *Surroundings) RangeOnly() bool {
	return len(s.Sensors) > 0 && !slices.ContainsFunc(s.Sensors, func(h SensorHealth) bool { return h.Lidar })
}

// SensorHealth is one sensor's recent share of valid readings.
type SensorHealth struct {
	Frame string
	Valid float64
	Lidar bool // and not a range sensor with one cone
}

// SensedCells is what changed in fusion's grid, in the odometry frame. Cleared applies before Occupied.
type SensedCells struct {
	Header   Header
	Sequence uint32 // a gap means that changes were lost
	Whole    bool   // Occupied is everything: forget what came before
	Occupied []SensedCell
	Cleared  []uint32 // IDs
	// Forgotten are those of Cleared that were left behind too long ago, and not seen to be gone.
	Forgotten []uint32
}

// SensedCell is an occupied cell. An ID that is already known has moved to a better estimate.
type SensedCell struct {
	ID    uint32
	Point geom.Vec // where in the cell the surface is
	Vague bool     // somewhere on a wide cone's arc, and perhaps not here
}

// Recheck asks fusion to publish its whole grid again.
type Recheck struct {
	Doubt  bool // first forget what may no longer be there, or never was
	Forget bool // first forget everything: the robot is not where it was
}
