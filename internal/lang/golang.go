package lang

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/text"
)

var golang = Language{
	Files: Files{
		Endings:   []string{".go"},
		TestNames: strings.Fields(`mock_*.go *_mock.go`),
		Lockfiles: strings.Fields(`go.sum go.work.sum`),
		Manifests: strings.Fields(`go.mod go.work`),
		Others:    strings.Fields(`.golangci.*`),
	},
	Syntax: goSyntax,
	Lines: linePatterns{
		Skip:    `\b[tb]\.Skip`,
		BailOut: `^\s*// ?(?:go:|\+)build.*\s*$`,
		Muffle:  `TestMain`,
		Open:    `^\s*(?:func |t\.Run\()`,
		Test:    `^\s*func `,
	},
	PackagesInDocs: true,
	Markers:        append([]string{"go.mod", "go.work"}, golangciSettings...),
	Detect:         detectGo,
	Runners:        runners{hookGo, readGo},
	Cases:          goCases,
	Break:          breakGo,
}

var golangciSettings = strings.Fields(`.golangci.yml .golangci.yaml .golangci.toml .golangci.json`)

func detectGo(r Root, _ bool) *Stack {
	if !r.has("go.mod", "go.work") {
		return nil
	}
	s := &Stack{Marker: r.first("go.mod", "go.work")}
	s.runner = goTest
	if !r.has("go.work") {
		s.runsAll = goTestsAll
	}
	packages := r.goPackages()
	s.Test.Line = "go test " + packages
	s.Typecheck.Line = "go vet " + packages
	if r.has(golangciSettings...) {
		s.Lint = optional("golangci-lint", "golangci-lint run")
	}
	return s
}

var (
	goTest      = text.Pattern(`\bgo test\b|\bgotestsum\b`)
	goTestsSome = text.Pattern(`\s-(?:short|run|skip)\b|\b(?:grep|cd) `)
	goWorkUse   = text.Pattern(`(?m)^\s*use\s*(?:\(([^)]*)\)|(.*))`)
	goComment   = text.Pattern(`//.*`)
)

func goTestsAll(line string) bool {
	return goTest().MatchString(line) && slices.Contains(strings.Fields(line), "./...") && !goTestsSome().MatchString(line)
}

// goPackages has a pattern for each module of a workspace, since ./... stops at the edge of a module.
func (r Root) goPackages() string {
	var patterns []string
	work := goComment().ReplaceAllString(text.Decode(r.Files["go.work"]), "")
	for _, use := range goWorkUse().FindAllStringSubmatch(work, -1) {
		for line := range strings.Lines(use[1] + use[2]) {
			if dir := strings.Trim(line, " \t\n\""); filepath.IsLocal(dir) {
				patterns = append(patterns, text.Quote("./"+path.Join(dir, "...")))
			}
		}
	}
	return cmp.Or(strings.Join(patterns, " "), "./...")
}

var (
	goTestName = text.Pattern(`^(?:Test|Fuzz|Example)`)
	goOutput   = text.Pattern(`(?i)//\s*(?:unordered )?output:`)
	goHandle   = text.Pattern(`\(\s*(\w+)\s+\*(?:\w+\.)?[TF],?\s*\)\s*\{$`)
)

// goCases also takes the methods of a suite, which have no parameter.
func goCases(source string) (cases []Case) {
	files := token.NewFileSet()
	file, _ := parser.ParseFile(files, "", source, parser.SkipObjectResolution) // a broken file gives what could be read
	offset := func(at token.Pos) int { return files.PositionFor(at, false).Offset }
	for _, declaration := range file.Decls {
		f, ok := declaration.(*ast.FuncDecl)
		if !ok || !goTestName().MatchString(f.Name.Name) || f.Type.Results != nil || f.Body == nil || !f.Body.Rbrace.IsValid() {
			continue
		}
		c := Case{Name: f.Name.Name, opening: offset(f.Pos()), body: offset(f.Body.Lbrace) + 1, end: offset(f.Body.Rbrace)}
		if c.body > c.end || f.Type.Params.NumFields() > 0 && !goHandle().MatchString(source[c.opening:c.body]) {
			continue
		}
		c.Whole = strings.TrimSpace(source[c.opening:c.end])
		if !strings.HasPrefix(c.Name, "Example") || goOutput().MatchString(c.Whole) { // other examples are only compiled
			cases = append(cases, c)
		}
	}
	return cases
}

func breakGo(opening, body string) string {
	if handle := goHandle().FindStringSubmatch(opening); handle != nil && handle[1] != "_" {
		return ` defer func() { if !` + handle[1] + `.Skipped() { panic("broken on purpose") } }();` + body
	}
	return ` defer panic("broken on purpose");` + body
}
