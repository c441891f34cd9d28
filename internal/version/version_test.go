package version

import (
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheVersionNamesItsCommit(t *testing.T) {
	settings := []debug.BuildSetting{{Key: "vcs.revision", Value: "0123456789abcdef"}, {Key: "vcs.modified", Value: "true"}}
	require.Equal(t, "v1", withCommit("v1", nil))
	require.Equal(t, "v1, commit 0123456789ab", withCommit("v1", settings[:1]))
	require.Equal(t, "v1, commit 0123456789ab with changes", withCommit("v1", settings))
}
