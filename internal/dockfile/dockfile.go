// Package dockfile reads Nav2's dock database.
package dockfile

import (
	"modnav/internal/yamlfile"
	"modnav/nodes"
)

// Load returns the docks of a file by name. Each must be of a type that known has.
func Load(path string, known *nodes.Docking) (map[string]nodes.Dock, error) {
	root := yamlfile.Read(path)
	listed := root.ForeignFields("docks").Get("docks")
	if !listed.IsMapping() {
		listed.Fail("must hold each dock under its name")
	}
	docks := map[string]nodes.Dock{}
	for name, entry := range listed.Entries() {
		fields := entry.ForeignFields("type", "frame", "pose", "id")
		dock := nodes.Dock{Pose: fields.Get("pose").Pose()}
		if kind := fields.Get("type"); kind.Present() {
			dock.Type = kind.Text()
		}
		if frame := fields.Get("frame"); frame.Present() {
			dock.Frame = frame.Text()
		}
		if _, err := known.Type(dock.Type); err != nil {
			entry.Fail("cannot be used: %v", err)
		}
		docks[name] = dock
	}
	return docks, root.Err()
}
