package lang

import (
	"github.com/pelletier/go-toml/v2"

	"os/exec"
	"path/filepath"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/pick"
	"makegood/internal/proc"
	"makegood/internal/text"
)

var python = Language{
	Files: Files{
		Endings:        []string{".py"},
		TestNames:      strings.Fields(`test_*.py test{,s}.py *_tests.py *_unittest.py`),
		RunnerSettings: strings.Fields(`conftest.py pytest.ini .pytest.ini pytest.toml tox.ini noxfile.py`),
		Lockfiles:      strings.Fields(`uv.lock poetry.lock pdm.lock Pipfile.lock`),
		Manifests:      strings.Fields(`pyproject.toml setup.py setup.cfg Pipfile *requirements*.{txt,in} **/requirements/*.{txt,in}`),
		BuildFiles:     strings.Fields(`MANIFEST.in`),
		Others:         strings.Fields(`.flake8 .coveragerc .pylintrc *.pyi py.typed {,.}mypy.ini {,.}ruff.toml pyrightconfig.json`),
	},
	Syntax: pythonSyntax,
	Lines: linePatterns{
		Skip:      `\.xfail\b|expectedFailure|\bSkipTest\b|__test__`,
		BailOut:   `^\s*del .*\s*$`,
		Muffle:    `^\s*(?:"""|''')\s*$`,
		Import:    `^\s*from \S+ import\b`,
		Define:    `^\s*(?:def|class) `,
		Open:      `^\s*(?:async )?(?:def|class) `,
		Test:      `^\s*(?:async )?def (?:test|\w+\(self)`,
		CutsShort: `(?i)(?:\b|_)(?:SystemExit|SkipTest)\b|pytest\.(?:skip|xfail)`,
	},
	Markers: append(strings.Fields(`uv.lock poetry.lock mypy.ini .mypy.ini pyrightconfig.json ruff.toml .ruff.toml
		src tests tests/__init__.py test test/__init__.py`), pythonMarkers...),
	Detect:      detectPython,
	Runners:     runners{hookPython, readPython},
	Cases:       casesBy(`(?m)^[ \t]*(?:async )?def (test\w*)\((?:[^()]|\([^()]*\))*\)(?: *->[^:\n]*)?:`, dedent),
	Break:       breakPython,
	BreakScript: endingWith("raise SystemExit(1)", ".py"),
	RunnerPart:  pytestRunnerPart,
	SteeredAs:   pytestSteeredAs,
}

var pythonMarkers = strings.Fields(`pyproject.toml setup.py setup.cfg pytest.ini tox.ini conftest.py requirements.txt requirements-dev.txt`)

func (r Root) usesPytest() bool {
	return r.has("pytest.ini", "conftest.py") || r.mentions("pytest", pythonMarkers...)
}

// pythonEnv is where a project's Python programs come from: a manager's environment, the user's .venv or PATH.
type pythonEnv struct {
	Root
	run, setup string // a manager's commands
}

func (r Root) pythonEnv() pythonEnv {
	// Poetry would install into an active environment, and so point the user's own at our checkout.
	const poetry = "env -u VIRTUAL_ENV -u CONDA_PREFIX POETRY_VIRTUALENVS_CREATE=true POETRY_VIRTUALENVS_IN_PROJECT=true poetry "
	switch {
	case r.has("uv.lock"):
		return pythonEnv{r, "uv run --frozen ", "uv sync --frozen" + r.uvExtras()}
	case r.has("poetry.lock"):
		return pythonEnv{r, poetry + "run ", poetry + "install --no-interaction"}
	}
	return pythonEnv{Root: r}
}

var uvConflicts = text.Pattern(`(?m)^conflicts\s*=`)

// uvExtras asks for every extra unless some exclude each other, and then only for the one that tests need.
func (r Root) uvExtras() string {
	if !uvConflicts().Match(r.Files["uv.lock"]) {
		return " --all-extras"
	}
	var manifest struct {
		Project struct {
			Extras map[string][]string `toml:"optional-dependencies"`
		}
	}
	_ = toml.Unmarshal([]byte(text.Decode(r.Files["pyproject.toml"])), &manifest) // uv reports a broken file better
	for _, extra := range []string{"test", "tests", "testing", "dev"} {
		if manifest.Project.Extras[extra] != nil {
			return " --extra " + extra
		}
	}
	return ""
}

func (e pythonEnv) program(name string) string {
	if own := filepath.Join(e.UserDir, ".venv", "bin", name); e.run == "" && disk.Exists(own) {
		return own
	}
	return name
}

func (e pythonEnv) optional(name, args string) Tool {
	if e.run != "" && e.mentions(`name = "`+name+`"`, "uv.lock", "poetry.lock") {
		return Tool{Line: e.run + name + args}
	}
	return optional(e.program(name), text.Quote(e.program(name))+args)
}

func (e pythonEnv) test() string {
	if e.usesPytest() || e.run == "" && proc.Found(e.program("pytest")) {
		return e.run + text.Quote(e.program("pytest"))
	}
	line := e.run + text.Quote(e.program("python3")) + " -m unittest"
	if dir := e.first("tests", "test"); dir != "" && !e.has(dir+"/__init__.py") { // discovery enters only packages
		line += " discover -s " + dir
	}
	return line
}

var pythonRunner = text.Pattern(`\b(?:pytest|unittest)\b`)

func detectPython(r Root, tested bool) *Stack {
	// A requirements.txt often serves only the docs of a project in another language.
	if !r.has(pythonMarkers...) || !r.usesPytest() && (tested || r.makesTests()) {
		return nil
	}
	if r.Dir != "" && !r.usesPytest() && !r.has("tests", "test") { // or only some scripts
		return nil
	}
	env := r.pythonEnv()
	s := &Stack{Marker: r.first(pythonMarkers...), Setup: Tool{Line: env.setup}, Test: Tool{Line: env.test()}, runner: pythonRunner}
	if env.run == "" { // nothing installs the package, so it must be found in the checkout
		s.PythonPath = pick.If(r.has("src"), []string{"src", "."}, []string{"."})
	}
	if r.has("mypy.ini", ".mypy.ini") || r.mentions("[tool.mypy", "pyproject.toml") || r.mentions("[mypy]", "setup.cfg") {
		s.Typecheck = env.optional("mypy", pick.If(r.mentions("\nfiles =", "pyproject.toml", "mypy.ini", "setup.cfg"), "", " ."))
	} else if r.has("pyrightconfig.json") || r.mentions("[tool.pyright", "pyproject.toml") {
		s.Typecheck = env.optional("pyright", "")
	}
	if r.has("ruff.toml", ".ruff.toml") || r.mentions("[tool.ruff", "pyproject.toml") {
		s.Lint = env.optional("ruff", " check .")
	}
	return s
}

var pythonProgram = text.Pattern(`(?:'([^']*/)|(?:^|\s)([^\s'=]*/)?)(python[\d.]*|pytest)\b`)

// Python is the interpreter that a test command runs under, or "" if it seems to need none of the user's.
func (r Root) Python(line string) string {
	match := pythonProgram().FindStringSubmatch(line)
	if strings.Contains(line, "uv run") || strings.Contains(line, "poetry run") || match == nil && !r.has(pythonMarkers...) {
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

var pytestSection = text.Pattern(`(?m)^\[tool[.:]pytest.*\n?(?:[^\[\n].*\n?|\n)*`)

func holdsPytestSection(name string) bool { return name == "pyproject.toml" || name == "setup.cfg" }

func pytestRunnerPart(name, manifest string) string {
	if !holdsPytestSection(name) {
		return ""
	}
	return strings.Join(pytestSection().FindAllString(manifest, -1), "")
}

func pytestSteeredAs(name string, manifest, old []byte) []byte {
	if !holdsPytestSection(name) {
		return nil
	}
	return []byte(pytestSection().ReplaceAllString(text.Decode(manifest), "") + "\n" + pytestRunnerPart(name, text.Decode(old)))
}

// dedent finds the end of the last line of a Python body.
func dedent(source string, opening, body int) (end int) {
	depth := len(indentOf(source[opening:]))
	at, quoted := body, false
	for line := range strings.Lines(source[body:]) {
		words := strings.TrimSpace(line)
		if at == body || quoted || words != "" && words[0] != '#' {
			if at > body && !quoted && len(indentOf(line)) <= depth && !strings.ContainsAny(words[:1], ")]}") {
				break
			}
			end = at + len(strings.TrimRight(line, "\r\n"))
			quoted = quoted != ((strings.Count(line, `"""`)+strings.Count(line, `'''`))%2 == 1)
		}
		at += len(line)
	}
	return max(end, body)
}

var pythonLine = text.Pattern(`\n([ \t]+)[^\s#]`)

func breakPython(_, body string) string {
	const failure = "raise AssertionError('broken on purpose')"
	first, _, _ := strings.Cut(body, "\n")
	line := pythonLine().FindStringSubmatch(body)
	switch words := strings.TrimSpace(first); {
	case words != "" && words[0] != '#' || line == nil:
		if strings.Contains(body, "#") || returns().MatchString(body) {
			return " " + failure + ";" + body
		}
		return body + "; " + failure
	case returns().MatchString(body): // it may pass without reaching its last line
		return "\n" + line[1] + failure + body
	}
	return body + "\n" + line[1] + failure
}
