package msgs

import (
	"fmt"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// Odometry is nav_msgs/Odometry.
type Odometry struct {
	Header       Header
	ChildFrameID string
	Pose         PoseWithCovariance
	Twist        TwistWithCovariance
}

// Path is nav_msgs/Path.
type Path struct {
	Header Header
	Poses  []PoseStamped
}

// MapMetaData is nav_msgs/MapMetaData.
type MapMetaData struct {
	MapLoadTime   Time
	Resolution    float32
	Width, Height uint32
	Origin        Pose
}

// OccupancyGrid is nav_msgs/OccupancyGrid.
type OccupancyGrid struct {
	Header Header
	Info   MapMetaData
	Data   []grid.Occupancy
}

// OccupancyGridOf returns a map as a message, which shares its cells.
func OccupancyGridOf(header Header, m *grid.Map) *OccupancyGrid {
	return &OccupancyGrid{Header: header, Data: m.Cells, Info: MapMetaData{
		MapLoadTime: header.Stamp, Resolution: float32(m.Resolution),
		Width: uint32(m.Width), Height: uint32(m.Height), Origin: PoseOf(m.Origin),
	}}
}

// Map returns a copy of the message as a map, or says why it is not one.
func (g *OccupancyGrid) Map() (*grid.Map, error) {
	info := g.Info
	origin, resolution := info.Origin.Planar(), float64(info.Resolution)
	switch cells := uint64(info.Width) * uint64(info.Height); {
	case cells == 0 || cells > grid.MaxCells:
		return nil, fmt.Errorf("the map is %d x %d cells; it needs from 1 to %d", info.Width, info.Height, grid.MaxCells)
	case cells != uint64(len(g.Data)):
		return nil, fmt.Errorf("the map is %d x %d cells but holds %d", info.Width, info.Height, len(g.Data))
	case !geom.Finite(origin.X, origin.Y, origin.Yaw, resolution) || resolution <= 0:
		return nil, fmt.Errorf("the map has resolution %g and origin %v", resolution, origin)
	}
	return &grid.Map{
		Width: int(info.Width), Height: int(info.Height), Resolution: resolution, Origin: origin, Cells: slices.Clone(g.Data),
	}, nil
}
