// Package github opens and updates pull requests through gh. It never merges one.
package github

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"makegood/internal/disk"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/proc"
	"makegood/internal/text"
)

// forge is one repository on GitHub.
type forge struct{ host, name, dir string }

var remoteAddress = text.Pattern(`^(?:\w+://)?(?:[^@/]+@)?([\w.-]+)(?::\d+)?[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$`)

// findForge goes by GH_REPO, then origin, then any other remote. The second result says why there is none.
func findForge(ctx context.Context, repo git.Repo) (f forge, absent string, err error) {
	remotes, err := repo.Remotes(ctx)
	origin := slices.IndexFunc(remotes, func(r git.Remote) bool { return r.Name == "origin" })
	if origin < 0 {
		return f, "there is no remote named origin", err
	}
	f = forge{host: cmp.Or(os.Getenv("GH_HOST"), "github.com"), dir: repo.Dir}
	if parts := strings.Split(os.Getenv("GH_REPO"), "/"); len(parts) >= 2 {
		if f.name = strings.Join(parts[len(parts)-2:], "/"); len(parts) == 3 {
			f.host = parts[0]
		}
	}
	for _, remote := range append([]git.Remote{remotes[origin]}, remotes...) {
		match := remoteAddress().FindStringSubmatch(remote.URL)
		if f.name == "" && match != nil && (match[1] == f.host || strings.Contains(match[1], "github")) {
			// Anything else is an ssh alias for the usual host, such as github-work.
			if f.name = match[2]; strings.Contains(match[1], ".") && !strings.Contains(match[1], "github.com") {
				f.host = match[1]
			}
		}
	}
	switch {
	case f.name == "":
		return f, "no remote is on GitHub", nil
	case !proc.Found("gh"):
		return f, "gh is not installed", nil
	}
	return f, "", nil
}

func (f forge) gh(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	env := append(proc.ToolEnv(), "GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "NO_COLOR=1", "CLICOLOR_FORCE=0")
	out, err := proc.Cmd{Args: append([]string{"gh"}, args...), Dir: f.dir, Env: env, Stdin: bytes.NewReader(stdin), Timeout: 2 * time.Minute}.Output(ctx)
	if err != nil {
		return nil, fault.New("check `gh auth status`", "gh %s: %w", strings.Join(args[:2], " "), err)
	}
	return out, nil
}

func (f forge) repoFlag() string { return "--repo=" + f.host + "/" + f.name }

// pullState is a word of GitHub's.
type pullState string

const (
	open   pullState = "OPEN"
	merged pullState = "MERGED"
	closed pullState = "CLOSED"
)

type pull struct {
	Number   int       `json:"number"`
	State    pullState `json:"state"`
	URL      string    `json:"url"`
	Base     string    `json:"baseRefName"`
	Title    string    `json:"title"`
	Body     string    `json:"body"`
	FromFork bool      `json:"isCrossRepository"`
}

// pullOf returns the branch's open pull request, or else its newest; it has no State if there is none.
// The base is no filter: a stacked one's changes, and gh would happily open a second.
func (f forge) pullOf(ctx context.Context, branch string) (best pull, err error) {
	out, err := f.gh(ctx, nil, "pr", "list", f.repoFlag(), "--head="+branch, "--state=all", "--limit=100", "--json=number,state,url,baseRefName,title,body,isCrossRepository")
	if err != nil {
		return best, err
	}
	var pulls []pull
	if err := json.Unmarshal(out, &pulls); err != nil {
		return best, fmt.Errorf("read what gh pr list printed: %w", err)
	}
	for _, p := range pulls {
		if !p.FromFork && best.State != open && (p.State == open || p.Number > best.Number) {
			best = p
		}
	}
	return best, nil
}

func (f forge) create(ctx context.Context, head string, p pull) (url string, err error) {
	out, err := f.gh(ctx, []byte(p.Body), "pr", "create", f.repoFlag(), "--head="+head, "--base="+p.Base, "--title="+p.Title, "--body-file=-")
	printed := strings.TrimSpace(string(out))
	return printed[strings.LastIndexByte(printed, '\n')+1:], err
}

// `gh pr edit` is broken in the versions that distributions ship, so this goes to the REST API.
func (f forge) edit(ctx context.Context, was, now pull) error {
	var change struct {
		Base string `json:"base,omitempty"`
		Body string `json:"body,omitempty"`
	}
	if now.Base != was.Base {
		change.Base = now.Base
	}
	if now.Body != was.Body {
		change.Body = now.Body
	}
	request, err := disk.JSON(change)
	if err == nil && change.Base+change.Body != "" {
		_, err = f.gh(ctx, request, "api", fmt.Sprintf("repos/%s/pulls/%d", f.name, was.Number), "--hostname="+f.host, "--method=PATCH", "--input=-")
	}
	return err
}
