//go:build clients

// Package codex_test runs the pipeline through the real Codex, and the real Claude
// Code beside it, against a mock on the loopback interface. Scripts can use all
// that testscript/README.md lists; $WORK/model is the Dir of modelapi.Scripted.
package codex_test

import (
	"errors"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"makegood/internal/mock/modelapi"
)

func TestScripts(t *testing.T) {
	codex, noCodex := exec.LookPath("codex")
	claude, noClaude := exec.LookPath("claude")
	checkout, err := filepath.Abs("../..")
	if err := errors.Join(noCodex, noClaude, err); err != nil {
		t.Fatalf("%v; run make test-clients", err)
	}
	tools := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", tools, "../../cmd/...").CombinedOutput(); err != nil {
		t.Fatalf("build the tools: %v\n%s", err, out)
	}
	// testscript starts from an empty environment, so no credential of the user's can reach a client.
	setup := func(env *testscript.Env) error {
		work := env.WorkDir
		model := &modelapi.Scripted{Dir: work + "/model"}
		server := httptest.NewServer(&modelapi.Server{Model: model.Reply})
		env.Defer(server.Close)
		path := []string{checkout + "/clients/codex/bin", checkout + "/clients/claude/bin", tools, checkout + "/testscript/bin", os.Getenv("PATH")}
		env.Vars = append(env.Vars,
			"PATH="+strings.Join(path, ":"), "HOME="+work+"/home", "LANG=C.UTF-8",
			"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(work), "THROUGHLINE_GATE_BACKOFF_BASE=0",
			"FIXTURES="+checkout+"/testscript/fixtures", "SCRIPTED_AGENT="+checkout+"/testscript/fixtures/agent",
			"REAL_CODEX="+codex, "MOCK_URL="+server.URL, "MOCK_KEY=dummy-key-for-the-mock",
			"REAL_CLAUDE="+claude, "ANTHROPIC_BASE_URL="+server.URL, "ANTHROPIC_API_KEY=dummy-key-for-the-mock", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		)
		return nil
	}
	testscript.Run(t, testscript.Params{Dir: ".", Setup: setup, RequireUniqueNames: true})
}
