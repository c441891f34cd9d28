package topics

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestAllListsEveryTopic(t *testing.T) {
	declared, err := os.ReadFile("topics.go")
	if err != nil {
		t.Fatal(err)
	}
	listed, err := os.ReadFile("all.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(`(\w+)\s+= bus\.Topic\[`).FindAllStringSubmatch(string(declared), -1) {
		if !strings.Contains(string(listed), "\t"+match[1]+".Channel()") {
			t.Errorf("add %s to All, then run go generate ./msgs", match[1])
		}
	}
}
