package rosnode

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestExploringIsRefusedWhereItCannotBeDone(t *testing.T) {
	got, err := setUp(t, "mission", clean, "-p", "explore:=lab.yaml")
	expect(t, got, err, "about to explore", "explore_radius=60\n")
	for arguments, complaint := range map[string]string{
		"explore:=true":                             "such as office.yaml",
		"explore:=lab.yaml -p explore_radius:=0":    "not above zero",
		"explore:=lab.yaml -p explore_radius:=1000": "the limit is 200 m",
		"explore:=lab.yaml -p map:=old.yaml":        "no map is made",
		"explore:=lab.yaml -p localization:=none":   "no map is made",
		"explore:=lab.yaml -p method:=mnn":          "needs the method full",
		"explore:=lab.yaml -p save_map:=lab.yaml":   "would both write",
	} {
		_, err := setUp(t, "mapper mission", clean, strings.Fields("-p "+arguments)...)
		require.ErrorContains(t, err, complaint, arguments)
	}
}
