package scenarios

import (
	"embed"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"modnav/hardware/sim"
	"modnav/internal/robotfile"
	"modnav/internal/scenariofile"
)

const examplesName = "examples"

//go:embed examples/*.yaml
var examples embed.FS

// A family is a built-in suite. Its kinds take turns.
type family struct {
	name  string
	runs  int
	kinds []kind
}

// A kind lays out a world and a task for the scenario's robot, and reports whether they will do. If not, it is called
// again on a fresh scenario. One that names no robot draws its own.
type kind struct {
	name, robot string
	draw        func(*sim.Scenario, worldRand) bool
}

var (
	crowdKinds   = []kind{{"hall", "jackal", drawHall}}
	thicketKinds = []kind{{"posts", "jackal", drawThicket}}
	officeKinds  = []kind{{"turtlebot3", "turtlebot3", drawOffice}, {"pioneer3", "pioneer3", drawOffice}}
	lidarRobots  = []string{"jackal", "service", "turtlebot3"}
	roughKinds   = roughened(trapKinds, crowdKinds, crowdKinds, thicketKinds, thicketKinds, thicketKinds, officeKinds)
)

var families = []family{
	{"traps", 80, trapKinds},
	{"crowd", 50, crowdKinds},
	{"people", 90, forRobots(lidarRobots, kind{name: "plaza", draw: drawPlaza})},
	{"passing", 50, forRobots(lidarRobots, kind{name: "corridor", draw: drawCorridor}, kind{name: "door", draw: drawDoor})},
	{"swap", 50, forRobots(lidarRobots, kind{name: "hall", draw: drawSwap})},
	{"thicket", 100, thicketKinds},
	{"heights", 40, heightKinds},
	{"offices", 20, officeKinds},
	{"rough", 6 * len(roughKinds), roughKinds},
	{"bodies", 500, bodyKinds()},
	{"changes", 60, changeKinds},
	{Silva2003, paperTrials * len(silvaKinds), silvaKinds},
	{Huq2006, paperTrials * len(huqKinds), huqKinds},
}

// roughened gives each kind the form of its robot that has real sensors' habits.
func roughened(lists ...[]kind) []kind {
	kinds := slices.Concat(lists...)
	for i := range kinds {
		kinds[i].robot = robotfile.Rough + kinds[i].robot
	}
	return kinds
}

// SuiteNames lists the built-in suites.
func SuiteNames() []string {
	names := []string{examplesName}
	for _, f := range families {
		names = append(names, f.name)
	}
	return names
}

// ExampleNames lists the built-in scenarios that need no suite's name before theirs.
func ExampleNames() (names []string) {
	files, _ := examples.ReadDir(examplesName) // the folder is embedded
	for _, file := range files {
		names = append(names, scenariofile.NameOf(file.Name()))
	}
	return names
}

// builtIn returns nil if there is no such suite.
func (f Finder) builtIn(name string) (suite []Entry) {
	if name == examplesName {
		for _, example := range ExampleNames() {
			data, _ := examples.ReadFile(examplesName + "/" + example + ".yaml") // it was just listed
			suite = append(suite, Entry{example, func() (*sim.Scenario, error) { return scenariofile.Parse(example+".yaml", data, f.Robot) }})
		}
	}
	for _, family := range families {
		for i := 0; family.name == name && i < family.runs; i++ {
			k := family.kinds[i%len(family.kinds)]
			suite = append(suite, f.entry(fmt.Sprintf("%03d-%s", i, k.name), k.robot, func(s *sim.Scenario) error {
				for blank, d := *s, diceFor(f.Seed, name+"/"+s.Name); !k.draw(s, d); {
					*s = blank
				}
				return nil
			}))
		}
	}
	return suite
}

// entry is a scenario that is filled in for a built-in robot, so that another robot is given the same world.
func (f Finder) entry(name, robotName string, fill func(*sim.Scenario) error) Entry {
	return Entry{name, func() (*sim.Scenario, error) {
		s := &sim.Scenario{Name: name}
		if robotName != "" {
			own, err := robotfile.BuiltIn(robotName)
			if err != nil {
				return nil, err
			}
			s.Robot = own
		}
		if err := fill(s); err != nil {
			return nil, err
		}
		if f.Robot != nil {
			s.Robot = *f.Robot
		}
		for i := range s.Others {
			s.Others[i].Robot = s.Robot
		}
		if !s.StartIsClear() {
			return nil, fmt.Errorf("%s: the robot %s touches an obstacle where it starts", name, s.Robot.Name)
		}
		return s, nil
	}}
}

// worldRand gives the random numbers of one world.
type worldRand struct{ *rand.Rand }

func diceFor(seed uint64, world string) worldRand {
	stream := fnv.New64a()
	_, _ = stream.Write([]byte(world)) // a hash never fails
	return worldRand{rand.New(rand.NewPCG(seed, stream.Sum64()))}
}

// between returns a whole number of thousandths, so that a saved world is easy to read.
func (d worldRand) between(low, high float64) float64 { return tidy(low + (high-low)*d.Float64()) }

func (d worldRand) within(most float64) float64 { return d.between(-most, most) }

func (d worldRand) sign() float64 { return float64(2*d.IntN(2) - 1) }
