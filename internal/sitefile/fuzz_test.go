package sitefile

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/internal/testkit"
	"modnav/pkg/site"
)

// Whatever a file holds, adding a place adds just that, or leaves the file as it was.
func FuzzEdit(f *testing.F) {
	f.Add(clean)
	f.Add("places: {a: [1, 2]} # why\r\nkeep_out: {b: [[5, 5], [6, 5], [6, 6]]}")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		path := testkit.Write(t, dir, "lab.site.yaml", text)
		before, _ := LoadNamed(path) // Edit returns the error too
		added := site.Place{Name: "new"}
		if _, err := Edit(path, AddPlace(added), nil, func(Named) error { return nil }); err != nil {
			kept, _ := os.ReadFile(path)
			require.Equal(t, text, string(kept))
			return
		}
		after, err := LoadNamed(path)
		require.NoError(t, err)
		require.ElementsMatch(t, append(before.Places, added), after.Places)
		require.Equal(t, before.Zones, after.Zones)
		require.Equal(t, before.Routes, after.Routes)
	})
}
