//go:build clients

// Package clients_test runs the pipeline through the real Claude Code and the real
// Codex, against a mock on the loopback interface. Scripts can use all that
// testscript/README.md lists; $WORK/model is the Dir of modelapi.Scripted.
package clients_test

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
	claude, noClaude := exec.LookPath("claude")
	codex, noCodex := exec.LookPath("codex")
	checkout, noCheckout := filepath.Abs("..")
	cache, noCache := exec.Command("go", "env", "GOCACHE").Output()
	if err := errors.Join(noClaude, noCodex, noCheckout, noCache); err != nil {
		t.Fatalf("%v; run make test-clients", err)
	}
	tools := t.TempDir()
	if out, err := exec.Command("make", "-C", "..", "build", "out="+tools).CombinedOutput(); err != nil {
		t.Fatalf("build the tools: %v\n%s", err, out)
	}
	path := []string{tools, checkout + "/clients/claude/bin", checkout + "/clients/codex/bin", checkout + "/testscript/bin", os.Getenv("PATH")}

	// testscript starts from an empty environment, so no credential of the user's can reach a client.
	setup := func(env *testscript.Env) error {
		work := env.WorkDir
		model := &modelapi.Scripted{Dir: work + "/model"}
		server := httptest.NewServer(&modelapi.Server{Model: model.Reply})
		env.Defer(server.Close)
		env.Vars = append(env.Vars,
			"PATH="+work+"/bin:"+strings.Join(path, ":"), "HOME="+work+"/home", "LANG=C.UTF-8",
			"GOCACHE="+strings.TrimSpace(string(cache)), "GOTOOLCHAIN=local", "GOFLAGS=-trimpath", "GOPROXY=off",
			"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(work), "THROUGHLINE_GATE_BACKOFF_BASE=0",
			"CHECKOUT="+checkout, "FIXTURES="+checkout+"/testscript/fixtures", "SCRIPTED_AGENT="+checkout+"/testscript/fixtures/agent",
			"REAL_CODEX="+codex, "MOCK_URL="+server.URL, "MOCK_KEY=dummy-key-for-the-mock",
			"REAL_CLAUDE="+claude, "ANTHROPIC_BASE_URL="+server.URL, "ANTHROPIC_API_KEY=dummy-key-for-the-mock",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		)
		return prepare(work)
	}
	for _, suite := range []string{"claude", "codex", "recipes"} {
		t.Run(suite, func(t *testing.T) {
			testscript.Run(t, testscript.Params{Dir: suite, Setup: setup, RequireUniqueNames: true})
		})
	}
}

func prepare(work string) error {
	for _, folder := range []string{"home", "model"} {
		if err := os.MkdirAll(filepath.Join(work, folder), 0o755); err != nil {
			return err
		}
	}
	stubs, _ := filepath.Glob(work + "/bin/*")
	for _, stub := range stubs {
		if err := os.Chmod(stub, 0o755); err != nil {
			return err
		}
	}
	const gitconfig = "[user]\nname = dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n"
	return os.WriteFile(work+"/home/.gitconfig", []byte(gitconfig), 0o644)
}
