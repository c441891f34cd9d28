package replay

import (
	"bytes"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/internal/record"
	"modnav/internal/runner"
	"modnav/msgs"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bag"
)

func failing(r *Result) (names []string) {
	for _, n := range r.Nodes {
		if n.Failed {
			names = append(names, n.Node)
		}
	}
	return names
}

func TestASimulatedRecordingMatchesExactly(t *testing.T) {
	both := errand("turtlebot3", 3, room())
	both.Robot.Rangers = errand("pioneer3", 0, nil).Robot.Rangers
	for name, run := range map[string]struct {
		*sim.Scenario
		runner.Options
	}{
		"lidar":           {errand("jackal", 2, nil), runner.Options{Seed: 3}},
		"sonar on a map":  {errand("pioneer3", 3, room()), runner.Options{Seed: 4}},
		"lidar and sonar": {both, runner.Options{Coordinator: "arbitration", Without: nodes.WithoutNetwork}},
		"mnn":             {errand("nomad200", 3, nil), runner.Options{Method: nodes.MNN}},
		"fdes":            {errand("pioneer3", 3, room()), runner.Options{Method: nodes.FDES}},
	} {
		path, _ := recorded(t, run.Scenario, run.Options)
		r, made := must(Run(path, Options{Check: true})), transcribe(path).count("/decision")
		if r.Failed() || r.Decisions != made || r.Compared < 4*made || made == 0 {
			t.Errorf("%s, with %d decisions recorded: %v", name, made, r)
		}
		again := filepath.Join(t.TempDir(), "again.mcap")
		must(Run(path, Options{Record: again}))
		if was, is := decisionsIn(path), decisionsIn(again); len(is) < len(was) || compare(&was, new(is[:len(was)]), exactly) != nil {
			t.Errorf("%s: a plain replay decides otherwise than the run did", name)
		}
	}
}

func decisionsIn(path string) (all []msgs.Decision) {
	for _, e := range transcribe(path).entries {
		if d, ok := e.message.(*msgs.Decision); ok {
			all = append(all, *d)
		}
	}
	return all
}

func TestRecordingChangesNothingAndIsRepeatable(t *testing.T) {
	s := errand("jackal", 2, room())
	first, watched := recorded(t, s, runner.Options{})
	job := runner.Job{Record: filepath.Join(t.TempDir(), "b.mcap"), Report: filepath.Join(t.TempDir(), "b.html")}
	must(job.Do(s))
	if !slices.Equal(watched.Trace, must(runner.Run(s, runner.Options{})).Trace) {
		t.Error("the robot drives otherwise when it is recorded")
	}
	if !bytes.Equal(must(os.ReadFile(first)), must(os.ReadFile(job.Record))) {
		t.Error("the same run gave another recording when it was also reported on")
	}
}

func TestASecondGoalAndAJumpOfTheClockAreRepeated(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.mcap")
	s := must(runner.Start(errand("pioneer3", 0, room()), runner.Options{Prepare: func(s *runner.Session) error {
		_, err := record.Start(s.Bus.Node("recorder"), path, record.Setup{Config: &s.Config})
		return err
	}}))
	for i, jump := range []float64{1000, -500, 0} {
		s.Drive(sim.Goal{Pose: geom.Pose{X: 3, Y: float64(i - 1)}, Tolerance: 0.25}, 1)
		s.Bus.Jump(jump)
	}
	s.Bus.Shutdown()
	if r := must(Run(path, Options{Check: true})); r.Failed() || math.Abs(r.Duration-3) > 0.1 {
		t.Error(r)
	}
}

func TestADifferenceIsNamedWithItsTimeNodeAndSize(t *testing.T) {
	path, _ := recorded(t, errand("turtlebot3", 3, room()), runner.Options{})
	all := transcribe(path)
	firstAfter := func(topic string, time float64) func(entry) bool {
		chosen := all.entries[slices.IndexFunc(all.entries, func(e entry) bool { return e.topic == topic && e.time >= time })]
		return func(e entry) bool { return e.message == chosen.message }
	}
	for want, test := range map[string]struct {
		*transcript
		node string
	}{
		"decision behaviours[0].weight is": {all.changing(firstAfter("/decision", 2), func(e *entry) { e.message.(*msgs.Decision).Behaviours[0].Weight += 0.125 }), "coordinator"},
		"amcl_pose pose.pose.position.z":   {all.changing(firstAfter("/amcl_pose", 2), func(e *entry) { e.message.(*msgs.PoseWithCovarianceStamped).Pose.Pose.Position.Z = 0.125 }), "localizer"},
		"is not in the recording":          {all.without(firstAfter("/amcl_pose", 2)), "localizer"},
		"but was not published":            {all.with(firstAfter("/amcl_pose", 2), func(*entry) {}), "localizer"},
	} {
		r := must(Run(test.save(t), Options{Check: true}))
		// A node that goes by the changed message may differ later.
		if r.Differences == 0 || r.Nodes[0].Node != test.node || r.Nodes[0].Differing != 1 || !strings.Contains(r.String(), want) {
			t.Fatalf("want one difference in %s, saying %q; got %v", test.node, want, r)
		}
		if first := r.Nodes[0].First; first.Time < 2 || first.Time > 2.9 || strings.Contains(first.What, "off by") && math.Abs(first.By-0.125) > 1e-9 {
			t.Errorf("%s: got %+v", want, first)
		}
	}
}

func withSettings(all *transcript, from, to string) *transcript {
	changed := &transcript{maps.Clone(all.metadata), all.entries}
	if changed.metadata["settings"] = strings.Replace(all.metadata["settings"], from, to, 1); changed.metadata["settings"] == all.metadata["settings"] {
		panic("the settings lack " + from)
	}
	return changed
}

func TestAChangedNodeIsBlamedAloneInBothKindsOfRecording(t *testing.T) {
	path, _ := recorded(t, errand("turtlebot3", 4, nil), runner.Options{})
	simulated := transcribe(path)
	// A stand-in for a live run: a recorder that hears everything late, and the goal and some answers later still.
	live := withSettings(simulated, `"Live":false`, `"Live":true`).changing(everything, func(e *entry) {
		if e.time += 0.004; on("/goal", "/directions", "/decision")(*e) {
			e.time += 0.15
		}
	})
	for name, all := range map[string]*transcript{"simulated": simulated, "live": live} {
		if r := must(Run(all.save(t), Options{Check: true})); r.Failed() || r.Exact != (name == "simulated") || r.Compared < 4*r.Decisions {
			t.Errorf("%s: %v", name, r)
		}
		other := withSettings(all, `"Coordinator":"fdes"`, `"Coordinator":"unmodulated"`)
		if r := must(Run(other.save(t), Options{Check: true})); !slices.Equal(failing(r), []string{"coordinator"}) {
			t.Errorf("%s, under another coordinator: %v", name, r)
		}
	}
	blind := live.changing(on("/scan"), func(e *entry) { clear(e.message.(*msgs.LaserScan).Ranges) })
	if r := must(Run(blind.save(t), Options{Check: true})); !slices.Equal(failing(r), []string{"fusion"}) {
		t.Errorf("live, with the scans emptied: %v", r)
	}
	astray := live.changing(on("/directions"), func(e *entry) { e.message.(*msgs.Directions).Goal.Distance++ })
	if r := must(Run(astray.save(t), Options{Check: true})); !slices.Contains(failing(r), "objective") {
		t.Errorf("live, with the goal's distance changed: %v", r)
	}
	if r := must(Run(live.save(t), Options{})); r.Decisions == 0 {
		t.Errorf("a plain replay of a live recording lost its goal: %v", r)
	}
}

func TestAKilledRunReadsUpToItsLastSecondAndPasses(t *testing.T) {
	path, left := filepath.Join(t.TempDir(), "run.mcap"), filepath.Join(t.TempDir(), "left.mcap")
	scenario := errand("pioneer3", 0, nil)
	s := must(runner.Start(scenario, runner.Options{Prepare: func(s *runner.Session) error {
		_, err := record.Start(s.Bus.Node("recorder"), path, record.Setup{Config: &s.Config})
		return err
	}}))
	defer s.Bus.Shutdown()
	s.Drive(scenario.Goal, 2.98)
	must(0, os.WriteFile(left, must(os.ReadFile(path)), 0o666))
	if r := must(Run(left, Options{Check: true})); r.Failed() || r.Duration < 2 || !strings.Contains(r.String(), "its recorder was killed") {
		t.Error(r)
	}
}

func TestACheckThatCouldNotFailIsRefused(t *testing.T) {
	lab, _ := labBag(t, errand("turtlebot3", 1, nil))
	idle := filepath.Join(t.TempDir(), "idle.mcap")
	must(Run(lab.save(t), Options{Record: idle}))
	for _, path := range []string{lab.save(t), idle} {
		if _, err := Run(path, Options{Check: true}); err == nil || !strings.Contains(err.Error(), "no decisions to check") {
			t.Errorf("got %v", err)
		}
	}
}

// The file was made by modnav, and must never be made again. Its decisions may since have changed.
func TestARecordingOfVersion1Opens(t *testing.T) {
	const path = "testdata/version1.mcap"
	b := must(bag.Open(path))
	defer b.Close()
	setup := must(record.ReadSetup(b.Metadata))
	c := setup.Config
	if c.Robot.MaxSpeed != 0.5 || c.Coordinator != "des" || c.Without != nodes.WithoutNetwork || c.GoalTolerance != 0.3 || c.MapFrame != "map" ||
		c.Map.Resolution != 0.2 || setup.Seed != 7 || setup.Live {
		t.Errorf("its setup reads as %+v, with %+v", setup, c)
	}
	if r := must(Run(path, Options{Check: true})); r.Decisions == 0 || r.Scans == 0 || r.Ranges == 0 || len(r.Damage) > 0 {
		t.Error(r)
	}

	requireOtherVersion(t, path)

	later := transcribe(path)
	later.metadata["version"] = "2"
	if _, err := Run(later.save(t), Options{}); err == nil || !strings.Contains(err.Error(), "use a later release") {
		t.Errorf("a recording from the future gave %v", err)
	}
}

// requireOtherVersion expects an old recording to be reported on, to be known for what it is, and to give a baseline.
func requireOtherVersion(t *testing.T, path string) {
	t.Helper()
	dir := t.TempDir()
	page, baseline := filepath.Join(dir, "page.html"), filepath.Join(dir, "new.mcap")
	old := must(Run(path, Options{Check: true, Report: page}))
	require.FileExists(t, page)
	require.True(t, old.Failed())
	require.Contains(t, old.String(), "another version of modnav made them (0.1.0 or earlier)")

	must(Run(path, Options{Record: baseline}))
	fresh := must(Run(baseline, Options{Check: true}))
	require.False(t, fresh.Failed() || fresh.OtherVersion, fresh)
}
