package mnn

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"modnav/pkg/geom"
)

func TestWeightsSurviveTheirFile(t *testing.T) {
	w, err := decodeWeights(bytes.NewReader(bytes.ReplaceAll(embedded, []byte("\n"), []byte("\r\n"))))
	if err != nil {
		t.Fatal(err)
	}
	if again, err := w.Encode(); err != nil || !bytes.Equal(again, embedded) {
		t.Errorf("the file changed on its way; error %v", err)
	}
}

func TestBadWeightsFilesNameTheCause(t *testing.T) {
	edited := func(old, replacement string) string { return strings.Replace(string(embedded), old, replacement, 1) }
	for want, content := range map[string]string{
		"has version 2":             edited(`"version": 1`, `"version": 2`),
		"has no version":            "{}",
		"not a weights file":        string(embedded[:len(embedded)/2]),
		"networks.north: missing":   edited(`"north"`, `"south"`),
		"hidden unit 0 has":         edited(`"in": [`, `"in": [1,`),
		"output biases":             edited(`"output_bias": [`, `"output_bias": [1,`),
		"has a weight beyond 1e+06": edited(`"bias": `, `"bias": 1e300, "was": `),
	} {
		path := filepath.Join(t.TempDir(), "weights.json")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := LoadWeights(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want the path and %q", err, want)
		}
	}
}

func FuzzWeightsThatLoadCanDrive(f *testing.F) {
	f.Add(embedded)
	// Compact JSON of networks with one unit leaves the search fewer bytes to waste.
	small := Weights{Version: WeightsVersion, Networks: map[string]*Trained{}}
	for name, trained := range Embedded().Networks {
		n := trained.Network
		n.Hidden = n.Hidden[:1]
		small.Networks[name] = &Trained{Network: n, Learned: &n}
	}
	taught, err := json.Marshal(small)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(taught)
	f.Fuzz(func(t *testing.T, data []byte) {
		w, err := decodeWeights(bytes.NewReader(data))
		if err != nil {
			return
		}
		if m := NewNavigator(w, DefaultConstants()).Decide(open(), geom.Pose{}, geom.Vec{X: 1}, false); !geom.Finite(m.Turn) {
			t.Errorf("got %+v", m)
		}
		if w.Prices() && !geom.Finite(w.Pricer().Loss(&View{Closeness: [Sectors]float64{1, 0.5}})) {
			t.Error("a price is not finite")
		}
	})
}
