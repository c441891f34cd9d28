package liveview

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"mime"
	"net/http"
	"slices"

	"modnav/internal/mapfile"
	"modnav/internal/outfile"
	"modnav/internal/sitefile"
	"modnav/internal/yamlfile"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/zone"
	"modnav/pkg/site"
)

// An order is what a viewer asks for. Places are in the map's frame.
type order struct {
	Do     string
	Name   string
	Part   string       // of the site file, to remove from
	Points [][2]float64 // one for a goal, a pose or a place; the corners of a zone
	Yaw    *float64
	Speed  float64 // in a zone; 0 keeps the robot out
}

// serveOrder answers in a sentence, for the page to show. An order that is well formed but cannot be carried out is no
// fault of the request, so it too has status 200.
func (s *Server) serveOrder(w http.ResponseWriter, r *http.Request) {
	// Another site's form could send any other type without the browser asking first.
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		http.Error(w, "an order is application/json", http.StatusUnsupportedMediaType)
		return
	}
	var o order
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, mostBytes))
	if err == nil {
		err = json.Unmarshal(body, &o)
	}
	if err != nil {
		http.Error(w, "the order cannot be read: "+err.Error(), http.StatusBadRequest)
		return
	}
	said, err := s.carryOut(r.Context(), &o)
	if err != nil {
		said = err.Error()
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"done": err == nil, "said": said}) // the viewer has gone
}

func (s *Server) carryOut(ctx context.Context, o *order) (said string, err error) {
	if o.Do == "cancel" { // which waits for nothing, and is never refused
		return s.cancel(ctx)
	}
	if err := o.check(); err != nil {
		return "", err
	}
	var floor *grid.Map
	if err := s.onNode(ctx, func() error {
		floor = s.live.Map()
		if !s.view.Watched() {
			return errors.New("nobody is watching the robot; open its page first")
		}
		return nil
	}); err != nil {
		return "", err
	}
	switch o.Do {
	case "goal":
		return "sent the goal", s.onNode(ctx, func() error { return s.view.Go(o.place()) })
	case "errand":
		return "sent the robot to " + o.Name, s.onNode(ctx, func() error { return s.view.GoTo(o.Name) })
	case "pose":
		if floor != nil && !floor.Contains(floor.Cell(o.place().Pose.Position())) {
			return "", errors.New("that is off the map")
		}
		return "gave the pose", s.onNode(ctx, func() error { return s.view.SetPose(o.place().Pose) })
	case "place":
		return "saved " + o.Name + " in " + s.options.Site, s.editSite(sitefile.AddPlace(o.place()), floor)
	case "zone":
		return "saved " + o.Name + " in " + s.options.Site, s.editSite(sitefile.AddZone(o.Name, o.area()), floor)
	case "remove":
		return "removed " + o.Name + " from " + s.options.Site, s.editSite(sitefile.Remove(o.Part, o.Name), floor)
	case "save":
		return s.saveMap(floor)
	default:
		return "", fmt.Errorf("there is no order %.40q", o.Do)
	}
}

// cancel is sent even if there seems to be no goal, since one may be on its way.
func (s *Server) cancel(ctx context.Context) (said string, err error) {
	idle := false
	if err := s.onNode(ctx, func() error {
		idle = s.view.Watched() && !s.live.HasGoal()
		return s.view.Cancel()
	}); err != nil {
		return "", err
	}
	if idle {
		return "there was no goal to cancel", nil
	}
	return "cancelled the goal", nil
}

func (o *order) check() error {
	far := func(p [2]float64) bool { return max(math.Abs(p[0]), math.Abs(p[1])) > yamlfile.MaxCoordinate }
	switch {
	case slices.Contains([]string{"goal", "pose", "place"}, o.Do) && len(o.Points) != 1:
		return errors.New("give one point")
	case o.Do == "pose" && o.Yaw == nil:
		return errors.New("a pose needs a heading: drag the way that the robot faces")
	case slices.ContainsFunc(o.Points, far):
		return fmt.Errorf("a point may be at most %g m out", yamlfile.MaxCoordinate)
	}
	return nil
}

func (o *order) place() site.Place {
	p := site.Place{Name: o.Name, Pose: geom.Pose{X: o.Points[0][0], Y: o.Points[0][1]}, HasYaw: o.Yaw != nil}
	if p.HasYaw {
		p.Pose.Yaw = math.Remainder(*o.Yaw, 2*math.Pi)
	}
	return p
}

func (o *order) area() zone.Area {
	area := zone.Area{Speed: o.Speed}
	for _, p := range o.Points {
		area.Outline = append(area.Outline, geom.Vec{X: p[0], Y: p[1]})
	}
	return area
}

func (s *Server) checkSaving() error {
	switch {
	case !s.settings.Mapping:
		return errors.New("the robot is not making a map of its own")
	case s.options.SaveMap == "":
		return errors.New(s.options.NoSaveMap)
	}
	return nil
}

// saveMap replaces no file, so that a good map is not lost to a later one that has gone wrong.
func (s *Server) saveMap(floor *grid.Map) (said string, err error) {
	if err := s.checkSaving(); err != nil {
		return "", err
	}
	if floor == nil {
		return "", errors.New("there is no map yet; making one needs a lidar")
	}
	s.ordering.Lock()
	defer s.ordering.Unlock()
	path, err := mapfile.SaveNumbered(s.options.SaveMap, floor)
	said = "saved the map as " + path
	if drawn, _ := sitefile.LoadNamed(s.options.Site); len(drawn.Places)+len(drawn.Zones) > 0 && !outfile.Same(s.options.Site, sitefile.NameFor(path)) {
		said += "; its places and zones are in " + s.options.Site + ", so name that as the site when you use it"
	}
	return said, err
}
