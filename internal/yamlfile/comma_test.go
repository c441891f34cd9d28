package yamlfile

import (
	"log"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOnlyWhatMayBeADecimalCommaIsRemarkedOn(t *testing.T) {
	defer log.SetOutput(log.Writer())
	for list, want := range map[string]string{
		"[1,5, 0]":       "f: is read as the 3 numbers [1, 5, 0]; if 1,5 is one number, write 1.5",
		"[2, -0,25]":     "if -0,25 is one number, write -0.25",
		"[1,5,\r\n 2,5]": "[1, 5, 2, 5]",
		"[1, 5, 0]":      "",
		"[1,5,0]":        "",
		"[1.5,2, 0]":     "",
		"[1,-5, 0]":      "",
		"[1,5, a]":       "",
		"- 1\n- 5":       "",
	} {
		var said strings.Builder
		log.SetOutput(&said)
		v := Parse("f", []byte(list))
		require.NotEmpty(t, v.List(9), list)
		require.Contains(t, said.String(), want, list)
		require.Equal(t, want == "", said.Len() == 0, list)
	}
}

func TestAListThatADecimalCommaMadeTooLongSaysSo(t *testing.T) {
	v := Parse("f", []byte("[1,5, 2, 0]"))
	v.Pose()
	require.ErrorContains(t, v.Err(), "not a list of 4; if 1,5 is one number, write 1.5")
}
