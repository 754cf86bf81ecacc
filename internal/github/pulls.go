package github

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"makegood/internal/git"
)

// State is how a pull request stands.
type State string

// GitHub's words.
const (
	Open   State = "OPEN"
	Merged State = "MERGED"
	Closed State = "CLOSED"
)

// Pull is a pull request.
type Pull struct {
	Number int      `json:"number"`
	State  State    `json:"state"`
	URL    string   `json:"url"`
	Branch string   `json:"headRefName"`
	Base   string   `json:"baseRefName"`
	Commit git.Hash `json:"headRefOid"`
	Title  string   `json:"title"`
	Body   string   `json:"body"`
	Draft  bool     `json:"isDraft"`
	Checks []Check  `json:"statusCheckRollup"`
	Source
}

// Source says in whose repository a pull request's branch is.
type Source struct {
	IsCrossRepository   bool
	HeadRepositoryOwner User
}

// Check is a check run, which has a conclusion once it ends, or else a commit status, which has a state.
type Check struct {
	Workflow   string `json:"workflowName"`
	Name       string `json:"name"`
	Context    string `json:"context"`
	Details    string `json:"detailsUrl"`
	Started    string `json:"startedAt"`
	Conclusion string `json:"conclusion"`
	State      string `json:"state"`
}

func (c *Client) forkOwner() string { return Repository{Name: c.Fork}.owner() }

// FromOrigin reports whether a pull request's branch is on origin. Anybody's fork may have a branch of the same name.
func (c *Client) FromOrigin(s Source) bool {
	if c.Fork == "" {
		return !s.IsCrossRepository
	}
	return s.IsCrossRepository && strings.EqualFold(s.HeadRepositoryOwner.Login, c.forkOwner())
}

// Head is a branch of origin, as a new pull request must name it.
func (c *Client) Head(branch string) string {
	if c.Fork == "" {
		return branch
	}
	return c.forkOwner() + ":" + branch
}

func (c *Client) pr(ctx context.Context, stdin string, into any, args ...string) (string, error) {
	return c.gh(ctx, []byte(stdin), into, slices.Concat([]string{"pr"}, args, []string{"--repo=" + c.Host + "/" + c.Name})...)
}

// PullOf returns the branch's open pull request, or else its newest; it has no State if there is none.
// The base is no filter: a stacked one's changes, and gh would happily open a second.
func (c *Client) PullOf(ctx context.Context, branch string) (best Pull, err error) {
	const fields = "--json=number,state,url,baseRefName,headRefOid,title,body,isDraft,isCrossRepository,headRepositoryOwner"
	var pulls []Pull
	_, err = c.pr(ctx, "", &pulls, "list", "--head="+branch, "--state=all", "--limit=100", fields)
	for _, p := range pulls {
		if c.FromOrigin(p.Source) && best.State != Open && (p.State == Open || p.Number > best.Number) {
			best = p
		}
	}
	return best, err
}

// OpenPulls gives the numbers and branches of the newest thousand that are open.
func (c *Client) OpenPulls(ctx context.Context) (pulls []Pull, err error) {
	_, err = c.pr(ctx, "", &pulls, "list", "--limit=1000", "--json=number,headRefName")
	return pulls, err
}

// PullsOnto gives the addresses of the open pull requests whose base is a branch.
func (c *Client) PullsOnto(ctx context.Context, branch string) (pulls []Pull, err error) {
	_, err = c.pr(ctx, "", &pulls, "list", "--base="+branch, "--json=url")
	return pulls, err
}

// Refresh reads a pull request's state, base, head and checks in one answer, so that they belong together.
func (c *Client) Refresh(ctx context.Context, p *Pull) error {
	p.Checks = nil
	_, err := c.pr(ctx, "", p, "view", strconv.Itoa(p.Number), "--json=state,baseRefName,headRefOid,statusCheckRollup")
	return err
}

// CreatePull opens one for a branch of origin, and returns its address.
func (c *Client) CreatePull(ctx context.Context, branch string, p Pull) (string, error) {
	args := []string{"create", "--head=" + c.Head(branch), "--base=" + p.Base, "--title=" + p.Title, "--body-file=-"}
	if p.Draft {
		args = append(args, "--draft")
	}
	out, err := c.pr(ctx, p.Body, nil, args...)
	out = strings.TrimSpace(out)
	return out[strings.LastIndexByte(out, '\n')+1:], err
}

// EditPull sends the base and the body, if they have changed. `gh pr edit` is broken in the versions that distributions ship.
func (c *Client) EditPull(ctx context.Context, was, now Pull) error {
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
	if change.Base == "" && change.Body == "" {
		return nil
	}
	return c.rest(ctx, "PATCH", fmt.Sprint("pulls/", was.Number), change, nil)
}

// Merge merges a pull request by "merge", "squash" or "rebase", but only while head is its head.
func (c *Client) Merge(ctx context.Context, number int, method string, head git.Hash) error {
	_, err := c.pr(ctx, "", nil, "merge", strconv.Itoa(number), "--"+method, "--match-head-commit="+string(head))
	return err
}

// DeleteBranch deletes a branch of origin.
func (c *Client) DeleteBranch(ctx context.Context, branch string) error {
	ref := url.URL{Path: "repos/" + cmp.Or(c.Fork, c.Name) + "/git/refs/heads/" + branch}
	return c.request(ctx, "DELETE", ref.EscapedPath(), nil, nil)
}

// Remark is a review's comment on one line.
type Remark struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Side string `json:"side"`
	Body string `json:"body"`
}

// PostReview reviews a commit as a comment, so that it never satisfies a branch's protection.
func (c *Client) PostReview(ctx context.Context, number int, commit git.Hash, body string, remarks []Remark) error {
	review := struct {
		Commit   git.Hash `json:"commit_id"`
		Event    string   `json:"event"`
		Body     string   `json:"body"`
		Comments []Remark `json:"comments,omitempty"`
	}{commit, "COMMENT", body, remarks}
	return c.rest(ctx, "POST", fmt.Sprintf("pulls/%d/reviews", number), review, nil)
}

// Reply adds a comment to a thread.
func (c *Client) Reply(ctx context.Context, thread, body string) error {
	const reply = `mutation Reply($id:ID!,$body:String!){` +
		`addPullRequestReviewThreadReply(input:{pullRequestReviewThreadId:$id,body:$body}){clientMutationId}}`
	return c.graphQL(ctx, reply, variables{ID: thread, Body: body}, nil)
}

// Resolve closes a thread.
func (c *Client) Resolve(ctx context.Context, thread string) error {
	const resolve = `mutation Resolve($id:ID!){resolveReviewThread(input:{threadId:$id}){clientMutationId}}`
	return c.graphQL(ctx, resolve, variables{ID: thread}, nil)
}
