package project

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/git"
	"makegood/internal/pick"
	"makegood/internal/proc"
	"makegood/internal/text"
)

var (
	golangciSettings = []string{".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json"}
	pythonMarkers    = []string{"pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", "conftest.py", "requirements.txt", "requirements-dev.txt"}
	eslintSettings   = []string{"eslint.config.js", "eslint.config.mjs", "eslint.config.cjs", "eslint.config.ts", ".eslintrc", ".eslintrc.js", ".eslintrc.cjs", ".eslintrc.json", ".eslintrc.yml"}
	makefileNames    = []string{"GNUmakefile", "makefile", "Makefile"}

	markers = slices.Clip(slices.Concat(golangciSettings, pythonMarkers, eslintSettings, makefileNames, strings.Fields(`go.mod go.work Cargo.toml
		package.json package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock .yarnrc.yml bun.lock bun.lockb tsconfig.json
		uv.lock poetry.lock mypy.ini .mypy.ini pyrightconfig.json ruff.toml .ruff.toml src tests tests/__init__.py`)))
)

// root is the telling files at the top of a commit.
type root struct {
	files   map[string]git.Object
	userDir string
}

func (r root) first(names ...string) string {
	for _, name := range names {
		if _, found := r.files[name]; found {
			return name
		}
	}
	return ""
}

func (r root) has(names ...string) bool { return r.first(names...) != "" }

func (r root) mentions(phrase string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(string(r.files[name].Data), phrase) })
}

// stack is the commands of one language.
type stack struct {
	marker string
	lines  map[Purpose]string
	absent map[Purpose]string // optional tools that are not installed
}

func newStack(marker string) stack { return stack{marker, map[Purpose]string{}, map[Purpose]string{}} }

func (s stack) optional(purpose Purpose, program, line string) {
	if proc.Found(program) {
		s.lines[purpose] = line
	} else {
		s.absent[purpose] = filepath.Base(program)
	}
}

var testTarget = text.Pattern(`(?m)^(?:[\w.-]+[ \t]+)*test(?:[ \t]+[\w.-]+)*[ \t]*::?(?:[^=]|$)`)

// detect finds every language of the project, so that none goes untested.
// Linters run only where the project has settings for them.
func (r root) detect() (found []stack) {
	tested := func() bool { return slices.ContainsFunc(found, func(s stack) bool { return s.lines[Test] != "" }) }
	if r.has("go.mod", "go.work") {
		found = append(found, r.golang())
	}
	if r.has("Cargo.toml") {
		s := newStack("Cargo.toml")
		s.lines[Test], s.lines[Typecheck] = "cargo test --quiet --workspace", "cargo check --quiet --workspace"
		s.optional(Lint, "cargo-clippy", "cargo clippy --quiet --workspace")
		found = append(found, s)
	}
	if r.has("package.json") {
		found = append(found, r.node())
	}
	makefile := r.first(makefileNames...)
	makeTests := testTarget().Match(r.files[makefile].Data)
	// A requirements.txt often serves only the docs of a project in another language.
	if r.has(pythonMarkers...) && (r.usesPytest() || !tested() && !makeTests) {
		found = append(found, r.python())
	}
	if makeTests && !tested() {
		s := newStack(makefile)
		s.lines[Test] = "make test"
		found = append(found, s)
	}
	return found
}

func (r root) golang() stack {
	s, packages := newStack(r.first("go.mod", "go.work")), "./..."
	if !r.has("go.mod") {
		packages = "work"
	}
	s.lines[Test], s.lines[Typecheck] = "go test "+packages, "go vet "+packages
	if r.has(golangciSettings...) {
		s.optional(Lint, "golangci-lint", "golangci-lint run")
	}
	return s
}

type packageJSON struct {
	Scripts         map[string]string `json:"scripts"`
	Dependencies    map[string]string `json:"dependencies"`
	DevDependencies map[string]string `json:"devDependencies"`
	Workspaces      json.RawMessage   `json:"workspaces"`
	PackageManager  string            `json:"packageManager"`
}

func readPackage(data []byte) (p packageJSON) {
	_ = json.Unmarshal([]byte(text.Decode(data)), &p) // the package manager reports a broken file better
	if strings.Contains(p.Scripts["test"], "no test specified") {
		delete(p.Scripts, "test")
	}
	return p
}

func (r root) node() stack {
	s, manifest := newStack("package.json"), readPackage(r.files["package.json"].Data)
	named, _, _ := strings.Cut(manifest.PackageManager, "@")
	manager, tool, install := "npm", "npx --no-install", "npm install --no-package-lock --no-audit --no-fund"
	switch {
	case r.has("pnpm-lock.yaml") || named == "pnpm":
		manager, tool, install = "pnpm", "pnpm exec", "pnpm install"
	case r.has("yarn.lock") || named == "yarn":
		manager, tool, install = "yarn", "yarn run", "yarn install"
	case r.has("bun.lock", "bun.lockb") || named == "bun":
		manager, tool, install = "bun", "bun x", "bun install"
		s.lines[Test] = "bun test"
	case r.has("package-lock.json", "npm-shrinkwrap.json"):
		install = "npm ci --no-audit --no-fund"
	}
	if r.has(".yarnrc.yml") && manager == "yarn" {
		install += " --immutable"
	} else if r.has("pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb") {
		install += " --frozen-lockfile"
	}
	if len(manifest.Dependencies)+len(manifest.DevDependencies)+len(manifest.Workspaces) > 0 || manager != "npm" {
		s.lines[Setup] = install
	}
	uses := func(name string) bool { return manifest.Dependencies[name]+manifest.DevDependencies[name] != "" }
	if r.has("tsconfig.json") && uses("typescript") {
		s.lines[Typecheck] = tool + " tsc --noEmit"
	}
	if r.has(eslintSettings...) && uses("eslint") {
		s.lines[Lint] = tool + " eslint ."
	}
	for purpose, names := range map[Purpose][]string{Test: {"test"}, Typecheck: {"check-types", "type-check", "typecheck"}, Lint: {"lint"}} {
		for _, name := range names {
			if manifest.Scripts[name] != "" {
				s.lines[purpose] = strings.Replace(manager+" run "+name, "npm run test", "npm test", 1)
			}
		}
	}
	return s
}

func (r root) usesPytest() bool {
	return r.has("pytest.ini", "conftest.py") || r.mentions("pytest", pythonMarkers...)
}

func (r root) python() stack {
	s := newStack(r.first(pythonMarkers...))
	prefix, venv := "", filepath.Join(r.userDir, ".venv", "bin")
	switch {
	case r.has("uv.lock"):
		prefix, s.lines[Setup] = "uv run --frozen ", "uv sync --frozen --all-extras"
	case r.has("poetry.lock"):
		// Poetry would install into an active environment, and so point the user's own at our checkout.
		const poetry = "env -u VIRTUAL_ENV POETRY_VIRTUALENVS_IN_PROJECT=true poetry "
		prefix, s.lines[Setup] = poetry+"run ", poetry+"install --no-interaction"
	}
	program := func(name string) string {
		if own := filepath.Join(venv, name); prefix == "" && disk.Exists(own) {
			return own
		}
		return name
	}
	optional := func(purpose Purpose, name, args string) {
		if prefix != "" && r.mentions(`name = "`+name+`"`, "uv.lock", "poetry.lock") {
			s.lines[purpose] = prefix + name + args
		} else {
			s.optional(purpose, program(name), text.Quote(program(name))+args)
		}
	}
	test := text.Quote(program("pytest"))
	if !r.usesPytest() && (prefix != "" || !proc.Found(program("pytest"))) {
		test = text.Quote(program("python3")) + " -m unittest"
		if r.has("tests") && !r.has("tests/__init__.py") { // discovery enters only packages
			test += " discover -s tests"
		}
	}
	if prefix == "" { // nothing installs the package, so it must be found in the checkout
		test = `PYTHONPATH="` + pick.If(r.has("src"), "$PWD/src:", "") + `$PWD${PYTHONPATH:+:$PYTHONPATH}" ` + test
	}
	s.lines[Test] = prefix + test
	if r.has("mypy.ini", ".mypy.ini") || r.mentions("[tool.mypy", "pyproject.toml") || r.mentions("[mypy]", "setup.cfg") {
		optional(Typecheck, "mypy", pick.If(r.mentions("\nfiles =", "pyproject.toml", "mypy.ini", "setup.cfg"), "", " ."))
	} else if r.has("pyrightconfig.json") || r.mentions("[tool.pyright", "pyproject.toml") {
		optional(Typecheck, "pyright", "")
	}
	if r.has("ruff.toml", ".ruff.toml") || r.mentions("[tool.ruff", "pyproject.toml") {
		optional(Lint, "ruff", " check .")
	}
	return s
}

var pythonProgram = text.Pattern(`(?:'([^']*/)|(?:^|\s)([^\s'=]*/)?)(python[\d.]*|pytest)\b`)

// Python is the interpreter that the tests run under, or "" if they seem to need none of the user's.
func (p *Project) Python() string {
	line := p.Command(Test).Line
	match := pythonProgram().FindStringSubmatch(line)
	if strings.Contains(line, "uv run") || strings.Contains(line, "poetry run") || match == nil && !p.root.has(pythonMarkers...) {
		return ""
	}
	if match != nil {
		if program, err := exec.LookPath(match[1] + match[2] + match[3]); err == nil {
			if beside := filepath.Join(filepath.Dir(program), "python3"); disk.Exists(beside) {
				return beside
			}
		}
	}
	return "python3"
}
