package mnn

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"sync"
)

// WeightsVersion is the version of the weights file that this package reads and writes.
const WeightsVersion = 1

const (
	maxWeightsBytes = 16 << 20
	maxWeight       = 1e6 // training gives tens; this keeps every sum finite
)

// Weights holds a trained network for each of Modules. It is stored as JSON.
type Weights struct {
	Version  int                 `json:"version"`
	Seed     uint64              `json:"seed"`
	Networks map[string]*Trained `json:"networks"`
}

//go:embed weights.json
var embedded []byte

// Embedded returns the weights that `modnav train` gives with DefaultSeed. They are shared: do not change them.
var Embedded = sync.OnceValue(func() *Weights {
	var w Weights
	if err := json.Unmarshal(embedded, &w); err != nil {
		panic("mnn: the embedded weights are damaged: " + err.Error())
	}
	return &w
})

// Network returns the network of the named module.
func (w *Weights) Network(name string) *Network { return &w.Networks[name].Network }

// Prices reports whether w has a Pricer's networks. Files from the first release do not.
func (w *Weights) Prices() bool { return w.Networks[PriceModule] != nil }

// Unused returns the names of the networks that no module runs, such as two that the first release wrote.
func (w *Weights) Unused() []string {
	names := slices.Sorted(maps.Keys(w.Networks))
	for _, m := range slices.Concat(Modules(), PriceModules()) {
		names = slices.DeleteFunc(names, func(name string) bool { return name == m.Name })
	}
	return names
}

// Encode returns the contents of a weights file.
func (w *Weights) Encode() ([]byte, error) {
	data, err := json.MarshalIndent(w, "", " ")
	return append(data, '\n'), err
}

// LoadWeights reads a weights file, and checks that it holds a network of the right shape for every module. The
// empty path gives the embedded weights.
func LoadWeights(path string) (*Weights, error) {
	if path == "" {
		return Embedded(), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w; make a weights file with `modnav train --out`", err)
	}
	defer file.Close()
	w, err := decodeWeights(io.LimitReader(file, maxWeightsBytes))
	if err != nil {
		return nil, fmt.Errorf("%s: %w; make a new weights file with `modnav train --out`", path, err)
	}
	return w, nil
}

func decodeWeights(r io.Reader) (*Weights, error) {
	var w Weights
	err := json.NewDecoder(r).Decode(&w)
	if w.Version != WeightsVersion && w.Version != 0 {
		return nil, fmt.Errorf("the file has version %d, and this modnav reads version %d", w.Version, WeightsVersion)
	}
	if err != nil {
		return nil, fmt.Errorf("not a weights file of up to %d MiB of JSON: %w", maxWeightsBytes>>20, err)
	}
	if w.Version == 0 {
		return nil, errors.New("not a weights file: it has no version")
	}
	modules := Modules()
	if slices.ContainsFunc(PriceModules(), func(m Module) bool { return w.Networks[m.Name] != nil }) {
		modules = append(modules, PriceModules()...)
	}
	for _, m := range modules {
		if err := m.check(w.Networks[m.Name]); err != nil {
			return nil, fmt.Errorf("networks.%s: %w", m.Name, err)
		}
	}
	return &w, nil
}

// check reports a network that could not run as this module.
func (m Module) check(t *Trained) error {
	if t == nil || len(t.Hidden) == 0 {
		return errors.New("missing, or without hidden units")
	}
	if len(t.OutputBias) != m.Outputs {
		return fmt.Errorf("has %d output biases, not %d", len(t.OutputBias), m.Outputs)
	}
	for j, unit := range t.Hidden {
		if len(unit.In) != m.Inputs || len(unit.Out) != m.Outputs {
			return fmt.Errorf("hidden unit %d has %d inputs and %d outputs, not %d and %d", j, len(unit.In), len(unit.Out), m.Inputs, m.Outputs)
		}
		weights := slices.Concat(unit.In, unit.Out, t.OutputBias, []float64{unit.Bias})
		if slices.ContainsFunc(weights, func(w float64) bool { return math.Abs(w) > maxWeight }) {
			return fmt.Errorf("hidden unit %d has a weight beyond %g", j, maxWeight)
		}
	}
	if t.Learned == nil {
		return nil
	}
	if len(t.Learned.Hidden) != len(t.Hidden) {
		return fmt.Errorf("has learned %d hidden units, not its own %d", len(t.Learned.Hidden), len(t.Hidden))
	}
	return m.check(&Trained{Network: *t.Learned})
}
