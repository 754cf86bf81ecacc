package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"makegood/internal/branch"
	"makegood/internal/disk"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/record"
	"makegood/internal/render"
	"makegood/internal/run"
	"makegood/internal/text"
)

// next is what the user is to do about one job.
func (r *Report) next(e *record.Entry) []string {
	its := r.runs[e]
	switch {
	case e.Halted():
		return e.Next
	case !e.Complete() && run.Alive(its):
		return []string{its.Command("implement-status")}
	case !e.Complete():
		return []string{its.Command("implement RESUME=1")}
	case e.InLabels:
		return e.Next
	case !e.Publishes && e.Position < its.Total: // the last phase speaks for the branch
	case e.Shipped:
		return []string{"git pull"}
	case e.PullRequest != "":
		return []string{"review and merge " + e.PullRequest}
	case e.Mode != job.Here:
		from := cmp.Or(e.From.Commit, e.Integration.Commit)
		if e.Publishes {
			from = e.Base
		}
		return []string{fmt.Sprintf("git diff %s %s", from.Short(), text.Quote(e.Branch)), strings.Join(r.byGit(r.sharing(e)), " && ")}
	}
	return []string{fmt.Sprintf("git log -p %s..%s", e.Base.Short(), e.Flip.Short())}
}

// lastVerdict is that of the job's last stage, which says what it left to the user.
func (r *Report) lastVerdict(e *record.Entry) (last job.Verdict) {
	for _, event := range slices.Backward(r.events) {
		if event.Slug == e.Slug {
			_ = disk.ReadJSON(r.runs[e].Path(e.Slug, string(event.Stage)+".json"), &last) // without it, the general advice serves
			break
		}
	}
	return last
}

// pushing is the commands that publish a branch by hand, if the run could not.
func (r *Report) pushing(e *record.Entry) string {
	if advice := r.lastVerdict(e).Next; e.Complete() && strings.HasPrefix(advice, "git push ") {
		return advice
	}
	return ""
}

func (r *Report) sharing(e *record.Entry) []*record.Entry {
	return slices.DeleteFunc(slices.Clone(r.entries), func(other *record.Entry) bool { return other.Branch != e.Branch })
}

// mergeable is the jobs whose branches wait for nothing but a merge, bottom-up.
func (r *Report) mergeable() (ready []*record.Entry) {
	unready := map[string]bool{"": true}
	maps.Copy(unready, r.unjudged)
	for _, e := range r.entries {
		if !e.Complete() || e.Halted() || e.Shipped || e.Mode == job.Here || e.InLabels || e.Below() != "" && unready[e.Below()] {
			unready[e.Branch] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(r.entries), func(e *record.Entry) bool { return unready[e.Branch] || r.gone[e.Branch] })
}

// lookAtBranches notes what people have done to the built branches since. A record from another machine cannot be asked.
func (r *Report) lookAtBranches(ctx context.Context) {
	r.gone, r.unjudged = map[string]bool{}, map[string]bool{}
	for _, e := range r.mergeable() {
		tip, err := e.Repo.Tip(ctx, e.Branch)
		r.gone[e.Branch] = err == nil && tip == "" && e.PullRequest == ""
		unjudged, _ := branch.Unjudged(ctx, e.Repo, git.Ref{Branch: e.Branch, Commit: e.Flip}, e.Integration.Branch)
		if unjudged && !r.unjudged[e.Branch] {
			r.unjudged[e.Branch] = true
			revise := r.runs[e].Command("implement-revise BRANCH=" + text.Quote(e.Branch))
			r.Warnings = append(r.Warnings, e.Branch+" has commits that no gate has judged. Before you merge it, run: "+revise)
		}
	}
}

// findCheckouts notes which branches are checked out elsewhere, since git will not switch to those.
func (r *Report) findCheckouts(ctx context.Context) {
	if !slices.ContainsFunc(r.mergeable(), func(e *record.Entry) bool { return e.PullRequest == "" }) {
		return
	}
	r.elsewhere = map[string]string{}
	all, _ := r.Repo.Worktrees(ctx) // none for a record from another machine
	for _, checkout := range all {
		if checkout.Dir != r.Repo.Top() {
			r.elsewhere[checkout.Branch] = checkout.Dir
		}
	}
}

func (r *Report) byGit(entries []*record.Entry) []string {
	var jobs []*job.Job
	for _, e := range entries {
		jobs = append(jobs, e.Job())
	}
	return render.Merging(jobs, r.elsewhere[render.Target(jobs[0])])
}

// byPulls restacks before each stacked pull request. GitHub retargets nothing when the one below is merged.
func (r *Report) byPulls(entries []*record.Entry) (commands []string) {
	planned, restack := map[string]bool{}, r.Command("implement-restack")
	for _, e := range entries {
		for _, earlier := range slices.Backward(e.Onto) {
			if !planned[earlier.Branch] && earlier.Branch != e.Branch { // it may be stacked itself
				commands = append(commands, restack, r.mergeEarlier(e, earlier.Branch))
				planned[earlier.Branch] = true
			}
		}
		if planned[e.Branch] {
			continue
		}
		planned[e.Branch] = true
		last := r.lastVerdict(e)
		if last.Status == job.Skip { // somebody has closed it
			continue
		}
		if e.Below() != "" {
			commands = append(commands, restack)
		}
		commands = append(commands, cmp.Or(last.Next, "gh pr merge "+text.Quote(e.PullRequest)+" --merge"))
	}
	return commands
}

// mergeEarlier merges the pull request of a branch that another run built, and that e stands on.
func (r *Report) mergeEarlier(e *record.Entry, name string) string {
	address, err := url.Parse(e.PullRequest)
	if err != nil {
		address = &url.URL{}
	}
	repository := address.Host + path.Dir(path.Dir(address.Path))
	return fmt.Sprintf("gh pr merge %s --repo %s --merge", text.Quote(name), text.Quote(repository))
}

// toMerge gives the commands as one chain, so that none runs after one that failed.
func (r *Report) toMerge() string {
	var local, pulled []*record.Entry
	var pushes []string
	for _, e := range r.mergeable() {
		if e.PullRequest != "" {
			pulled = append(pulled, e)
			continue
		}
		local = append(local, e)
		if push := r.pushing(e); push != "" && !slices.Contains(pushes, push) {
			pushes = append(pushes, push)
		}
	}
	commands := r.byPulls(pulled)
	stacked := slices.Contains(commands, r.Command("implement-restack"))
	if len(local) > 0 {
		commands = append(commands, r.byGit(local)...)
	}
	if len(commands) == 0 {
		return ""
	}
	section := "## To merge\n\n" + shell(commands...)
	if stacked {
		section += "Keep this order, and delete a branch only after the restack that follows its merge. " +
			"You may squash any of them, but rebase only the first.\n\n"
	}
	if len(pushes) > 0 {
		section += "Or have it reviewed on origin first:\n\n" + shell(pushes...)
	}
	return section
}

// A code span would squeeze spaces and escape bars, so commands go in a block.
func shell(commands ...string) string {
	return text.Fence("sh", strings.Join(commands, " &&\n")) + "\n\n"
}
