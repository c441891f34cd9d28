package main

import (
	"encoding/json"
	"errors"
	"image/png"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/internal/testkit"
)

const shortHop = "robot: jackal\nstart: [0, 0, 0]\ngoal: [2, 0]\ngoal_tolerance: 0.3\ntime_limit: 20\n"

// inEmptyFolder moves the test into one, and writes files there.
func inEmptyFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		testkit.Write(t, ".", name, content)
	}
}

func modnav(line string) (status int, stdout, stderr string) {
	var out, complaints strings.Builder
	status = run(strings.Fields(line), &out, &complaints)
	return status, out.String(), complaints.String()
}

func succeed(t *testing.T, line string) string {
	t.Helper()
	status, stdout, stderr := modnav(line)
	require.Zero(t, status, "%s: %s%s", line, stdout, stderr)
	require.Empty(t, stderr)
	return stdout
}

func TestBareSimReachesItsGoalAndDrawsIt(t *testing.T) {
	inEmptyFolder(t, nil)
	require.Regexp(t, `(?s)^demo: reached the goal.*`+demoPicture, succeed(t, "sim"))
	file, err := os.Open(demoPicture)
	require.NoError(t, err)
	defer file.Close()
	_, err = png.Decode(file)
	require.NoError(t, err)
}

func TestEveryExampleReachesItsGoal(t *testing.T) {
	require.Regexp(t, `^reached 3 of 3`, succeed(t, "bench examples"))
}

func TestJSONIsOneObjectWithTheDocumentedKeys(t *testing.T) {
	inEmptyFolder(t, map[string]string{"s/a.yaml": shortHop, "m.pgm": "P2 1 1 255 0", "m.yaml": "{image: m.pgm, resolution: 1, origin: [0, 0, 0]}"})
	for line, keys := range map[string]string{
		"sim s/a.yaml":                 "outcome reason time length guard_share",
		"bench s --traces t --plots p": "runs reached collided score spl mean_time guard_share simulated_seconds",
		"endure --km 0.001":            "passed kilometres goals reached contacts memory failures",
		"info m.yaml":                  "width height free occupied unknown",
	} {
		var object map[string]any
		require.NoError(t, json.Unmarshal([]byte(succeed(t, line+" --json")), &object))
		for key := range strings.FieldsSeq(keys) {
			require.Contains(t, object, key, line)
		}
	}
	require.FileExists(t, "t/a.csv")
	require.FileExists(t, "p/a.png")
}

func TestAMissedGoalFailsSimButNotBench(t *testing.T) {
	inEmptyFolder(t, map[string]string{"s/late.yaml": strings.Replace(shortHop, "20", "0.1", 1)})
	status, stdout, stderr := modnav("sim s/late.yaml")
	require.Equal(t, 1, status)
	require.Contains(t, stdout, "timed out")
	require.Empty(t, stderr)
	require.Contains(t, succeed(t, "bench s --json"), `"mean_time":null`)
}

func TestBadInputGivesOneLineAndStatus2(t *testing.T) {
	inEmptyFolder(t, map[string]string{
		"good.yaml":      shortHop,
		"slip/a.yaml":    strings.Replace(shortHop, "goal:", "gaol:", 1),
		"nan.yaml":       strings.Replace(shortHop, "[2,", "[.nan,", 1),
		"walled.yaml":    shortHop + "obstacles: {circles: [[0, 0, 5]]}",
		"mixed/r.yaml":   "{radius: 0.2, max_speed: 1, max_reverse_speed: 0, max_turn_rate: 1, max_acceleration: 1, max_turn_acceleration: 1}",
		"binary.yaml":    "\x89PNG\r\n\x1a\n\x00",
		"empty/notes.md": "",
		"m.pgm":          "P2 1 1 255 0",
		"m.yaml":         "{image: m.pgm, resolution: 1, origin: [0, 0, 0]}",
	})
	for line, want := range map[string]string{
		"simm":                                     "Did you mean this? sim",
		"sim none.yaml":                            "none.yaml: no such file",
		"sim dmeo":                                 "demo, sonar, walkers",
		"sim traps":                                "run `modnav bench traps`",
		"sim traps/999":                            "runs from 000-clutter to 079-two-cups",
		"sim slip/a.yaml":                          "a.yaml:3: has an unknown key \"gaol\"; did you mean goal?",
		"sim nan.yaml":                             "nan.yaml:3: goal[0] must be a finite number",
		"sim walled.yaml":                          "walled.yaml:2: start puts the robot in contact",
		"sim binary.yaml":                          "is not valid YAML",
		"sim a b":                                  "usage: modnav sim",
		"sim --plto x.png":                         "unknown flag",
		"sim --seed -1":                            "--seed",
		"sim --robot r2d2":                         "jackal, mecanum",
		"sim --method best":                        "full, mnn or fdes",
		"sim --coordinator vote":                   "fdes, des, arbitration, unmodulated, adaptive, fixed",
		"sim --coordinator fixed --method fdes":    "for the method fdes",
		"sim --without wheels":                     "network, avoidance or planner",
		"sim --without planner --method mnn":       "only the method full",
		"sim --max-incidence 40":                   "in radians",
		"sim good.yaml --trace none/t.csv":         "none/t.csv",
		"sim --plot good.yaml":                     "name a .png file",
		"sim --plot x.svg":                         "name a .png file",
		"sim --robot mixed/r.yaml":                 "add `lidars` or `rangers`",
		"bench examples --robot mixed/r.yaml":      "add `lidars` or `rangers`",
		"endure --robot mixed/r.yaml":              "add `lidars` or `rangers`",
		"gazebo write demo w --robot mixed/r.yaml": "add `lidars` or `rangers`",
		"bench mixed":                              "r.yaml: is a robot file, not a scenario",
		"sim m.yaml":                               "m.yaml: is a map, not a scenario",
		"sim --robot good.yaml":                    "good.yaml: is a scenario, not a robot file",
		"info mixed/r.yaml":                        "r.yaml: is a robot file, not a map",
		"sim --trace good.yaml":                    "good.yaml is there already",
		"bench":                                    "usage: modnav bench",
		"bench trap":                               "traps, crowd",
		"bench good.yaml":                          "not a folder",
		"bench empty":                              "holds no *.yaml",
		"bench slip":                               "did you mean goal?",
		"bench crowd --only zz*":                   "no scenario matches",
		"bench crowd --jobs -1":                    "at once",
		"bench crowd --traces good.yaml":           "not a directory",
		"endure --km NaN":                          "the distance must be",
		"endure m.yaml":                            "free floor",
		"info good.yaml":                           "good.yaml: is a scenario, not a map",
	} {
		status, stdout, stderr := modnav(line)
		require.Equal(t, 2, status, line)
		require.Empty(t, stdout, line)
		require.Regexp(t, `^modnav: [^\n]+\n$`, stderr, line)
		require.Contains(t, stderr, want, line)
	}
}

func TestHelpVersionAndCompletion(t *testing.T) {
	for _, cmd := range commands() {
		require.Contains(t, succeed(t, cmd.Name()+" --help"), "Examples:\n  modnav ", cmd.Name())
	}
	require.Regexp(t, `^modnav version \S+\n$`, succeed(t, "--version"))
	require.Contains(t, succeed(t, "completion bash"), "__start_modnav")
	for line, want := range map[string]string{"bench t": "traps", "sim --robot j": "jackal", "sim --method f": "fdes"} {
		_, offered, _ := modnav("__complete " + line)
		require.Contains(t, offered, want+"\n")
	}
}

func TestBenchScoresOnlyAgainstAReferenceLength(t *testing.T) {
	inEmptyFolder(t, map[string]string{"none/a.yaml": shortHop, "some/a.yaml": shortHop + "reference_length: 2"})
	require.Regexp(t, `score, spl +n/a`, succeed(t, "bench none"))
	require.Contains(t, succeed(t, "bench none --json"), `"score":0,"spl":0,`)
	require.Regexp(t, `score, spl +0\.\d+, 1\.000`, succeed(t, "bench some"))
}

func TestInfoGivesTheRangeOfATurnedMap(t *testing.T) {
	inEmptyFolder(t, map[string]string{"m.pgm": "P2 2 1 255 0 0", "m.yaml": "{image: m.pgm, resolution: 1, origin: [5, -3, 1.5708]}"})
	require.Contains(t, succeed(t, "info m.yaml"), "x 4.00 to 5.00, y -3.00 to -1.00\n")
}

func TestTwoOutputsMayNotBeOneFile(t *testing.T) {
	inEmptyFolder(t, map[string]string{"s/a.yaml": shortHop, "old": "kept"})
	require.NoError(t, errors.Join(os.Symlink("s", "alias"), os.Symlink("new", "ahead"), os.Link("old", "twin")))
	for _, line := range []string{
		"sim --report f --record f",
		"sim --trace f.png --plot ./s/../f.png",
		"sim --trace s/f --report alias/f",
		"sim --trace new --record ahead",
		"sim --trace old --record twin",
		"sim --trace " + demoPicture,
		"replay any.mcap --report f --record f",
		"bench s --report f --traces f",
	} {
		status, _, stderr := modnav(line)
		require.Equal(t, 2, status, line)
		require.Regexp(t, `--\w+ and --\w+ would both write`, stderr, line)
	}
	require.NoFileExists(t, "f")
	succeed(t, "bench s --traces both --plots both")
	succeed(t, "sim s/a.yaml --trace /dev/null --report /dev/null")
}

func TestADecimalCommaStillRunsAndIsRemarkedOnOnce(t *testing.T) {
	inEmptyFolder(t, map[string]string{"a.yaml": strings.Replace(shortHop, "[2, 0]", "[1,2, 0]", 1)})
	status, _, stderr := modnav("sim a.yaml")
	require.Zero(t, status)
	require.Equal(t, "modnav: a.yaml:3: goal is read as the 3 numbers [1, 2, 0]; if 1,2 is one number, write 1.2\n", stderr)
}

func TestVerboseSimSaysWhatTheRobotIsDoingAndDrivesAlike(t *testing.T) {
	inEmptyFolder(t, nil)
	_, verdict, log := modnav("sim demo -v")
	require.Contains(t, log, `msg="following the route`)
	require.Equal(t, succeed(t, "sim demo"), verdict)
}
