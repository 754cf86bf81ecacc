package role

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"makegood/internal/disk"
	"makegood/internal/doc"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/proc"
	"makegood/internal/reply"
	"makegood/internal/text"
)

// handshake answers a builder's step announcements. In lockstep each waits for
// its verdict. Ahead, one is judged in the background while the builder goes on.
type handshake struct {
	job       *job.Job
	command   string
	budget    int
	announced int  // the last step that the builder holds to be done
	tried     bool // it has announced a step, if only a wrong one
	blocked   bool // the last answer sent it back

	judging chan judgment // nil while nothing is being judged
	cancel  context.CancelFunc
}

type judgment struct {
	job *job.Job
	err error
}

func (h *handshake) waits() bool { return h.job.Pace != job.Ahead && h.command != "" }

// next is the step that the builder is to announce. Ahead, those before it may not have been judged yet.
func (h *handshake) next() int {
	if h.blocked {
		return h.job.NextStep()
	}
	return h.announced + 1
}

// answer returns, as a *Correction, what the builder is told about its step.
func (h *handshake) answer(ctx context.Context, a reply.Announcement) error {
	h.tried = true
	commit, err := h.check(ctx, a)
	if err != nil {
		return err
	}
	j := h.job
	h.announced, h.blocked = max(h.announced, a.Step), false
	if a.Skipped != "" {
		j.Waivers = append(j.Waivers, job.Waiver{Commit: commit, Why: text.Line(a.Skipped, 300)})
	}
	if n := len(j.Blocks); n > 0 && j.Blocks[n-1].Head == commit && !j.Blocks[n-1].Forgiven && a.Skipped == "" {
		j.Blocks = append(j.Blocks, j.Blocks[n-1]) // the same commit gets the same answer, unpaid
		return h.sendBack()
	}
	blocked, err := h.judge(ctx, commit)
	switch {
	case err != nil:
		return err
	case blocked:
		return h.sendBack()
	case h.waits():
		return &Correction{Message: "STEP_REVIEW: PASS"}
	}
	return &Correction{Message: "STEP_REVIEW: PENDING"}
}

// judge takes in any judgment that is ready, and starts the next.
func (h *handshake) judge(ctx context.Context, commit git.Hash) (blocked bool, err error) {
	if blocked, err = h.collect(false); blocked || err != nil {
		return blocked, err
	}
	// Ahead, nothing can answer the last step but the gates that follow the build.
	if h.judging != nil || h.command == "" || !h.waits() && h.announced >= len(h.job.Steps) {
		return false, nil
	}
	if err := h.start(ctx, commit); err != nil || !h.waits() {
		return false, err
	}
	return h.collect(true)
}

// check holds an announcement against the plan.
func (h *handshake) check(ctx context.Context, a reply.Announcement) (git.Hash, error) {
	next := h.announced + 1
	again := h.blocked && a.Step >= h.job.NextStep() && a.Step <= h.announced
	switch {
	case a.Step == 0:
		return "", mistake(job.ProtocolError,
			"the line must be `STEP_COMMIT: <number> <sha>`, with a whole number from the list of steps; step %d is next", next)
	case len(h.job.Steps) > 0 && next > len(h.job.Steps) && !again:
		return "", mistake(job.ProtocolError, "there is no step left to announce; finish with the self-review and BATCH_RESULT")
	case a.Step != next && !again:
		return "", mistake(job.ProtocolError, "step %d was announced, but step %d is next", a.Step, next)
	}
	return h.onBranch(ctx, a.Commit)
}

// onBranch holds an announced commit against the branch.
func (h *handshake) onBranch(ctx context.Context, named string) (git.Hash, error) {
	j := h.job
	tip, err := j.Repo.Tip(ctx, j.Branch)
	commit := tip
	if err == nil && named != string(tip) {
		commit, err = j.Repo.Resolve(ctx, named)
	}
	if err != nil {
		return "", err
	}
	wrong := mistake(job.ProtocolError, "%s is not a commit on the branch %s that builds on %s; commit in %s and announce that",
		named, j.Branch, h.floor().Short(), j.Worktree)
	if tip == "" || commit == "" {
		return "", wrong
	}
	floor := h.floor()
	if floor == j.Base { // the step may be older than a base that a resume merged in
		if fork, _ := j.Repo.MergeBase(ctx, floor, commit); fork != "" && fork != commit {
			floor = fork
		}
	}
	for _, pair := range [][2]git.Hash{{tip, commit}, {tip, h.floor()}, {commit, floor}} {
		if holds, err := j.Repo.Contains(ctx, pair[0], pair[1]); err != nil || !holds {
			return "", cmp.Or(err, wrong)
		}
	}
	return commit, nil
}

// restart is for a new session, which is told to go on from the first step that has not passed.
func (h *handshake) restart() error {
	_, err := h.collect(true)
	h.announced, h.blocked = h.job.NextStep()-1, false
	return err
}

// floor is the last commit that the builder may not rewrite.
func (h *handshake) floor() git.Hash {
	if n := len(h.job.Cleared); n > 0 {
		return h.job.Cleared[n-1].Head
	}
	return h.job.Base
}

// uncleared is the announced steps that have not passed, up to commit.
func (h *handshake) uncleared(ctx context.Context, commit git.Hash) (job.Step, error) {
	step := job.Step{First: h.job.NextStep(), Last: h.announced, From: h.floor(), Commit: commit, JobBase: h.job.Base}
	if len(h.job.Cleared) > 0 {
		if current, err := h.job.Repo.Contains(ctx, step.From, h.job.Base); current || err != nil {
			return step, err
		}
	}
	// If the base was merged in since, a range from the last step would hold other people's work.
	fork, err := h.job.Repo.MergeBase(ctx, h.job.Base, commit)
	if err != nil {
		return step, err
	}
	current, err := h.job.Repo.Contains(ctx, step.From, fork)
	if !current || len(h.job.Cleared) == 0 {
		step.From = fork
	}
	return step, err
}

func (h *handshake) start(ctx context.Context, commit git.Hash) error {
	step, err := h.uncleared(ctx, commit)
	if err != nil {
		return err
	}
	line, err := h.job.ForSteps(step).Line()
	if err != nil {
		return err
	}
	// The judges get the job twice: on stdin, and in a file by which those further down the pipe can get ready.
	file := filepath.Join(h.job.Dir(), ".step.json")
	if err := disk.WriteLightly(file, json.RawMessage(line)); err != nil {
		return err
	}
	judges := proc.Cmd{Args: proc.Sh(h.command), Stdin: bytes.NewReader(line), Stderr: os.Stderr}
	judges.Env = append(proc.ToolEnv(), "MAKEGOOD_JOB="+file)
	ctx, h.cancel = context.WithCancel(ctx)
	h.judging = make(chan judgment, 1)
	go func(done chan<- judgment) {
		judged, err := ask(ctx, judges)
		done <- judgment{judged, err}
	}(h.judging)
	return nil
}

func ask(ctx context.Context, judges proc.Cmd) (*job.Job, error) {
	// The pipe's status repeats what the job says, or else there is no job.
	out, status := judges.Output(ctx)
	jobs, err := job.Read(bytes.NewReader(out))
	if err != nil || jobs[0].Step == nil || status != nil && jobs[0].Outcome().OK() {
		return nil, job.Say(job.Blocked, "the step's judges gave no verdict: %v", cmp.Or(status, err)).Err()
	}
	return jobs[0], nil
}

// collect takes in the judgment that is under way, if it is ready or worth waiting for.
func (h *handshake) collect(wait bool) (blocked bool, err error) {
	if h.judging == nil || !wait && len(h.judging) == 0 {
		return false, nil
	}
	result := <-h.judging
	h.cancel()
	h.judging = nil
	if result.err != nil {
		return false, result.err
	}
	h.job.NoteStep(result.job)
	stopper := result.job.Stopper()
	// Ahead, the base may be a predecessor's unjudged work. What could not be observed on it is judged later.
	if stopper == nil || !h.waits() && stopper.Status == job.Blocked && stopper.Cause == "" {
		return false, nil
	}
	if stopper.Reworkable() {
		return true, nil
	}
	halt := stopper.Copy()
	halt.Reason = doc.StepIDs(result.job.Step.First, result.job.Step.Last) + ": " + halt.Reason
	return false, halt.Err()
}

func (h *handshake) sendBack() error {
	block, count := h.job.Blocks[len(h.job.Blocks)-1], 0
	for _, earlier := range h.job.Blocks {
		if earlier.Step == block.Step && !earlier.Forgiven {
			count++
		}
	}
	if count > h.budget {
		return job.Say(job.Fail, "step %d was sent back %s: %s", block.Step, text.Count(count, "time"), block.Reason).
			Because(job.BudgetExhausted).Err()
	}
	again := h.announced
	h.blocked = true
	if h.waits() {
		h.announced = block.Step - 1
	}
	return &Correction{Message: fmt.Sprintf("STEP_REVIEW: BLOCK step %d: %s\n\n%s\n\nFix this, commit, and announce step %d again.",
		block.Step, text.Line(block.Reason, 300), text.Fence("text", listFindings(block.Findings)), again)}
}

// unfinished objects to a builder that announced some steps and says that it is done without the rest.
func (h *handshake) unfinished() error {
	last := len(h.job.Steps)
	started := h.tried || h.announced > 0 || len(h.job.Blocks) > 0
	if !started || h.announced >= last && (!h.blocked || !h.waits()) {
		return nil
	}
	left := doc.StepIDs(h.announced+1, max(last, h.announced+1))
	return mistake(job.UnclearedSteps, "%s must be built, announced and passed before BATCH_RESULT: OK", left)
}

// finish takes the builder's last commit, and leaves to later stages what is still unjudged or unanswered.
func (h *handshake) finish(ctx context.Context) error {
	if err := h.unfinished(); err != nil {
		return err
	}
	j := h.job
	unheard, err := h.collect(true)
	if err = cmp.Or(err, moveHead(ctx, j, h.floor())); err != nil || h.command == "" || j.NextStep() > h.announced {
		return err
	}
	if n := len(j.Blocks); unheard || n > 0 && j.Blocks[n-1].Head == j.Head {
		j.OpenFindings = append(j.OpenFindings, j.Blocks[n-1].Findings...)
		return nil
	}
	step, err := h.uncleared(ctx, j.Head)
	j.Announced = &step
	return err
}

// abandon ends a judgment that nobody will hear.
func (h *handshake) abandon() {
	if h.judging != nil {
		h.cancel()
		<-h.judging
	}
}
