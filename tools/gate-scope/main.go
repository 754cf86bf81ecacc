// Package gatescope is the tool gate-scope, which holds a change against its declared files and sizes.
package gatescope

import (
	"context"

	"makegood/internal/cli"
	"makegood/internal/config"
	"makegood/internal/fault"
	"makegood/internal/gate/scope"
	"makegood/internal/job"
)

type command struct {
	cli.Range
	Advisory bool   `help:"Report strays, and fail only for protected and secret files."`
	Rework   bool   `help:"Judge the job's rework attempt against its cap."`
	Since    string `placeholder:"REV" help:"Judge the commits since REV as one rework."`
	Region   int    `placeholder:"LINES" help:"With --since: the lines that the findings cite."`
}

func (c *command) Run(t *cli.Tool) error {
	switch {
	case c.Region < 0 || c.Region > 0 && c.Since == "":
		return fault.Input("gate-scope --base REV --since REV --region 30", "--region takes a number of lines, and needs --since")
	case c.Since != "":
		return t.Judge(c.Range, "rework-scope", job.Gate, c.judgeSince)
	case c.Rework:
		return t.Judge(c.Range, "rework-scope", job.Gate, scope.JudgeRework)
	}
	return t.Judge(c.Range, "scope", job.Gate, scope.Gate{Advisory: c.Advisory}.Judge)
}

func (c *command) judgeSince(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	from, err := j.Repo.Resolve(ctx, c.Since)
	if err != nil || from == "" {
		return job.Verdict{}, fault.Input("name the commit that was reviewed", "--since %q names no commit", c.Since)
	}
	// In a run the whole range is judged again after a rework; here nothing else would look for these.
	if guarded, err := (scope.Gate{Advisory: true}).Judge(ctx, j, settings); err != nil || !guarded.Status.OK() {
		return guarded, err
	}
	j.Attempt = &job.Attempt{From: from, Findings: []job.Finding{{Lines: c.Region}}}
	return scope.JudgeRework(ctx, j, settings)
}

// Main runs the tool, and exits.
func Main() {
	cli.Main(&command{}, cli.About{
		Name:    "gate-scope",
		Summary: "Hold a change against the files and sizes that its design document declares.",
		Examples: "gate-scope --base origin/main --tdd docs/tdd/0007-rate-limit.md\n" +
			"gate-scope --base origin/main --since HEAD~1 --region 30",
		Settings: []any{config.Scope{}},
	})
}
