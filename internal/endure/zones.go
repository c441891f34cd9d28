package endure

import (
	"fmt"
	"math"

	"modnav/internal/runner"
	"modnav/internal/zoning"
	"modnav/pkg/geom"
	"modnav/pkg/planning/zone"
	"modnav/pkg/robot"
)

const (
	rimSpacing = 0.02
	// speedRounding is by how much a speed may exceed a limit unremarked, in m/s.
	speedRounding = 0.001
	// farGap is beyond what the gap to a keep-out zone is measured.
	farGap = 1.0
)

// ZoneReport is how the true body, at every step, stood to the zones.
type ZoneReport struct {
	Entries  int     `json:"entries"` // times that any part of it came into a keep-out zone
	LeastGap float64 `json:"least_gap"`
	// Speedings counts the times that it was too fast with any part of it in a speed zone.
	Speedings      int     `json:"speedings"`
	SlowKilometres float64 `json:"slow_kilometres"` // driven in speed zones
	GreatestShare  float64 `json:"greatest_share"`  // of a zone's speed
}

func (z *ZoneReport) String() string {
	return fmt.Sprintf("  keep-out zones   entered %d times; least gap %.2f m\n"+
		"  speed zones      broken %d times in %.2f km; at most %.1f%% of the limit",
		z.Entries, z.LeastGap, z.Speedings, z.SlowKilometres, 100*z.GreatestShare)
}

// A zoneJudge goes by the polygons and the masks as they were given, and not by the grids that the nodes obey.
type zoneJudge struct {
	ZoneReport
	sources zoning.Sources
	drawn   zone.Zones // only for the least gap
	robot   *robot.Robot
	points  []geom.Vec // the body's centre and its rim

	inside, speeding bool
}

func newZoneJudge(sources zoning.Sources, drawn zone.Zones, r *robot.Robot) *zoneJudge {
	j := &zoneJudge{ZoneReport: ZoneReport{LeastGap: farGap}, sources: sources, drawn: drawn, robot: r, points: []geom.Vec{{}}}
	corners := r.Footprint.Outline()
	for i, corner := range corners {
		next := corners[(i+1)%len(corners)]
		pieces := math.Ceil(corner.Dist(next) / rimSpacing)
		for piece := 0.0; piece < pieces; piece++ {
			j.points = append(j.points, corner.Lerp(next, piece/pieces))
		}
	}
	return j
}

// add judges one drive, and says where it first broke a zone, if it did.
func (j *zoneJudge) add(trace runner.Trace) (breach string) {
	for _, sample := range trace {
		limit, speed := j.limit(sample.Pose), sample.Velocity.Linear().Len()
		inside, speeding := limit == 0, limit > 0 && speed > limit+speedRounding
		if inside && !j.inside {
			j.Entries++
		}
		if speeding && !j.speeding {
			j.Speedings++
		}
		if limit > 0 && !math.IsInf(limit, 1) {
			j.SlowKilometres += speed / runner.StepsPerSecond / 1000
			j.GreatestShare = max(j.GreatestShare, speed/limit)
		}
		j.inside, j.speeding = inside, speeding
		j.LeastGap = j.drawn.Gap(sample.Pose, j.robot.Footprint, j.LeastGap)
		switch at := sample.Pose; {
		case breach != "":
		case inside:
			breach = fmt.Sprintf("entered a keep-out zone at (%.2f, %.2f)", at.X, at.Y)
		case speeding:
			breach = fmt.Sprintf("drove at %.3f m/s at (%.2f, %.2f), where the limit is %g", speed, at.X, at.Y, limit)
		}
	}
	return breach
}

// limit is the lowest speed of the zones that the body touches: 0 for a keep-out zone, and +Inf for none.
func (j *zoneJudge) limit(pose geom.Pose) float64 {
	limit, heading := math.Inf(1), geom.Unit(pose.Yaw)
	placed := func(point geom.Vec) geom.Vec { return point.Rotate(heading).Add(pose.Position()) }
	for _, area := range j.sources.Areas {
		if area.Distance(pose.Position()) > j.robot.Footprint.Reach() {
			continue
		}
		for i := 0; i < len(j.points) && area.Speed < limit; i++ {
			if area.Distance(placed(j.points[i])) < 0 {
				limit = area.Speed
			}
		}
	}
	for _, mask := range j.sources.Filters {
		for _, point := range j.points {
			if speed, zoned := mask.Speed(mask.At(mask.Cell(placed(point))), j.robot.MaxSpeed); zoned {
				limit = min(limit, speed)
			}
		}
	}
	return limit
}
