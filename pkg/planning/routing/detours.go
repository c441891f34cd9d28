// Package routing joins the roadmap, which finds a way for a disc, to the lattice, which fits the real body to it.
package routing

import (
	"modnav/pkg/geom"
	"modnav/pkg/planning/lattice"
	"modnav/pkg/planning/voronoi"
)

// mostPlugs is how many other ways are tried at once, where the body does not fit.
const mostPlugs = 3

// Detours shuts the ways that a body does not fit, each with a site of its own in the diagram.
type Detours struct{ plugs []geom.Vec }

// Plan asks for ways on a diagram until fit takes one. Its error is the last Misfit, or else why there was no way at
// all. The ways that did not fit stay shut for the next call, unless that leaves none.
func (d *Detours) Plan(
	diagram *voronoi.Diagram, way func() (*voronoi.Route, error), fit func(*voronoi.Route) *lattice.Misfit,
) error {
	var misfit *lattice.Misfit
	for tries := 0; ; tries++ {
		guide, err := way()
		if err != nil {
			d.Reopen(diagram)
			if misfit != nil {
				return misfit
			}
			return err
		}
		misfit = fit(guide)
		if misfit == nil {
			return nil
		}
		if tries == mostPlugs {
			return misfit
		}
		d.plugs = append(d.plugs, misfit.At)
		diagram.Add(misfit.At)
	}
}

// Reopen takes the sites out of the diagram again.
func (d *Detours) Reopen(diagram *voronoi.Diagram) {
	for _, plug := range d.plugs {
		diagram.Remove(plug)
	}
	d.plugs = d.plugs[:0]
}
