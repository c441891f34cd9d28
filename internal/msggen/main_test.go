package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestDefinitionsAreCurrent(t *testing.T) {
	const folder, cure = "../../msgs/msg", "run go generate ./msgs"
	want, err := definitions()
	if err != nil {
		t.Fatal(err)
	}
	if found, err := os.ReadDir(folder); err != nil || len(found) != len(want) {
		t.Errorf("%s holds %d files, want %d (%v); %s", folder, len(found), len(want), err, cure)
	}
	for name, text := range want {
		if got, _ := os.ReadFile(filepath.Join(folder, name)); string(got) != text {
			t.Errorf("%s is out of date; %s", name, cure)
		}
	}
}
