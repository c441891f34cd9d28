package plan

import (
	"fmt"

	"modnav/internal/sitefile"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/zone"
)

// loadSite reads the job's zones, and looks up the ends of the route that are names.
func (job *Job) loadSite(m *grid.Map) (zone.Zones, error) {
	s, sources, err := job.Files.Load(job.Map, m)
	if err != nil {
		return zone.Zones{}, err
	}
	for _, end := range []*Place{&job.From, &job.To} {
		if end.Name == "" {
			continue
		}
		place, found := s.Place(end.Name)
		if !found {
			s.Routes = nil
			return zone.Zones{}, fmt.Errorf("%q is neither X,Y nor a place of the site; %s", end.Name, sitefile.Advice(end.Name, s.Names()))
		}
		end.Pose, end.HasYaw = place.Pose, place.HasYaw && job.Robot != nil
	}
	const anySpeed = 1 // a route does not depend on the speed zones
	zones, err := sources.Draw(m, anySpeed)
	if from := job.From.Pose; err == nil && zones.Gap(from, geom.Disc(0), job.margin()) < job.margin() {
		err = fmt.Errorf("--from=%g,%g is in a keep-out zone, or within %g m of one: choose a place outside", from.X, from.Y, job.margin())
	}
	return zones, err
}

func (job *Job) margin() float64 { return zone.Margin(job.Robot != nil && job.Robot.RangeOnly()) }
