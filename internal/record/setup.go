package record

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"modnav/hardware/robots"
	"modnav/internal/robotfile"
	"modnav/internal/stack"
	"modnav/internal/version"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// Version is the format of the recordings that this release writes. It reads this and every earlier one.
const Version = 1

const metadataName = "modnav"

// Setup is what a run needs besides its inputs to be made again.
type Setup struct {
	Config *stack.Config
	// Live means real time, in which neither the order of events nor the random numbers can be had again.
	Live bool
	Seed uint64
	// Start is the nodes' time when they were started, in whole milliseconds. Start fills it in.
	Start time.Duration
	// MadeBy is the version of modnav that made a recording which was read.
	MadeBy string
}

// stored is a Setup as JSON. Its keys belong to the format, those that come from nodes.Settings included.
type stored struct {
	nodes.Settings
	Robot string `json:",omitempty"` // hides that of Settings; the robot file has a key of its own
	Live  bool
	Seed  uint64
	Start time.Duration
	// The cells of the localizer's map are on the topic, but a message rounds where they lie.
	Map *placement `json:",omitempty"`
}

type placement struct {
	Resolution float64
	Origin     geom.Pose
}

func (s *Setup) metadata() (map[string]string, error) {
	flat := stored{Settings: s.Config.Settings, Live: s.Live, Seed: s.Seed, Start: s.Start}
	if m := s.Config.Map; m != nil && !s.Live {
		flat.Map = &placement{m.Resolution, m.Origin}
	}
	settings, err := json.Marshal(flat)
	return map[string]string{
		"version": strconv.Itoa(Version), "made_by": version.Name(), "settings": string(settings),
		"robot": string(robotfile.Marshal(&robots.Spec{Robot: s.Config.Robot})),
	}, err
}

// ReadSetup returns the setup in a bag's metadata, or nil if modnav did not record the bag. If the localizer ran
// in virtual time, Config.Map says where its map lies but has no cells.
func ReadSetup(metadata map[string]map[string]string) (*Setup, error) {
	ours, found := metadata[metadataName]
	if !found {
		return nil, nil
	}
	if format, err := strconv.Atoi(ours["version"]); err != nil || format < 1 || format > Version {
		return nil, fmt.Errorf("it is a recording of version %.20q, and this modnav reads up to %d; use a later release", ours["version"], Version)
	}
	r, err := robotfile.Parse("its robot", []byte(ours["robot"]))
	if err != nil {
		return nil, err
	}
	flat := stored{Settings: nodes.Defaults(r.Robot)}
	if err := json.Unmarshal([]byte(ours["settings"]), &flat); err != nil {
		return nil, fmt.Errorf("its settings are damaged: %w", err)
	}
	s := &Setup{Config: &stack.Config{Settings: flat.Settings}, Live: flat.Live, Seed: flat.Seed, Start: flat.Start}
	s.MadeBy = cmp.Or(ours["made_by"], "0.1.0 or earlier") // which did not say
	if flat.Map != nil {
		s.Config.Map = &grid.Map{Resolution: flat.Map.Resolution, Origin: flat.Map.Origin}
	}
	return s, nil
}
