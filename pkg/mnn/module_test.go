package mnn

import (
	"reflect"
	"slices"
	"testing"
)

func TestEmbeddedNetworksMeetThePapersErrors(t *testing.T) {
	sizes := map[string][2]int{
		NorthModule: {120, 38}, SideModule: {30, 0}, IntegratingModule: {32, 0}, NavigationModule: {396, 0}, SupervisoryModule: {80, 25},
	}
	for _, m := range Modules() {
		if m.PaperError == 0 {
			continue
		}
		training, test := m.Patterns(m.stream(DefaultSeed, 0))
		if got := [2]int{len(training), len(test)}; got != sizes[m.Name] {
			t.Errorf("%s has %v patterns, and the paper %v", m.Name, got, sizes[m.Name])
		}
		if mse := Embedded().Network(m.Name).MeanSquaredError(training); mse > m.PaperError {
			t.Errorf("%s has the error %g, and the paper %g", m.Name, mse, m.PaperError)
		}
	}
}

// The larger networks take too long for a test; `.ci/run weights` retrains the paper's.
func TestTheDefaultSeedGivesTheEmbeddedWeights(t *testing.T) {
	for _, m := range Modules() {
		if !slices.Contains([]string{SideModule, IntegratingModule, SupervisoryModule}, m.Name) {
			continue
		}
		for seed, same := range map[uint64]bool{DefaultSeed: true, DefaultSeed + 1: false} {
			if reflect.DeepEqual(m.Train(seed, nil, func() {}), Embedded().Networks[m.Name]) != same {
				t.Errorf("%s with seed %d: the same as the embedded network is not %v", m.Name, seed, same)
			}
		}
	}
}

// reckless always advances when asked to.
type reckless struct{}

func (reckless) React(_ Ring, goal Direction) (navigation, avoidance Direction) { return goal, North }

// timid never advances.
type timid struct{}

func (timid) React(Ring, Direction) (navigation, avoidance Direction) { return East, East }

func TestOnlyGoodDrivingPassesTheTrial(t *testing.T) {
	w := Embedded()
	supervisory := w.Network(SupervisoryModule)
	if got := Drive(w.Modular(), supervisory, DefaultSeed); !got.Passed() || got.Courses != trialCourses {
		t.Errorf("the embedded networks: %+v", got)
	}
	if got := Drive(reckless{}, supervisory, DefaultSeed); got.Passed() || got.Contacts == 0 {
		t.Errorf("a reckless driver: %+v", got)
	}
	if got := Drive(timid{}, supervisory, DefaultSeed); got.Passed() || got.Contacts > 0 {
		t.Errorf("a timid driver: %+v", got)
	}
}
