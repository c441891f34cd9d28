// Package mapping makes a map from a bag or a log, for `modnav map`, or in the simulator, for `modnav explore`.
package mapping

import (
	"errors"
	"fmt"
	"image/png"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"modnav/internal/mapfile"
	"modnav/internal/outfile"
	"modnav/internal/plot"
	"modnav/internal/replay"
	"modnav/internal/sitefile"
	"modnav/internal/tum"
	"modnav/pkg/geom"
	"modnav/pkg/localization/slam"
	"modnav/pkg/perception/scan"
	"modnav/pkg/planning/grid"
	"modnav/pkg/ros/bag"
)

// Job is a map to make.
type Job struct {
	Bag              string
	Out              string // a map_server YAML file
	Trajectory, Plot string // more files to write, if any
	Update           string // a map to extend and correct, if any
	Force            bool   // files that exist may be replaced
	replay.Options
}

// Run does a job. Damage that leaves something to map is part of the result, and no error.
func Run(job Job) (result *Result, err error) {
	b, err := bag.Open(job.Bag)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, b.Close()) }()
	var old *grid.Map
	inputs := slices.Clone(b.Files)
	if job.Update != "" {
		if old, err = mapfile.Load(job.Update); err != nil {
			return nil, err
		}
		inputs = append(inputs, job.Update, mapfile.ImageNamedIn(job.Update), sitefile.Beside(job.Update))
	}
	if err := job.checkOutputs(inputs); err != nil {
		return nil, err
	}
	made, err := makeMap(b, old, job.Options)
	if err != nil && len(b.Damage) > 0 {
		return nil, fmt.Errorf("%s: %w (it is damaged: %s)", job.Bag, err, bag.Printable(b.Damage[0]))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", job.Bag, err)
	}
	result = made.result(&job)
	return result, made.save(&job, result)
}

// checkOutputs is done first, so that nobody waits for a map that cannot be kept.
func (job *Job) checkOutputs(inputs []string) error {
	if ending := strings.ToLower(filepath.Ext(job.Out)); ending != ".yaml" && ending != ".yml" {
		return errors.New("--out needs the name of the map's YAML file, as in --out office.yaml")
	}
	if err := plot.CheckName(job.Plot); err != nil {
		return err
	}
	var claims outfile.Claims
	for _, output := range [...]struct{ flag, path string }{
		{"--out", job.Out}, {"the map's image", mapfile.ImageOf(job.Out, "pgm")}, {"--trajectory", job.Trajectory}, {"--plot", job.Plot},
	} {
		if slices.ContainsFunc(inputs, func(input string) bool { return input != "" && outfile.Same(input, output.path) }) {
			return fmt.Errorf("writing %s would destroy what the map is made from; give another name", output.path)
		}
		if !job.Force && outfile.Taken(output.path) {
			return fmt.Errorf("%s already exists; give another name, or --force to replace it", output.path)
		}
		if err := claims.Add(output.flag, output.path); err != nil {
			return err
		}
	}
	return claims.Add("the map's site file", sitefile.NameFor(job.Out))
}

// made is a finished map.
type made struct {
	mapper     *slam.Mapper
	cells      *grid.Map
	changes    *slam.Changes
	trajectory []tum.Pose
	read       *replay.Result
}

func makeMap(b *bag.Bag, old *grid.Map, o replay.Options) (m *made, err error) {
	m = &made{mapper: slam.New()}
	var fixes []slam.Fix
	m.read, err = replay.Scans(b, o, func(s *scan.Scan, stamp float64) {
		m.mapper.Add(s)
		fixes = append(fixes, m.mapper.Here())
		m.trajectory = append(m.trajectory, tum.Pose{Stamp: stamp})
	})
	if err != nil {
		return nil, err
	}
	m.mapper.Finish()
	if old == nil {
		m.cells, err = m.mapper.Map()
	} else {
		m.cells, m.changes, err = m.mapper.Update(old)
	}
	for i, fix := range fixes {
		m.trajectory[i].Pose = fix.Pose()
	}
	return m, err
}

func (m *made) path() []geom.Vec {
	path := make([]geom.Vec, len(m.trajectory))
	for i, p := range m.trajectory {
		path[i] = p.Pose.Position()
	}
	return path
}

func (m *made) save(job *Job, r *Result) error {
	if err := job.bringSite(m.cells, r); err != nil { // first, so that the map is never there without its zones
		return err
	}
	if err := mapfile.Save(job.Out, m.cells); err != nil {
		return err
	}
	if job.Trajectory != "" {
		if err := tum.Save(job.Trajectory, m.trajectory); err != nil {
			return err
		}
	}
	if job.Plot == "" {
		return nil
	}
	path := m.path()
	scene := plot.Scene{Title: r.headline(), Map: m.cells, Path: path, Start: path[0], Goal: path[0], NoGoal: true}
	if m.changes != nil {
		scene.Built, scene.Gone = m.changes.Built, m.changes.Gone
	}
	return draw(job.Plot, &scene)
}

func draw(path string, scene *plot.Scene) error {
	return outfile.Write(path, func(w io.Writer) error { return png.Encode(w, scene.Draw()) })
}
