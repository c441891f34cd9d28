package train

import (
	"maps"
	"reflect"
	"strings"
	"testing"

	"modnav/pkg/mnn"
)

func TestOnlyTheNamedModuleIsRetrained(t *testing.T) {
	var done, total int
	w, err := Run(Options{Seed: 2, Only: []string{mnn.SupervisoryModule}, Progress: func(d, t int) { done, total = d, t }})
	if err != nil {
		t.Fatal(err)
	}
	for name, network := range mnn.Embedded().Networks {
		if kept := reflect.DeepEqual(network, w.Networks[name]); kept == (name == mnn.SupervisoryModule) {
			t.Errorf("%s kept: %v", name, kept)
		}
	}
	if done != total || total == 0 {
		t.Errorf("progress ended at %d of %d", done, total)
	}
	if _, err := Run(Options{Only: []string{"nord"}}); err == nil || !strings.Contains(err.Error(), "north, side") {
		t.Errorf("an unknown module: %v", err)
	}
}

func TestWeightsAreAcceptedByDrivingThem(t *testing.T) {
	w := *mnn.Embedded()
	if report := Describe(&w); !report.Accepted {
		t.Errorf("the embedded weights:\n%s", report)
	}
	// Each network keeps its record of a low error and a good trial.
	spoilt := *w.Networks[mnn.IntegratingModule]
	spoilt.OutputBias = []float64{-1000, -1000, -1000}
	w.Networks = maps.Clone(w.Networks)
	w.Networks[mnn.IntegratingModule] = &spoilt
	if report := Describe(&w); report.Accepted {
		t.Errorf("weights that never avoid:\n%s", report)
	}
}
