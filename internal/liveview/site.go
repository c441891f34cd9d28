package liveview

import (
	"errors"

	"modnav/internal/outfile"
	"modnav/internal/sitefile"
	"modnav/internal/zoning"
	"modnav/nodes/view"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bus"
	"modnav/pkg/site"
)

// SiteForNewMap returns the site file of a map that is yet to be saved, or "" if that name belongs to an earlier map.
func SiteForNewMap(mapPath string) string {
	if mapPath == "" || outfile.Taken(mapPath) || sitefile.Beside(mapPath) != "" {
		return ""
	}
	return sitefile.NameFor(mapPath)
}

func (s *Server) showFirstSite() error {
	named, err := sitefile.LoadNamed(s.options.Site)
	s.showSite(named)
	return err
}

// SiteReplaced implements view.Page.
func (s *Server) SiteReplaced(m *site.Site) {
	named, err := sitefile.LoadNamed(s.options.Site)
	s.mapLeft.Store(s.options.SiteGoesWithMap)
	if s.options.SiteGoesWithMap || err != nil {
		named = sitefile.Named{}
		bus.Copy(&named.Site, m)
	}
	s.showSite(named)
}

func (s *Server) checkDrawing() error {
	switch {
	case s.options.Site == "":
		return errors.New(s.options.NoSite)
	case s.mapLeft.Load():
		return errors.New("another map has been loaded since the start; to draw on it, start again with that map")
	}
	return nil
}

// editSite writes the file, and has the robot obey all that it then says.
func (s *Server) editSite(change sitefile.Change, floor *grid.Map) error {
	if err := s.checkDrawing(); err != nil {
		return err
	}
	s.ordering.Lock()
	defer s.ordering.Unlock()
	named, err := sitefile.Edit(s.options.Site, change, floor, s.checkSite)
	if err == nil {
		s.node.Post(func() {
			s.view.SetSite(&named.Site)
			s.showSite(named)
		})
	}
	return err
}

// checkSite refuses zones that the robot could not honour, now or at its next start.
func (s *Server) checkSite(named sitefile.Named) error {
	settings := s.settings
	settings.Zoned = len(named.Zones) > 0
	_, err := zoning.Sources{Areas: named.Zones}.Draw(nil, settings.Robot.MaxSpeed)
	return errors.Join(settings.Validate(), err)
}

// An item is one of the site's entries, as the page is told it.
type item struct {
	Part   string       `json:"part"`
	Name   string       `json:"name"`
	Points [][2]float64 `json:"points"`
	Yaw    *float64     `json:"yaw,omitempty"`
	Speed  float64      `json:"speed,omitempty"`
}

// showSite also tells the page what cannot be done from it, and why.
func (s *Server) showSite(named sitefile.Named) {
	items := []item{}
	for i, area := range named.Zones {
		zone := item{Part: sitefile.KeepOut, Speed: area.Speed}
		if area.Speed > 0 {
			zone.Part = sitefile.SpeedZones
		}
		if i < len(named.ZoneNames) {
			zone.Name = named.ZoneNames[i]
		}
		for _, corner := range area.Outline {
			zone.Points = append(zone.Points, [2]float64{corner.X, corner.Y})
		}
		items = append(items, zone)
	}
	for _, p := range named.Places {
		place := item{Part: sitefile.Places, Name: p.Name, Points: [][2]float64{{p.Pose.X, p.Pose.Y}}}
		if p.HasYaw {
			place.Yaw = &p.Pose.Yaw
		}
		items = append(items, place)
	}
	for _, d := range named.Docks {
		items = append(items, item{Part: "docks", Name: d.Name, Points: [][2]float64{{d.Pose.X, d.Pose.Y}}, Yaw: &d.Pose.Yaw})
	}
	for _, r := range named.Routes {
		items = append(items, item{Part: "routes", Name: r.Name, Points: [][2]float64{}})
	}
	barred := map[string]string{}
	for tool, err := range map[string]error{"pose": view.CheckPose(&s.settings), "draw": s.checkDrawing(), "save": s.checkSaving()} {
		if err != nil {
			barred[tool] = err.Error()
		}
	}
	s.board.post("site", map[string]any{"items": items, "barred": barred})
}
