// Package role says what each agent is told, and turns what it answers into a verdict.
package role

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"makegood/internal/agent"
	"makegood/internal/branch"
	"makegood/internal/checkout"
	"makegood/internal/config"
	"makegood/internal/disk"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/project"
	"makegood/internal/text"
)

// Role is one row of the table.
type Role struct {
	Name     job.Stage // also MAKEGOOD_ROLE, and the name of its prompt
	As       job.Stage // the name of its verdict, if that is another
	Kind     job.Kind
	Access   agent.Access
	Steps    bool      // it announces steps, and has each judged
	Operator bool      // a person's own session can take its place
	Alone    bool      // a failure beside other work counts only if it also happens alone
	CountsAs job.Stage // whose work it is in a task's audit trail

	Model func(*Turn) string
	Skip  func(*Turn) (job.Verdict, error) // a verdict that needs no agent, or one with no status
	Parts func(*Turn) ([][]string, error)  // groups of files, each of which gets an agent of its own
	Read  func(*Turn) (job.Verdict, error) // a *Correction is sent back to the agent
}

// Stage names the role's verdict.
func (r Role) Stage() job.Stage { return cmp.Or(r.As, r.Name) }

// Player plays roles.
type Player struct {
	OnStep string                           // a line of shell that judges the job for a step
	Make   string                           // how the user calls make, for advice
	Tell   func(format string, args ...any) // for what happens before the verdict

	standby *Turn // has its agent already, and waits for its job
}

// Turn is one role at work on one job. Its exported fields and methods are what prompts can use.
type Turn struct {
	*job.Job
	Role Role
	Part []string

	ctx       context.Context // a template can pass none to the methods that it calls
	checkouts *checkout.Checkouts
	agent     *agent.Conversation
	release   func() // gives up the agent's workplace; nil while it has none
	typed     string // how the user calls make
	steps     *handshake
	change    *Change
	remarks   []job.Finding
	began     git.Hash // the head before the agent worked
	rejected  int      // replies that could not be read
	said, all string   // the agent's last reply, and all of them
}

func newTurn(ctx context.Context, role Role, j *job.Job, settings *config.Settings) (*Turn, error) {
	// Both are needed before the agent starts, and neither has to wait for its checkout.
	go promptParts()
	go j.Repo.Remotes(ctx) //nolint:errcheck // cannotPublish gets the same answer
	p, err := project.Load(ctx, j, settings)
	if err != nil {
		return nil, err
	}
	return &Turn{Job: j, Role: role, ctx: ctx, began: j.Head, checkouts: checkout.New(j, p)}, p.CheckModels()
}

// Play has the role do its work on the job.
func (p Player) Play(ctx context.Context, role Role, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	t, err := p.turnFor(ctx, role, j, settings)
	if err != nil {
		return job.Verdict{}, err
	}
	defer t.checkouts.Close(ctx)
	t.typed = p.Make
	if role.Skip != nil {
		if verdict, err := role.Skip(t); err != nil || verdict.Status != "" {
			return verdict, err
		}
	}
	if role.Access >= agent.Edits && j.Worktree == "" {
		return job.Verdict{}, fault.Input("pipe it through `tdd-branch open` first", "the job has no worktree")
	}
	switch {
	case role.Operator && t.needsOperator():
		return t.takeOperatorsWork()
	case role.Alone:
		return p.converseAloneIfNeeded(t)
	case role.Access == agent.Edits:
		return sparingUserChanges(ctx, j, func() (job.Verdict, error) { return p.playParts(t) })
	}
	return p.converse(t)
}

// playParts notes each part that is finished, so that a resume does not pay for it again.
func (p Player) playParts(t *Turn) (job.Verdict, error) {
	if t.Role.Parts == nil {
		return p.converse(t)
	}
	parts, err := t.Role.Parts(t)
	if err != nil {
		return job.Verdict{}, err
	}
	all := job.Verdict{Status: job.Pass}
	for _, t.Part = range parts {
		var one job.Verdict
		note := filepath.Join(t.Dir(), "sessions", "tested-"+text.Digest(t.Part...))
		if t.Run == "" || disk.ReadJSON(note, &one) != nil {
			one, err = p.converse(t)
			all.Spend.Add(one.Spend)
			if err != nil || !one.Status.OK() {
				one.Spend = all.Spend
				return one, err
			}
			if err := disk.WriteJSON(note, &one); err != nil {
				return all, err
			}
		}
		all.Reason = strings.TrimSpace(all.Reason + " " + one.Reason)
		all.Friction = append(all.Friction, one.Friction...)
		all.Exceptions = append(all.Exceptions, one.Exceptions...)
	}
	return all, nil
}

// converse is the one loop: the agent speaks, the role reads, and a correction goes back.
func (p Player) converse(t *Turn) (verdict job.Verdict, err error) {
	if err := p.seat(t); err != nil {
		return verdict, err
	}
	defer t.leave()
	defer t.agent.Close(&verdict, &err)
	if t.Role.Steps {
		t.steps = &handshake{job: t.Job, command: p.OnStep, budget: t.checkouts.ReworkMax, announced: t.NextStep() - 1}
		defer t.steps.abandon()
	}
	t.all, t.rejected = "", 0
	t.said, err = t.agent.Begin(t.ctx, "The run was interrupted and has been resumed. "+t.position())
	for counts := map[string]int{}; err == nil; {
		t.all += t.said + "\n"
		t.noteAuthor()
		verdict, err = t.Role.Read(t)
		correction, sentBack := errors.AsType[*Correction](err)
		if !sentBack {
			return verdict, err
		}
		counts[correction.About]++
		if correction.Otherwise.Status != "" && counts[correction.About] > correction.Most {
			return correction.Otherwise, nil
		}
		t.said, err = t.agent.Ask(t.ctx, correction.Message)
	}
	return job.Verdict{}, err
}

// seat gives the turn a workplace and an agent, unless it has them.
func (p Player) seat(t *Turn) error {
	if t.release != nil {
		return nil
	}
	dir, release, err := t.workplace()
	if err != nil {
		return err
	}
	if t.agent, err = p.conversation(t, dir); err != nil {
		release()
		return err
	}
	t.release = release
	return nil
}

func (t *Turn) leave() {
	if t.release != nil {
		t.release()
		t.release = nil
	}
}

// workplace is the job's worktree for a role that writes, and for any other a checkout of its own.
func (t *Turn) workplace() (dir string, release func(), err error) {
	if t.Role.Access >= agent.Edits {
		return t.Repo.At(t.Worktree).Dir, func() {}, nil
	}
	at, err := t.checkouts.Take(t.ctx, pick.If(t.Role.Access == agent.Runs, checkout.ForVerifier, checkout.ForReview), t.Head)
	if err != nil {
		return "", nil, err
	}
	return at.Dir, at.Release, nil
}

// noteAuthor remembers who wrote the code, so that no review is by the same model.
func (t *Turn) noteAuthor() {
	if model := t.agent.Spend.Model; t.Role.Kind == job.Write && model != "" && !slices.Contains(t.Authors, model) {
		t.Authors = append(t.Authors, model)
	}
}

// Check finds, at no cost, what would stop every agent or the delivery of their work, and says which credential they will use.
func (p Player) Check(ctx context.Context, j *job.Job, settings *config.Settings) error {
	var checks errgroup.Group
	checks.Go(func() error { return branch.CheckReady(ctx, j, settings) })
	programs, err := agent.Programs(settings)
	if err := cmp.Or(err, checks.Wait()); err != nil {
		return err
	}
	notice := settings.Builder() + " builds and " + settings.Reviewer() + " reviews"
	for _, program := range programs {
		notice += "; " + program.Credential()
	}
	p.Tell("%s", notice)
	return nil
}
