package train

import (
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/internal/robotfile"
	"modnav/internal/runner"
	"modnav/internal/scenarios"
)

// A course is so many worlds of a built-in suite in each round, for its own robots or for a rough one.
type course struct {
	suite, robot string
	worlds       int
}

var courses = []course{
	{"bodies", "", 16},
	{"traps", "nomad200", 4},
	{"traps", "pioneer3", 4},
	{"thicket", "nomad200", 3},
	{"thicket", "pioneer3", 3},
	{"thicket", "jackal", 4},
	{"thicket", "turtlebot3", 1},
	{"offices", "pioneer3", 3},
	{"offices", "service", 1},
	{"crowd", "service", 1},
}

// longestDrive keeps a robot that is stuck from filling the patterns with one place.
const longestDrive = 150

// worlds draws a number of rounds of the courses. They are not those that `modnav bench` gives for any usual seed.
func worlds(seed uint64, rounds int) (all []*sim.Scenario, err error) {
	for round := range rounds {
		for i, c := range courses {
			finder := scenarios.Finder{Seed: ^(seed<<16 | uint64(round<<8|i))}
			if c.robot != "" {
				r, err := robotfile.BuiltIn(robotfile.Rough + c.robot)
				if err != nil {
					return nil, err
				}
				finder.Robot = &r
			}
			suite, err := finder.Suite(c.suite)
			if err != nil {
				return nil, err
			}
			for j := range c.worlds {
				s, err := suite[(round*c.worlds+j)%len(suite)].Load()
				if err != nil {
					return nil, err
				}
				s.TimeLimit = min(s.TimeLimit, longestDrive)
				roughen(&s.Robot)
				all = append(all, s)
			}
		}
	}
	return all, nil
}

// roughen gives a drawn body's sensors the habits of real ones.
func roughen(r *robots.Spec) {
	if strings.HasPrefix(r.Name, robotfile.Rough) {
		return
	}
	for i := range r.Rangers {
		ring := &r.Rangers[i]
		ring.MaxIncidence = 0.6
		ring.Multipath = 0.2
		ring.Speckle = 0.01
	}
	for i := range r.Lidars {
		lidar := &r.Lidars[i]
		lidar.Dropout = 0.02
		lidar.MixedPixels = 0.2
		lidar.Speckle = 0.0005
	}
}

// driveAll drives every world, with prepare called for each before its nodes start. The results do not depend on the
// number of cores.
func driveAll(all []*sim.Scenario, prepare func(world int, s *runner.Session), progress func()) ([]*runner.Result, error) {
	results := make([]*runner.Result, len(all))
	var mutex sync.Mutex
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, world := range all {
		group.Go(func() (err error) {
			results[i], err = runner.Run(world, runner.Options{Seed: uint64(i), Prepare: func(s *runner.Session) error {
				if s.Config.Mapping { // a map costs more than all the rest, and these drives are too short to need one
					s.Config.Mapping, s.Config.MapFrame = false, s.Config.OdomFrame
				}
				prepare(i, s)
				return nil
			}})
			if err == nil {
				results[i].Trace = nil
			}
			mutex.Lock()
			defer mutex.Unlock()
			progress()
			return err
		})
	}
	return results, group.Wait()
}
