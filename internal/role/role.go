// Package role says what each agent is told, and turns what it answers into a verdict.
package role

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"makegood/internal/agent"
	"makegood/internal/checkout"
	"makegood/internal/config"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/project"
	"makegood/internal/reply"
	"makegood/internal/text"
)

// Roles runs agents.
type Roles struct {
	OnStep string                           // a line of shell that judges the job for a step
	Tell   func(format string, args ...any) // for what happens before the verdict
}

// An agent that ends a turn in the wrong form is told so this many times.
const maxCorrections = 2

func open(ctx context.Context, j *job.Job, settings *config.Settings) (*checkout.Checkouts, error) {
	// Both are needed before the agent starts, and neither has to wait for its checkout.
	go prompts()
	go j.Repo.Remotes(ctx) //nolint:errcheck // cannotPublish gets the same answer
	p, err := project.Load(ctx, j, settings)
	if err != nil {
		return nil, err
	}
	return checkout.New(j, p), p.CheckModels()
}

// Check finds, at no cost, what would stop every agent, and says which credential they will use.
func (r Roles) Check(ctx context.Context, j *job.Job, settings *config.Settings) error {
	programs, err := agent.Programs(settings)
	if err := cmp.Or(err, j.Repo.CheckIdentity(ctx)); err != nil {
		return err
	}
	notice := settings.Builder() + " builds and " + settings.Reviewer() + " reviews"
	for _, program := range programs {
		notice += "; " + program.Credential()
	}
	r.Tell("%s", notice)
	return nil
}

// converse completes a brief with what all roles share.
func (r Roles) converse(ctx context.Context, checkouts *checkout.Checkouts, brief agent.Brief) (*agent.Conversation, error) {
	secrets, err := checkouts.Secrets(ctx)
	if err != nil {
		return nil, err
	}
	sealed, err := cannotPublish(ctx, checkouts.Repo)
	j, env := brief.Job, slices.Concat(checkouts.Env(ctx, brief.Dir), sealed)
	brief.Settings, brief.Secrets, brief.Tell = checkouts.Settings, secrets, r.Tell
	brief.Env = func() []string {
		own := []string{"MAKEGOOD_ROLE=" + string(brief.Role), "MAKEGOOD_SLUG=" + j.Slug, "MAKEGOOD_BASE=" + string(j.Base), "MAKEGOOD_HEAD=" + string(j.Head)}
		if brief.Role == job.Build {
			own = append(own, "MAKEGOOD_STEP="+strconv.Itoa(j.NextStep()))
		}
		return slices.Concat(env, own)
	}
	if brief.Access != agent.Writes {
		brief.Timeout = checkouts.GateTimeout.Duration()
	}
	for _, line := range checksOf(checkouts.Project) {
		brief.Commands = append(brief.Commands, strings.Split(line, " && ")...)
	}
	return &agent.Conversation{Brief: brief}, err
}

// cannotPublish backs up the client's deny rules, which `git -C . push` would get past.
// Only this repository's remotes are closed, since tests may push to their own.
func cannotPublish(ctx context.Context, repo git.Repo) ([]string, error) {
	remotes, err := repo.Remotes(ctx)
	env := []string{"GH_TOKEN=agents-may-not-call-gh", "GH_ENTERPRISE_TOKEN=agents-may-not-call-gh"}
	n, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	configure := func(key, value string) {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", n, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", n, value))
		n++
	}
	for _, remote := range remotes {
		configure("url.agents-may-not-push://."+pick.If(remote.PushOnly, "insteadOf", "pushInsteadOf"), remote.URL)
	}
	configure("maintenance.auto", "false") // a commit could start a gc in the user's repository, which would then be killed
	return append(env, "GIT_CONFIG_COUNT="+strconv.Itoa(n)), err
}

func checksOf(p *project.Project) (lines []string) {
	for _, purpose := range project.Checks {
		if line := p.Command(purpose).Line; line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func listChecks(checkouts *checkout.Checkouts) string {
	return strings.Join(checksOf(checkouts.Project), "\n")
}

// author starts a conversation in the builder's worktree.
func (r Roles) author(ctx context.Context, checkouts *checkout.Checkouts, brief agent.Brief) (*agent.Conversation, error) {
	if brief.Job.Worktree == "" {
		return nil, fault.Input("pipe it through `tdd-branch open` first", "the job has no worktree")
	}
	brief.Access, brief.Dir, brief.Timeout = agent.Writes, brief.Job.Worktree, checkouts.BuildTimeout.Duration()
	brief.Commands = []string{"git add", "git commit", "git rm", "git mv"}
	if lint := cmp.Or(checkouts.Command(project.Lint).Line, checkouts.Command(project.Typecheck).Line); lint != "" {
		self, err := os.Executable()
		if err != nil {
			return nil, err
		}
		brief.AfterEdit = fmt.Sprintf("%s lint-edit --pause %d %s %s", text.Quote(self), checkouts.LintDebounce, text.Quote("--dir="+brief.Dir), text.Quote("--command="+lint))
	}
	return r.converse(ctx, checkouts, brief)
}

// insist asks again until the reply ends with a verdict. It returns all that was said.
func insist(ctx context.Context, c *agent.Conversation, said string, key reply.Key) (all string, word reply.Word, reason string, err error) {
	all = said
	for corrections := 0; ; corrections++ {
		if word, reason = reply.Verdict(said, key); word != "" && (word != reply.Skip || reason != "") {
			return all, word, reason, nil
		}
		if corrections == maxCorrections {
			return all, "", "", job.Say(job.Fail, "the %s agent gave no readable %s line, though asked again", c.Role, key).Because(job.UnreadableVerdict).Err()
		}
		if said, err = c.Ask(ctx, fmt.Sprintf("Your reply did not end with a %s line in the form you were given. Finish the work if it is unfinished, then end with that line, its reason if it takes one, and nothing after it.", key)); err != nil {
			return all, "", "", err
		}
		all += "\n" + said
	}
}

// gaveUp is the verdict of an author that ended with BLOCKED or FAIL.
func gaveUp(word reply.Word, reason string) job.Verdict {
	reason = cmp.Or(reason, "no reason given")
	if word == reply.Blocked {
		return job.Say(job.Blocked, "%s", reason).Because(job.DesignBlocker)
	}
	return job.Say(job.Fail, "the agent gave up: %s", reason).Because(job.BuildFailed)
}

// noteAuthor remembers who wrote the code, so that no review is by the same model.
func noteAuthor(j *job.Job, c *agent.Conversation) {
	if model := c.Spend.Model; model != "" && !slices.Contains(j.Authors, model) {
		j.Authors = append(j.Authors, model)
	}
}

// moveHead takes the branch's tip as the job's head, unless the agent cut it loose from floor.
func moveHead(ctx context.Context, j *job.Job, floor git.Hash) error {
	tip, err := j.Repo.Tip(ctx, j.Branch)
	if err != nil {
		return err
	}
	if tip != "" {
		if intact, err := j.Repo.Contains(ctx, tip, floor); intact || err != nil {
			j.Head = tip
			return err
		}
	}
	return job.Say(job.Fail, "the agent rewrote %s, which no longer holds %s", j.Branch, floor.Short()).Because(job.ProtocolError).Err()
}
