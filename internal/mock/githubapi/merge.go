package githubapi

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"

	"makegood/internal/proc"
)

func git(dir string, args ...string) (string, error) {
	command := append([]string{"git", "-c", "user.name=GitHub", "-c", "user.email=noreply@example.com"}, args...)
	out, err := proc.Cmd{Args: command, Dir: dir, Env: proc.ToolEnv()}.Output(context.Background())
	return strings.TrimSpace(string(out)), err
}

// tips reads every branch at once, so that a request does not cost a git call for each pull request.
func (s *state) tips() map[string]string {
	listed, _ := git(s.dir, "for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads") // "" if there is none
	tips := map[string]string{}
	for line := range strings.SplitSeq(listed, "\n") {
		branch, commit, _ := strings.Cut(line, " ")
		tips[branch] = commit
	}
	return tips
}

func (s *state) tip(branch string) string { return s.tips()[branch] }

// merge does the work with plain git, in a clone. It retargets nothing and deletes nothing.
func (s *state) merge(p *pull, method, expected string) error {
	if p.Draft {
		return refuse(http.StatusMethodNotAllowed, "Pull Request is still a draft")
	}
	if p.State != open {
		return refuse(http.StatusMethodNotAllowed, "Pull Request is not open")
	}
	if expected != "" && expected != p.Commit {
		return refuse(http.StatusConflict, "Head branch was modified. Review and try the merge again.")
	}
	title := fmt.Sprintf("%s (#%d)", p.Title, p.Number)
	steps, known := map[string][][]string{
		"merge":  {{"merge", "--no-ff", "-m", title, p.Commit}},
		"squash": {{"merge", "--squash", p.Commit}, {"commit", "-m", title}},
		"rebase": {{"rebase", "--force-rebase", "origin/" + p.Base, p.Commit}},
	}[strings.ToLower(cmp.Or(method, "merge"))]
	if !known {
		return refuse(http.StatusUnprocessableEntity, "%s is not a merge method", method)
	}
	clone, err := os.MkdirTemp("", "mock-github-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(clone)
	if _, err := git(clone, "clone", "--shared", "--branch", p.Base, s.dir, "."); err != nil {
		return err
	}
	for _, step := range append(steps, []string{"push", "origin", "HEAD:refs/heads/" + p.Base}) {
		if _, err := git(clone, step...); err != nil {
			return refuse(http.StatusMethodNotAllowed, "Pull Request is not mergeable: %v", err)
		}
	}
	p.State = merged
	return nil
}
