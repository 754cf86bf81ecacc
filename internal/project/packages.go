package project

import (
	"context"
	"slices"
	"strings"

	"makegood/internal/config"
	"makegood/internal/fault"
	"makegood/internal/job"
	"makegood/internal/text"
)

// PackageOf is the package that holds file, or "".
func PackageOf(packages config.Packages, file string) string {
	within, inside := strings.CutPrefix(file, strings.Trim(packages.PackagesDir, "/")+"/")
	if name, _, nested := strings.Cut(within, "/"); inside && nested {
		return name
	}
	return ""
}

// narrow fits the commands to the job's change: the formatter to its files and,
// for a plan in a monorepo, the checks to its packages.
func (p *Project) narrow(ctx context.Context, j *job.Job) error {
	scoped := j.ScopesPackages && p.PackageTest != ""
	if !scoped && !strings.Contains(p.Format, "{files}") {
		return nil
	}
	changes, err := p.Repo.Diff(ctx, p.Trusted, j.Head)
	if err != nil {
		return err
	}
	var files []string
	packages := slices.Clone(j.PackageScope)
	for _, change := range changes {
		if change.New.IsRegular() {
			files = append(files, change.Path)
		}
		for _, file := range []string{change.Path, change.From} {
			name := PackageOf(p.Packages, file)
			scoped = scoped && (name != "" || file == "" || p.Kind(file) == Other) // shared code can break any package
			if name != "" && !slices.Contains(packages, name) {
				packages = append(packages, name)
			}
		}
	}
	if format := p.commands[Format]; strings.Contains(format.Line, "{files}") {
		if format.Line = withFiles(format.Line, files); len(files) == 0 {
			format.Line = ""
		}
		p.commands[Format] = format
	}
	if !scoped || len(packages) == 0 {
		return nil
	}
	slices.Sort(packages)
	return p.scopeTo(packages)
}

func (p *Project) packageCommands() map[Purpose]string {
	return map[Purpose]string{
		Test: p.PackageTest, Typecheck: p.PackageTypecheck, Lint: p.PackageLint, Build: p.PackageBuild, Coverage: p.PackageCoverage,
	}
}

func forPackage(template, name string) string {
	return strings.ReplaceAll(template, "{package}", text.Quote(name))
}

// Plainly gives checks as an agent would type them: where they are scoped, a line for each of the packages.
func (p *Project) Plainly(packages []string, purposes ...Purpose) (lines []string) {
	for _, purpose := range purposes {
		if template := p.packageCommands()[purpose]; p.ScopeNote != nil && template != "" {
			for _, name := range packages {
				lines = append(lines, forPackage(template, name))
			}
		} else if line := p.Command(purpose).Line; line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// A check with no command for a package still runs on the whole repository.
func (p *Project) scopeTo(packages []string) error {
	p.ScopeNote = []string{"scoped to the packages " + text.List(packages)}
	for purpose, template := range p.packageCommands() {
		key := "package-" + string(purpose)
		if template == "" {
			continue
		}
		if !strings.Contains(template, "{package}") {
			return fault.Input(`say where its name goes, as in "npm test -w packages/{package}"`, "%s (%s) has no {package}", key, p.Source(key))
		}
		var lines []string
		for _, name := range packages { // on the base, a new package is not there yet
			lines = append(lines, "{ [ ! -d "+text.Quote(p.PackagesDir+"/"+name)+" ] || ("+forPackage(template, name)+"); }")
		}
		p.commands[purpose] = Command{Purpose: purpose, Line: strings.Join(lines, " && "), Source: p.Source(key)}
	}
	return nil
}
