package main

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/hardware/robots"
	"modnav/internal/testkit"
)

func TestCheckFindsWhatSimWasToldWrongly(t *testing.T) {
	dir := t.TempDir()
	truth, err := robots.Files.ReadFile("jackal.yaml")
	require.NoError(t, err)
	wrong := testkit.Write(t, dir, "wrong.yaml", strings.Replace(string(truth), "max_acceleration: 3", "max_acceleration: 9", 1))
	recording := filepath.Join(dir, "run.mcap")
	var out bytes.Buffer
	require.Equal(t, 0, run([]string{"sim", "demo", "--told", wrong, "--record", recording}, &out, &out), out.String())
	assert.Contains(t, out.String(), "though its max_acceleration is 9")

	assert.Equal(t, 0, run([]string{"replay", recording, "--check"}, &out, &out), out.String())
	assert.Equal(t, 0, run([]string{"check", recording, "--robot", "jackal"}, &out, &out), out.String())
	assert.Equal(t, 2, run([]string{"check", recording}, &out, &out))
	out.Reset()
	require.Equal(t, 1, run([]string{"check", recording, "--robot", wrong, "--json"}, &out, &out), out.String())
	var result struct {
		Measured struct {
			Acceleration float64 `json:"max_acceleration"`
		}
		Findings []struct{ Key string }
	}
	require.NoError(t, json.Unmarshal(out.Bytes(), &result))
	assert.InEpsilon(t, 3, result.Measured.Acceleration, 0.05)
	assert.Equal(t, []struct{ Key string }{{"max_acceleration"}}, result.Findings)
}
