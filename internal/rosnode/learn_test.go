package rosnode

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/pkg/mnn"
)

func TestTheObstacleNodeMakesTheFileThatItLearnsIn(t *testing.T) {
	text, err := setUp(t, "obstacle driver", clean+"    learn: learned.json\n")
	expect(t, text, err, "obstacle learn=learned.json")
	made, err := mnn.LoadWeights("learned.json")
	require.NoError(t, err)
	require.True(t, made.Prices())

	_, err = setUp(t, "obstacle", clean+"    learn: p.yaml\n")
	require.Error(t, err)
}
