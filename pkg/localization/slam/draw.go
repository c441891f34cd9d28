package slam

import (
	"errors"
	"math"

	"modnav/pkg/planning/grid"
)

// ErrEmpty says that there is no map yet.
var ErrEmpty = errors.New("nothing has been mapped: no lidar has shown anything")

// Draw brings the picture up to date by about so many views, and reports whether it is then whole. A caller that must
// not be held up can so spread the work that follows a closure.
func (m *Mapper) Draw(views int) bool {
	for _, s := range m.submaps {
		if views <= 0 {
			return false
		}
		views -= m.canvas.update(s)
	}
	return true
}

// Revision grows whenever the picture changes.
func (m *Mapper) Revision() int { return m.canvas.revision }

// Map returns the occupancy grid.
func (m *Mapper) Map() (*grid.Map, error) {
	m.Draw(math.MaxInt)
	drawn, _, err := m.canvas.render(box{})
	return drawn, err
}
