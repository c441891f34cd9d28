package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/internal/testkit"
)

func TestCompareReadsWhatBenchWrites(t *testing.T) {
	inEmptyFolder(t, map[string]string{"s/a.yaml": shortHop, "empty.json": "", "null.json": `{"results": [null]}`, "other.json": `{"results": [{"name": "b"}]}`})
	one := succeed(t, "bench s --json")
	testkit.Write(t, ".", "one.json", one)
	testkit.Write(t, ".", "five.json", one+one+one+one+one)
	testkit.Write(t, ".", "cut.json", one+one[:40])
	require.Regexp(t, `(?s)^5 pairs.*failures +0 +0.*mean time.*\+0.0%`, succeed(t, "compare five.json five.json"))
	require.Contains(t, succeed(t, "compare one.json one.json --json"), `"mean_time":null`)
	for file, complaint := range map[string]string{
		"five.json": "cannot pair 1 runs with 5", "other.json": "cannot pair a with b", "empty.json": "lacks a suite's results",
		"null.json": "lacks a suite's results", "cut.json": "is not the output", "s/a.yaml": "is not the output",
	} {
		status, _, stderr := modnav("compare one.json " + file)
		require.Equal(t, 2, status)
		require.Contains(t, stderr, complaint)
	}
}
