package fdes

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

const degree = math.Pi / 180

// testVector sets up one cycle whose every number was worked out by a separate implementation.
func testVector(t testing.TB, mode Mode) (*Coordinator, []Proposal) {
	t.Helper()
	c, err := New(mode, DefaultConstants(),
		Behaviour{"target", []Input{Rising("d", .3, .6), Falling("ratio", .5, 1), Falling("c1", 0, 45)}},
		Behaviour{"route", []Input{Rising("d", .3, .6), Rising("ratio", .5, 1), Falling("c2", 0, 45)}},
		Behaviour{"avoid", []Input{Falling("d", .3, .6), Rising("c1", 0, 45), Rising("c2", 0, 45)}},
	)
	if err != nil {
		t.Fatal(err)
	}
	return c, []Proposal{
		{Heading: 20 * degree, Readings: []Reading{{.36, .8}, {.7, .8}, {55, .8}}},
		{Heading: -10 * degree, Readings: []Reading{{.36, .8}, {.7, .8}, {25, .8}}},
		{Heading: -35 * degree, Readings: []Reading{{.36, .8}, {55, .8}, {25, .8}}},
	}
}

func expect(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if !floats.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-3 }) {
		t.Errorf("%s = %.4f, want %v", what, got, want)
	}
}

func weights(d Decision) (w []float64) {
	for _, v := range d.Verdicts {
		w = append(w, v.Weight)
	}
	return w
}

func TestVectorFuzzy(t *testing.T) {
	c, proposals := testVector(t, Fuzzy)
	d := c.Step(0, proposals)
	for i, want := range []struct{ inputs, events, predicted, own, verdict State }{
		{State{1, .6667, .0417, .0312, 1, .25, 1, .25, .025}, State{.6771, .6389, .1056}, State{1, .9436, .1559}, State{1, .25, .0264}, State{.1186, .9375, .9}},
		{State{1, .6667, .0417, .25, 1, .0312, .125, 1, .0281}, State{.4583, .8889, .0337}, State{.5156, 1, .0379}, State{.1146, .25, 1}, State{.8244, .9141, .9}},
		{State{.0417, .6667, 1, .025, .25, 1, .0281, 1, .125}, State{.0316, .6389, .7083}, State{.0446, .9020, 1}, State{.025, .25, 1}, State{.8824, .9375, .9}},
	} {
		a, v, name := c.automata[i], d.Verdicts[i], c.Behaviours()[i].Name
		expect(t, name+" inputs", slices.Concat(a.inputs...), want.inputs...)
		expect(t, name+" events", a.events, want.events...)
		expect(t, name+" activity", []float64{v.Activity}, want.predicted.Weight())
		expect(t, name+" state", a.own, want.own...)
		expect(t, name+" w, O, C", []float64{v.Weight, v.Observability, v.Controllability}, want.verdict...)
		if v.Favoured != (i > 0) {
			t.Errorf("%s favoured = %v", name, v.Favoured)
		}
	}
	expect(t, "winner, O, C, heading", []float64{float64(d.Winner), d.Observability, d.Controllability, d.Heading / degree}, 2, .9297, .9, -20.293)

	d = c.Step(0, proposals)
	expect(t, "second w, O, C", append(weights(d), d.Observability, d.Controllability), .0683, .8883, .9319, .9575, .9447)

	c.Reset()
	expect(t, "w after Reset", weights(c.Step(0, proposals)), .1186, .8244, .8824)
}

func TestVectorRivals(t *testing.T) {
	for mode, want := range map[Mode][]float64{
		Crisp:       {0, 1, 1, -22.5, 1},
		Arbitration: {0, 0, 1, -35, 1},
		Unmodulated: {1, 1, 1, -8.4012, 1},
	} {
		c, proposals := testVector(t, mode)
		for range 2 {
			d := c.Step(0, proposals)
			expect(t, string(mode), append(weights(d), d.Heading/degree, d.Confidence()), want...)
		}
	}
}

func TestAbsentBehaviourNeitherWinsNorSteers(t *testing.T) {
	for _, mode := range Modes() {
		c, proposals := testVector(t, mode)
		proposals[2].Absent = true
		proposals[0].Heading = math.NaN()
		if d := c.Step(1, proposals); d.Winner == 0 || d.Winner == 2 || math.Abs(d.Heading+10*degree) > 1e-9 {
			t.Errorf("%s: %+v, want the heading of the one behaviour present", mode, d)
		}
		proposals[1].Absent = true
		if d := c.Step(1, proposals); d.Winner != -1 || d.Heading != 1 {
			t.Errorf("%s: %+v, want no winner and the heading kept", mode, d)
		}
	}
}

func TestOpposedBehavioursKeepTheHeading(t *testing.T) {
	c, proposals := testVector(t, Unmodulated)
	proposals[0].Heading, proposals[1].Heading, proposals[2].Absent = 1, 1-math.Pi, true
	if d := c.Step(0.3, proposals); d.Heading != 0.3 {
		t.Errorf("heading = %v, want 0.3", d.Heading)
	}
}

func TestPoorSensorsLowerConfidence(t *testing.T) {
	last := math.Inf(1)
	for _, p := range []float64{1, 0.6, 0.4} {
		c, proposals := testVector(t, Fuzzy)
		for _, proposal := range proposals {
			for j := range proposal.Readings {
				proposal.Readings[j].Observability = p
			}
		}
		var d Decision
		for range 20 {
			d = c.Step(0, proposals)
		}
		if d.Confidence() >= last {
			t.Errorf("confidence at p = %v is %v, want under %v", p, d.Confidence(), last)
		}
		last = d.Confidence()
	}
}

func TestAnyShapeStaysInRange(t *testing.T) {
	value := rapid.OneOf(rapid.Float64Range(-0.5, 1.5), rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}))
	rapid.Check(t, func(t *rapid.T) {
		mode, constants := rapid.SampledFrom(Modes()).Draw(t, "mode"), DefaultConstants()
		constants.States = rapid.IntRange(2, 7).Draw(t, "states")
		behaviours := make([]Behaviour, rapid.IntRange(1, 5).Draw(t, "behaviours"))
		for i := range behaviours {
			behaviours[i].Inputs = slices.Repeat([]Input{Rising("x", 0, 1)}, rapid.IntRange(1, 4).Draw(t, "inputs"))
		}
		c, err := New(mode, constants, behaviours...)
		if err != nil {
			t.Fatal(err)
		}
		proposals := c.NewProposals()
		for range 10 {
			for i := range proposals {
				proposals[i].Heading, proposals[i].Absent = value.Draw(t, "heading"), rapid.Bool().Draw(t, "absent")
				for j := range proposals[i].Readings {
					proposals[i].Readings[j] = Reading{value.Draw(t, "value"), value.Draw(t, "p")}
				}
			}
			d := c.Step(0, proposals)
			if math.IsNaN(d.Heading) || mode != Fuzzy && d.Confidence() != 1 {
				t.Fatalf("%+v: want a heading, and O = C = 1 exactly unless fuzzy", d)
			}
			for _, v := range d.Verdicts {
				for _, x := range []float64{v.Activity, v.Weight, v.Observability, v.Controllability} {
					if !(x >= 0 && x <= 1+tie) {
						t.Fatalf("%+v leaves [0, 1]", v)
					}
				}
			}
		}
	})
}

func TestLongRunsNeitherDecayNorAllocate(t *testing.T) {
	c, proposals := testVector(t, Fuzzy)
	var d Decision
	if n := testing.AllocsPerRun(10000, func() { d = c.Step(0, proposals) }); n != 0 {
		t.Errorf("%v allocations a cycle", n)
	}
	if w := d.Verdicts[2].Weight; !(w > 0.9) || !(d.Confidence() < 0.99) {
		t.Errorf("after 10000 cycles: %+v", d)
	}
}

func TestNewRefusesNonsense(t *testing.T) {
	good := Behaviour{"b", []Input{Rising("x", 0, 1)}}
	for name, build := range map[string]func() (*Coordinator, error){
		"mode":        func() (*Coordinator, error) { return New("fuzzy", DefaultConstants(), good) },
		"constants":   func() (*Coordinator, error) { return New(Fuzzy, Constants{}, good) },
		"nothing":     func() (*Coordinator, error) { return New(Fuzzy, DefaultConstants()) },
		"no inputs":   func() (*Coordinator, error) { return New(Fuzzy, DefaultConstants(), Behaviour{Name: "b"}) },
		"empty range": func() (*Coordinator, error) { return New(Fuzzy, DefaultConstants(), Behaviour{"b", []Input{{}}}) },
	} {
		if _, err := build(); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func BenchmarkStep(b *testing.B) {
	c, proposals := testVector(b, Fuzzy)
	b.ReportAllocs()
	for b.Loop() {
		c.Step(0, proposals)
	}
}
