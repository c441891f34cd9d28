package mapping

import (
	"fmt"

	"modnav/internal/sitefile"
	"modnav/pkg/planning/grid"
)

// bringSite gives an updated map the old one's site file, since they share a frame. A site file is typed by hand, so
// one that is there already is kept, even by force.
func (job *Job) bringSite(made *grid.Map, r *Result) error {
	old, present := sitefile.Beside(job.Update), sitefile.Beside(job.Out)
	switch {
	case present != "" && old != "":
		r.Site = present
		r.Notes = append(r.Notes, fmt.Sprintf("%s was there already and is kept, so %s was not copied; see that it has every zone", present, old))
	case present != "":
		r.Site = present
		r.Notes = append(r.Notes, present+" was there already and is kept; see that its places and zones lie rightly on this map")
	case old != "":
		if err := sitefile.Copy(old, job.Out); err != nil {
			return err
		}
		r.Site = sitefile.NameFor(job.Out)
		r.Notes = append(r.Notes, fmt.Sprintf("the places and zones of %s were copied to %s", old, r.Site))
	}
	if _, err := sitefile.Load(r.Site, made); err != nil {
		r.Notes = append(r.Notes, "the new map cannot be used until its site file is mended: "+err.Error())
	}
	return nil
}
