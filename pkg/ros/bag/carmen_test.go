package bag

import (
	"bytes"
	"compress/gzip"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/msgs"
)

const smallLog = `# CARMEN Logfile
PARAM robot_frontlaser_offset 0.2 nohost 0
ODOM 0 0 0 0 0 0 99.9 host 0
FLASER 4 1 2 3 81.9 0.2 0 0 0 0 0 100.0 host 0
FLASER 4 1 2 3 4 0.3 0 0 0.1 0 0 100.4 host 0
FLASER 4 1 2 3 5 0.4 0 0 0.2 0 0 100.3 host 0
`

func openLog(t *testing.T, content string) (*Bag, error) {
	path := filepath.Join(t.TempDir(), "run.log")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	b, err := Open(path)
	if err == nil {
		assert.True(t, Is(path))
		t.Cleanup(func() { assert.NoError(t, b.Close()) })
	}
	return b, err
}

func allOf[M any](t *testing.T, b *Bag) (all []M) {
	for m, err := range b.Messages(func(topic *Topic) bool { return topic.Holds(reflect.TypeFor[M]()) }) {
		require.NoError(t, err)
		codec, err := m.Topic.Codec(reflect.TypeFor[M]())
		require.NoError(t, err)
		var message M
		require.NoError(t, codec.Decode(m.Data, &message))
		all = append(all, message)
	}
	return all
}

func gzipped(t *testing.T, text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(text))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return packed.String()
}

func TestALogIsReadInItsOwnOrder(t *testing.T) {
	for name, content := range map[string]string{
		"plain": smallLog, "gzipped": gzipped(t, smallLog), "windows": "\ufeff" + strings.ReplaceAll(smallLog, "\n", "\r\n"),
	} {
		b, err := openLog(t, content)
		require.NoError(t, err, name)
		assert.Equal(t, CARMEN, b.Format)
		assert.Empty(t, b.Damage)
		assert.Contains(t, b.Notes[0], "1 stamps run backwards")
		scans := allOf[msgs.LaserScan](t, b)
		require.Len(t, scans, 3)
		assert.Equal(t, []float32{1, 2, 3, 5}, scans[2].Ranges)
		assert.Greater(t, scans[2].Header.Stamp.Seconds(), scans[1].Header.Stamp.Seconds())
		assert.Equal(t, 100.3, b.OwnStamp(scans[2].Header.Stamp.Seconds()))
		assert.InDelta(t, math.Pi/4, scans[0].AngleIncrement, 1e-6)
		assert.Less(t, scans[0].RangeMax, float32(50))
		assert.Equal(t, 0.2, allOf[msgs.Odometry](t, b)[2].Pose.Pose.Position.X)
		assert.Equal(t, 0.2, allOf[msgs.TFMessage](t, b)[0].Transforms[0].Transform.Translation.X)
	}
}

func TestTheNewerLaserLineHasItsOwnAngles(t *testing.T) {
	b, err := openLog(t, "ROBOTLASER1 0 -2 4 2 30 0.01 0 3 1 2 3 2 9 9 1.1 0 0 1 0 0 0 0 0.5 0.3 1000 7.5 host 0\n")
	require.NoError(t, err)
	scan := allOf[msgs.LaserScan](t, b)[0]
	assert.Equal(t, []float32{-2, 2, 7.5}, []float32{scan.AngleMin, scan.AngleMax, float32(scan.Header.Stamp.Seconds())})
	assert.InDelta(t, 0.1, allOf[msgs.TFMessage](t, b)[0].Transforms[0].Transform.Translation.X, 1e-9)
}

func TestADamagedLogGivesWhatItCan(t *testing.T) {
	packed := gzipped(t, smallLog)
	for want, content := range map[string]string{
		"line 7: it is cut short":       smallLog + "FLASER 4 1 2",
		`line 7: "1,5" is not a number`: smallLog + "FLASER 2 1,5 2 0 0 0 0 0 0 101 host 0",
		"line 7: it has NaN for a pose": smallLog + "FLASER 2 1 2 0 0 0 nan 0 0 101 host 0",
		"the file ends too soon":        packed[:len(packed)-4],
	} {
		b, err := openLog(t, content)
		require.NoError(t, err, want)
		require.Len(t, b.Damage, 1)
		assert.Contains(t, b.Damage[0], want)
		assert.Len(t, allOf[msgs.LaserScan](t, b), 3)
	}
	_, err := openLog(t, "ODOM 0 0 0 0 0 0 99.9 host 0\n")
	assert.ErrorContains(t, err, "no scans")
}

// Whatever a log holds, its scans are in order of time, and each has finite odometry.
func FuzzLog(f *testing.F) {
	f.Add(smallLog)
	f.Add("ROBOTLASER1 0 -1.5 3 1 50 0.1 0 4 1 2 3 4 0 0.1 0 0 0 0 0 0 0 0 0 0 7.5 host 1\n")
	f.Add("FLASER 2 1 2 0 0 0 0 0 0 2147483646 host 0\nFLASER 2 1 2 0 0 0 1 0 0 3 host 0\n")
	f.Fuzz(func(t *testing.T, text string) {
		b, err := openLog(t, "# CARMEN\n"+text)
		if err != nil {
			return
		}
		scans, odometry := allOf[msgs.LaserScan](t, b), allOf[msgs.Odometry](t, b)
		require.Len(t, odometry, len(scans))
		for i, scan := range scans {
			require.True(t, odometry[i].Twist.Twist.Planar().Finite())
			require.True(t, i == 0 || scan.Header.Stamp.Seconds() > scans[i-1].Header.Stamp.Seconds())
		}
	})
}
