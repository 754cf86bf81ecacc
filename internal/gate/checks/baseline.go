package checks

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"makegood/internal/job"
	"makegood/internal/project"
)

// baseline keeps an agent from being paid to build on a base, or a machine, that is broken.
func (c *checker) baseline(ctx context.Context) (_ job.Verdict, err error) {
	c.onBase = true
	if c.rev, err = c.BaseRevision(ctx, c.job.Base); err != nil {
		return job.Verdict{}, err
	}
	verdict, err := c.runAll(ctx)
	untestable := nothingToRun(c.Project) || c.RequireTestFirst && c.Command(project.Test).Line == "" && !c.AllowEmpty
	if err != nil || verdict.Status.OK() && !untestable {
		return verdict, err
	}
	source, tested, err := c.Contents(ctx, c.job.Base)
	touchesManifest := slices.ContainsFunc(c.job.Touched, func(file string) bool { return c.Kind(file) == project.Manifest })
	switch {
	case untestable && c.Test == nil && (len(source) == 0 || touchesManifest):
		return job.Say(job.Skip, "there is no test command yet; the build must bring one"), err
	case untestable:
		return job.Say(job.Blocked, "no test command was found, so no build could be proven").Then(nameTests), err
	case verdict.Status == job.Fail && !tested && (len(source) == 0 || slices.Equal(c.failed, []project.Purpose{project.Test})):
		return job.Say(job.Skip, "the base has no tests yet"), err
	case verdict.Status == job.Fail:
		verdict.Status, verdict.Reason = job.Blocked, "the base is already red: "+verdict.Reason
		verdict.Next = c.mendTheBase()
	}
	return verdict, err
}

func (c *checker) mendTheBase() string {
	advice := fmt.Sprintf("make %s pass in a fresh checkout; ", cmp.Or(c.job.Integration.Branch, "the base")) +
		"if that lacks dependencies or ignored files, set `setup` or `copy` in makegood.toml"
	if len(c.proof.Failing) == 0 {
		return advice
	}
	const shown = 10
	var names []string
	for _, name := range c.proof.Failing[:min(len(c.proof.Failing), shown)] {
		names = append(names, strconv.Quote(name))
	}
	return advice + ". To build on it as it is, commit this there: known-failures = [" + strings.Join(names, ", ") + "]"
}
