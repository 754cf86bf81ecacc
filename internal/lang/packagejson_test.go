package lang

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestPinnedScriptsAreTheBasesAndNothingElseChanges(t *testing.T) {
	names := rapid.SampledFrom([]string{"test", "pretest", "lint", "postlint", "start"})
	scripts := rapid.MapOf(names, rapid.SampledFrom([]string{"a && b", `"}`, "true"}))
	manifest := func(t *rapid.T, label string) ([]byte, map[string]string) {
		drawn := scripts.Draw(t, label)
		fields := struct {
			Name    string            `json:"name"`
			Scripts map[string]string `json:"scripts,omitempty"`
			Zone    string            `json:"zone"`
		}{"scripts", drawn, label}
		data, _ := json.MarshalIndent(fields, "", "\t")
		return data, drawn
	}
	rapid.Check(t, func(t *rapid.T) {
		base, trusted := manifest(t, "base")
		head, _ := manifest(t, "head")
		if pinned := WithScripts(head, base); pinned != nil {
			head = pinned
		}
		got := readPackage(head).Scripts
		for name, line := range trusted {
			if got[name] != line || got["pre"+name] != trusted["pre"+name] || got["post"+name] != trusted["post"+name] {
				t.Fatalf("%s is not as on the base in %s", name, head)
			}
		}
		if !json.Valid(head) || !strings.HasSuffix(string(head), "\n\t\"zone\": \"head\"\n}") {
			t.Fatalf("the rest changed: %s", head)
		}
	})
}
