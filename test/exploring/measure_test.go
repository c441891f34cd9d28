package exploring

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/internal/mapfile"
	"modnav/internal/scenariofile"
)

var (
	scenarioFile = flag.String("scenario", "", "measure against the floor of this scenario `file`")
	madeFile     = flag.String("made", "", "the map, a YAML `file`, that modnav explore made of it")
)

func TestMadeMap(t *testing.T) {
	if *scenarioFile == "" {
		t.Skip("a measurement: give -scenario and -made")
	}
	s, err := scenariofile.Load(*scenarioFile, nil)
	require.NoError(t, err)
	made, err := mapfile.Load(*madeFile)
	require.NoError(t, err)
	covered, trueWalls := score(s, made)
	t.Logf("covered %.4f, with %.4f of the walls true", covered, trueWalls)
}
