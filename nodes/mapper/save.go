package mapper

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"modnav/msgs"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bus"
)

// Saving is how the mapper's maps reach the disk.
type Saving struct {
	// Save writes a map under a name, with an image in a format such as pgm, and returns the YAML file's path. It
	// replaces no file.
	Save func(name, format string, m *grid.Map) (string, error)
	// AtEnd, if set, is given the map when the node is shut down.
	AtEnd func(m *grid.Map) (string, error)
}

// serve answers as Nav2's map saver does. The map is always trinary, so the thresholds make no difference.
func (m *mapper) serve(saving Saving) {
	bus.Serve(m.node, "map_saver/save_map", func(r *msgs.SaveMapRequest, reply func(*msgs.SaveMapResponse)) {
		saved := m.save(func(drawn *grid.Map) (string, error) {
			switch {
			case r.MapURL == "":
				return "", errors.New("map_url is empty; give a name such as /home/me/office")
			case strings.HasPrefix(r.MapURL, "package://"):
				return "", errors.New("map_url must be a path or a file:// address")
			case r.MapMode != "" && !strings.EqualFold(r.MapMode, "trinary"):
				return "", fmt.Errorf("map_mode is %q, but the map is trinary", r.MapMode)
			}
			return saving.Save(strings.TrimPrefix(r.MapURL, "file://"), cmp.Or(strings.ToLower(r.ImageFormat), "pgm"), drawn)
		})
		reply(&msgs.SaveMapResponse{Result: saved})
	})
	if saving.AtEnd != nil {
		m.node.OnShutdown(func() { m.save(saving.AtEnd) })
	}
}

func (m *mapper) save(write func(*grid.Map) (string, error)) bool {
	var path string
	drawn, err := m.slam.Map()
	if err == nil {
		path, err = write(drawn)
	}
	if err != nil {
		m.node.Log().Error("the map is not saved: " + err.Error())
		return false
	}
	m.node.Log().Info("saved the map as " + path)
	return true
}
