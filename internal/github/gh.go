// Package github opens and updates pull requests through gh. Only Ship merges one.
package github

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"makegood/internal/disk"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/proc"
)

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
	Commit   git.Hash  `json:"headRefOid"`
	Title    string    `json:"title"`
	Body     string    `json:"body"`
	FromFork bool      `json:"isCrossRepository"`
}

// carries tells a pull request of this build from an earlier one's with the same branch name.
// Its last commit may never have been fetched, so the proof in its body counts too.
func (p pull) carries(ctx context.Context, repo git.Repo, flip git.Hash) bool {
	held, _ := repo.Contains(ctx, p.Commit, flip)
	return held || strings.Contains(p.Body, flip.Short())
}

func (f forge) read(ctx context.Context, into any, args ...string) error {
	out, err := f.gh(ctx, nil, append(args, f.repoFlag())...)
	if err == nil {
		if err = json.Unmarshal(out, into); err != nil {
			err = fmt.Errorf("read what gh %s printed: %w", strings.Join(args[:2], " "), err)
		}
	}
	return err
}

// pullOf returns the branch's open pull request, or else its newest; it has no State if there is none.
// The base is no filter: a stacked one's changes, and gh would happily open a second.
func (f forge) pullOf(ctx context.Context, branch string) (best pull, err error) {
	var pulls []pull
	err = f.read(ctx, &pulls, "pr", "list", "--head="+branch, "--state=all", "--limit=100", "--json=number,state,url,baseRefName,headRefOid,title,body,isCrossRepository")
	for _, p := range pulls {
		if !p.FromFork && best.State != open && (p.State == open || p.Number > best.Number) {
			best = p
		}
	}
	return best, err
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
