package yamlfile

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"modnav/pkg/geom"
)

type sample struct {
	Size  float64
	Count int
	On    bool
	Kind  string
	Pose  geom.Pose
	Path  string
}

func readSample(text string) (sample, error) {
	f := Parse("dir/s.yaml", []byte(text)).Document("size", "count", "on", "kind", "pose", "path")
	return sample{
		f.Get("size").Float(0, 10), f.Get("count").Int(1, 100), f.Get("on").Flag(),
		f.Get("kind").OneOf("round", "square"), f.Get("pose").Pose(), f.Get("path").Path(),
	}, f.Err()
}

const clean = "size: 0.5\ncount: 10\non: true\nkind: round\npose: [1, -2, 3]\npath: plan été/a b.pgm\n"

func edited(old, replacement string) string { return strings.Replace(clean, old, replacement, 1) }

func TestAFileAsPeopleSaveItReadsAsAClean(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	want := sample{0.5, 10, true, "round", geom.Pose{X: 1, Y: -2, Yaw: 3}, filepath.FromSlash("dir/plan été/a b.pgm")}
	for name, text := range map[string]string{
		"clean":            clean,
		"byte-order mark":  "\ufeff" + clean,
		"UTF-16":           wide,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"no last newline":  strings.TrimSpace(clean),
		"comments":         "# a sample\n\n" + strings.ReplaceAll(clean, "\n", "  # so\n"),
		"document markers": "---\n" + clean + "---\n",
		"version":          "version: 1\n" + clean,
		"quoted number":    edited("0.5", `"0.5"`),
		"exponent":         edited("0.5", "5e-1"),
		"bare point":       edited("0.5", "+.5"),
		"leading zero":     edited("10", "010"),
		"whole float":      edited("10", "10.0"),
		"1 for true":       edited("true", "1"),
		"Yes":              edited("true", "Yes"),
		"capitals":         edited("round", "Round"),
		"block list":       edited(" [1, -2, 3]", "\n  - 1\n  - -2\n  - '3'"),
		"backslash":        edited("été/", `été\`),
		"merge":            edited("size: 0.5", "<<: {size: 0.5, count: 7}"),
	} {
		got, err := readSample(text)
		require.NoError(t, err, name)
		require.Equal(t, want, got, name)
	}
}

func TestAFaultNamesTheFileTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                           "s.yaml: is empty",
		"- 1":                                        "s.yaml: must be keys with values",
		edited("count", "cuont"):                     `s.yaml:2: has an unknown key "cuont"; did you mean count?`,
		clean + "colour: red":                        `s.yaml:7: has an unknown key "colour"; the keys are size, count`,
		clean + "size: 1":                            `s.yaml:7: has "size" twice; the first is on line 1`,
		edited("count: 10\n", ""):                    "count is missing",
		edited("0.5", ".nan"):                        "s.yaml:1: size must be a finite number",
		edited("0.5", "NaN"):                         "s.yaml:1: size must be a finite number",
		edited("0.5", "0,5"):                         `s.yaml:1: size must be a finite number such as 0.25, with no unit, not "0,5"`,
		edited("0.5", "50 cm"):                       "with no unit",
		edited(" 10", "\u00a010"):                    "s.yaml:2: is not valid YAML: it has a no-break space",
		edited("0.5", "11"):                          "s.yaml:1: size must be from 0 to 10, not 11",
		edited("10", "2.5"):                          "s.yaml:2: count must be a whole number",
		edited("true", "maybe"):                      "s.yaml:3: on must be true or false",
		edited("round", "oval"):                      "s.yaml:4: kind must be one of round, square",
		edited(", 3]", "]"):                          "s.yaml:5: pose must be [x, y, yaw], not a list of 2",
		edited(", 3]", ", 90]"):                      "s.yaml:5: pose[2] is an angle in radians; if 90 is in degrees, write 1.5708",
		edited("count", "\tcount"):                   "is not valid YAML",
		edited("été", "\xe9t\xe9"):                   "save as UTF-8",
		clean + "---\n" + clean:                      "s.yaml:8: holds a second document",
		"version: 2\nnew: 1\n":                       "s.yaml:1: version is newer than 1",
		"&a {<<: *a}":                                "merges itself",
		strings.Repeat("#", MaxBytes+1):              "is larger than 8 MiB",
		"[" + strings.Repeat("0,", maxWritten) + "]": "has over 1000000 values",
		strings.Repeat("-\n", maxWritten+1):          "has over 1000000 values",
	} {
		_, err := readSample(text)
		require.ErrorContains(t, err, want)
		require.NotContains(t, err.Error(), "\n")
	}
}

func TestAnotherProgramsKeysPassUnlessTheyLookLikeSlips(t *testing.T) {
	read := func(text string) error { return Parse("m.yaml", []byte(text)).ForeignFields("negate", "mode").Err() }
	require.NoError(t, read("negate: 1\nauthor: me"))
	require.NoError(t, read("mode: raw\nmodel: A1"))
	require.ErrorContains(t, read("negte: 1"), "did you mean negate?")
}

func TestAnchorsCannotMultiplyAFileWithoutBound(t *testing.T) {
	text := "a0: &a0 {x: 1}\n"
	for i := 1; i < 12; i++ {
		text += fmt.Sprintf("a%d: &a%d {<<: [%s]}\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10))
	}
	require.ErrorContains(t, Parse("bomb.yaml", []byte(text)).ForeignFields().Get("a11").Fields("x").Err(), "past 4000000 values")
}

func TestAnOptionalNumberMayBeLeftOutButNotLeftEmpty(t *testing.T) {
	f := Parse("r.yaml", []byte("delay:\n")).Fields("delay", "drift")
	require.Equal(t, 0.5, f.Get("drift").FloatOr(0.5, 0, 1))
	require.NoError(t, f.Err())
	f.Get("delay").FloatOr(0.5, 0, 1)
	require.EqualError(t, f.Err(), "r.yaml:1: delay is missing: give a number")
}

func TestAMissingFileIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent.yaml")
	require.EqualError(t, Read(path).Err(), path+": no such file or directory")
}

func TestAMarkdownFenceIsNamed(t *testing.T) {
	for text, line := range map[string]string{
		"```yaml\nsize: 1\n```\n": "1", "\ufeff```\r\nsize: 1\r\n": "1", "~~~yaml\nsize: 1\n~~~": "1",
		"size: 1\n```\n": "2", "Save this:\n\n  ```yaml\n  size: 1\n  ```": "3",
	} {
		require.ErrorContains(t, Parse("s.yaml", []byte(text)).Err(), "s.yaml:"+line+": is not valid YAML: it has a Markdown code fence", text)
	}
}
