// Package doctor checks that a machine and a repository are ready for a run. It spends no tokens.
package doctor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"makegood/internal/agent"
	"makegood/internal/branch"
	"makegood/internal/config"
	"makegood/internal/doc"
	"makegood/internal/git"
	"makegood/internal/github"
	"makegood/internal/job"
	"makegood/internal/proc"
	"makegood/internal/project"
	"makegood/internal/queue"
	"makegood/internal/text"
)

// Level says how much a finding matters.
type Level string

// The levels.
const (
	Fine    Level = "ok"
	Notice  Level = "note" // a run works, with less
	Problem Level = "FIX"  // a run would stop
)

// Check is one thing that was looked at.
type Check struct {
	Name   string `json:"name"`
	Level  Level  `json:"level"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

func (c Check) String() string {
	line := fmt.Sprintf("%-4s  %-11s %s", c.Level, c.Name, text.Line(c.Detail, 400))
	if c.Fix != "" {
		line += "\n      fix:        " + text.Line(c.Fix, 400)
	}
	return line
}

func failed(name string, err error) Check {
	verdict := job.VerdictOf(err)
	return Check{name, Problem, verdict.Reason, verdict.Next}
}

// Options say how much to look at.
type Options struct {
	Make      string // the program
	RunTests  bool
	GatesOnly bool // the gates need no make, agent, gh or documents, and make no commit in the user's name
}

// Examine runs every check that the earlier ones leave possible.
func Examine(ctx context.Context, options Options, overrides config.Overrides) []Check {
	checks := []Check{version(ctx, "git", "git", git.Oldest, "install git "+git.Oldest+" or later")}
	if !options.GatesOnly {
		checks = append(checks, version(ctx, "make", options.Make, "3.81", "install GNU make 3.81 or later"))
	}
	repo, err := git.Open(ctx, "")
	if err != nil {
		return append(checks, failed("repository", err))
	}
	if err := repo.CheckIdentity(ctx); err != nil && !options.GatesOnly {
		checks = append(checks, failed("identity", err))
	}
	on, err := branch.Locate(ctx, repo, overrides, branch.Fetched)
	if err != nil {
		return append(checks, failed("base", err))
	}
	checks = append(checks, Check{Name: "base", Level: Fine, Detail: on.Name() + " at " + on.Commit.Short()})
	if overrides.File == "" {
		checks = append(checks, uncommittedSettings(ctx, on)...)
	}
	if options.GatesOnly {
		return append(checks, commands(ctx, on, options.RunTests)...)
	}
	checks = append(checks, unattended(ctx, on)...)
	return slices.Concat(checks, agents(ctx, on.Settings), []Check{gh(ctx, repo)}, commands(ctx, on, options.RunTests), documents(ctx, on))
}

// unattended tries what a run does at its end, when nobody is there to help.
func unattended(ctx context.Context, on branch.Integration) (checks []Check) {
	j := &job.Job{Slug: "0001-trial", Path: doc.Folder + "/0001-trial.md"}
	j.Place = job.Place{Repo: on.Repo, Integration: on.Ref, Branch: on.Branch, Head: on.Commit}
	j.FillTraits()
	if err := on.Repo.CheckSigning(ctx, on.CommitTimeout.Duration(), on.Commit); err != nil {
		checks = append(checks, failed("signing", err))
	}
	if err := branch.CheckMessages(ctx, j, on.Settings); err != nil {
		checks = append(checks, failed("hooks", err))
	}
	if err := branch.CheckPush(ctx, j); err != nil {
		checks = append(checks, failed("push", err))
	}
	return checks
}

func uncommittedSettings(ctx context.Context, on branch.Integration) []Check {
	committed, _ := on.Repo.File(ctx, on.Commit, config.FileName) // Locate has just read it
	own, err := os.ReadFile(filepath.Join(on.Repo.Dir, config.FileName))
	if err != nil || text.Decode(own) == text.Decode(committed.Data) {
		return nil
	}
	detail := "your " + config.FileName + " is not the one on " + on.Name() + ", which is the one that counts"
	return []Check{{"settings", Notice, detail, "commit and push it, or add CONFIG=" + config.FileName}}
}

func ask(ctx context.Context, args ...string) (string, error) {
	out, err := proc.Cmd{Args: args, Timeout: 30 * time.Second}.Output(ctx)
	first, _, _ := strings.Cut(string(out), "\n")
	return first, err
}

func version(ctx context.Context, name, program, least, fix string) Check {
	said, err := ask(ctx, program, "--version")
	if err != nil {
		return Check{name, Problem, err.Error(), fix}
	}
	if text.IsOlder(said, least) {
		return Check{name, Problem, said + " is too old", fix}
	}
	return Check{Name: name, Level: Fine, Detail: said}
}

func agents(ctx context.Context, settings *config.Settings) []Check {
	programs, err := agent.Programs(settings)
	if err != nil {
		return []Check{failed("agent", err)}
	}
	models := settings.Builder() + " builds and " + settings.Reviewer() + " reviews"
	if settings.BuildModel == "" {
		models += `; to choose Fable, which some plans bill as usage credits, set build-model = "fable"`
	}
	checks := []Check{{Name: "models", Level: Fine, Detail: models}}
	for _, p := range programs {
		found := Check{Name: "agent", Level: Fine, Detail: p.Name + " (not run, since that could cost tokens)"}
		if p.Least != "" {
			found = version(ctx, "agent", p.Name, p.Least, p.Install)
		}
		checks = append(checks, found, Check{Name: "credential", Level: Fine, Detail: p.Credential()})
		if p.Sandbox != nil {
			checks = append(checks, sandbox(ctx, p))
		}
	}
	return checks
}

// Where its sandbox cannot start, a client still answers, and can run nothing.
func sandbox(ctx context.Context, p agent.Program) Check {
	if _, err := ask(ctx, p.Sandbox...); err != nil {
		return Check{"sandbox", Problem, err.Error(), "make `" + strings.Join(p.Sandbox, " ") + "` work, or choose another agent"}
	}
	return Check{Name: "sandbox", Level: Fine, Detail: p.Name + " can run commands"}
}

func gh(ctx context.Context, repo git.Repo) Check {
	if _, absent, _ := github.Find(ctx, repo); absent != "" && absent != github.NoGH { // other trouble shows below
		return Check{Name: "gh", Level: Notice, Detail: string(absent) + ", so branches stay on this machine"}
	}
	said, err := ask(ctx, "gh", "--version")
	if err != nil {
		return Check{"gh", Notice, "gh is not installed, so branches stay on this machine", "install the GitHub CLI for pull requests"}
	}
	if _, err := ask(ctx, "gh", "auth", "token"); err != nil {
		return Check{"gh", Notice, "gh is not signed in, so publishing to GitHub would fail", "gh auth login"}
	}
	return Check{Name: "gh", Level: Fine, Detail: said}
}

func commands(ctx context.Context, on branch.Integration, run bool) (checks []Check) {
	j := &job.Job{Repo: on.Repo, Base: on.Commit, Head: on.Commit}
	p, err := project.Load(ctx, j, on.Settings)
	if err != nil {
		return []Check{failed("commands", err)}
	}
	if p.Command(project.Test).Line == "" && !p.AllowEmpty {
		checks = append(checks, Check{"test", Problem, "no test command was found", `name it: test = "..." in makegood.toml, and commit that`})
	}
	for _, purpose := range append([]project.Purpose{project.Setup}, project.Checks...) {
		command := p.Command(purpose)
		if command.Line == "" {
			continue
		}
		check := Check{Name: string(purpose), Level: Fine, Detail: command.Line + " (" + command.Source + ")"}
		if missing := missingProgram(ctx, command.Line); missing != "" {
			check.Level, check.Fix = Problem, "install "+missing+", or set `"+string(purpose)+"` in makegood.toml"
		}
		checks = append(checks, check)
	}
	for _, note := range p.NotRun {
		checks = append(checks, Check{"optional", Notice, note, "install it, if you want that check"})
	}
	switch {
	case p.Command(project.Test).Line == "":
	case run:
		checks = append(checks, runTests(ctx, j, p)...)
	default:
		const fix = "add RUN_TESTS=1 to the make command, or give the tool --run-tests"
		checks = append(checks, Check{"tests", Notice, "they were not run, so the command may reach none", fix})
	}
	return checks
}

var firstProgram = text.Pattern(`(?:^|&&)\s*(?:\w+=(?:"[^"]*"|\S*)\s+)*([\w.+-]+)(?:\s|$)`)

// missingProgram looks only at programs from PATH; the checkout's own scripts are not there to look at.
func missingProgram(ctx context.Context, line string) string {
	for _, match := range firstProgram().FindAllStringSubmatch(line, -1) {
		if _, err := ask(ctx, proc.Sh("command -v "+match[1])...); err != nil {
			return match[1]
		}
	}
	return ""
}

func documents(ctx context.Context, on branch.Integration) []Check {
	q, err := queue.Read(ctx, on, queue.Request{})
	var jobs []*job.Job
	if err == nil {
		jobs, err = q.Jobs()
	}
	if err == nil {
		err = q.CheckPushed(ctx)
	}
	if err != nil {
		return []Check{failed("documents", err)}
	}
	checks := []Check{{Name: "documents", Level: Fine, Detail: fmt.Sprintf("%d in %s, %d to build", len(q.Entries), doc.Folder, len(jobs))}}
	for _, j := range jobs {
		if problems, _ := doc.Lint(j.Path, []byte(j.Text), on.Queue, doc.HasPRD(on.Repo.Dir)); len(problems) > 0 { // it has just been read
			detail := fmt.Sprintf("%s:%d: %s", j.Path, problems[0].Line, problems[0].Message)
			checks = append(checks, Check{"documents", Notice, detail, "tdd-queue lint " + text.Quote(j.Path)})
		}
	}
	return checks
}
