//go:build clients

// Package gh_test runs the tdd-github, ticket and revise scripts again, with the real gh between them and the GitHub mock.
package gh_test

import (
	"cmp"
	"os"
	"os/exec"
	"testing"
)

// REAL_GH picks another gh than the one on PATH.
func TestScriptsThroughTheRealGH(t *testing.T) {
	gh, err := exec.LookPath(cmp.Or(os.Getenv("REAL_GH"), "gh"))
	if err != nil {
		t.Fatalf("%v; install gh, or name one in REAL_GH", err)
	}
	const suites = "TestScripts/^(tdd-github|ticket|revise)$"
	scripts := exec.Command("go", "test", "-count=1", "-timeout=30m", "../../testscript", "-run", suites)
	scripts.Env = append(os.Environ(), "REAL_GH="+gh)
	if out, err := scripts.CombinedOutput(); err != nil {
		t.Fatalf("with %s: %v\n%s", gh, err, out)
	}
}
