// Package github makes every call of gh, and decides nothing.
package github

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"makegood/internal/disk"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/proc"
)

// Client talks to the repository that has a checkout's issues and pull requests.
type Client struct {
	Repository
	Fork string // origin's name, if that is a fork of the repository

	repo git.Repo
}

// Error is any failure of gh, of the network or of GitHub.
type Error struct{ error }

// Refused reports whether GitHub answered with this status.
func Refused(err error, status int) bool {
	failure, failed := errors.AsType[Error](err)
	return failed && strings.Contains(failure.Error(), fmt.Sprint("HTTP ", status))
}

// Forbidden reports whether the token lacks a permission.
func Forbidden(err error) bool {
	failure, failed := errors.AsType[Error](err)
	return failed && strings.Contains(failure.Error(), "Resource not accessible by")
}

func failure(call []string, err error) error {
	return fault.New("check `gh auth status`", "%w", Error{fmt.Errorf("gh %s: %w", strings.Join(call[:2], " "), err)})
}

// gh runs it, and reads what it prints as JSON unless into is nil.
func (c *Client) gh(ctx context.Context, stdin []byte, into any, args ...string) (string, error) {
	out, err := proc.Cmd{
		Args:    append([]string{"gh"}, args...),
		Dir:     c.repo.Dir,
		Env:     append(proc.ToolEnv(), "GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "NO_COLOR=1", "CLICOLOR_FORCE=0"),
		Stdin:   bytes.NewReader(stdin),
		Timeout: 2 * time.Minute,
	}.Output(ctx)
	if err == nil && into != nil {
		err = json.Unmarshal(out, into)
	}
	if err != nil {
		return "", failure(args, c.repo.Credentials(ctx).HideError(err))
	}
	return string(out), nil
}

func (c *Client) request(ctx context.Context, method, path string, body, into any) (err error) {
	args := []string{"api", path, "--hostname=" + c.Host, "--method=" + method}
	var stdin []byte
	if body != nil {
		args = append(args, "--input=-")
		if stdin, err = disk.JSON(body); err != nil {
			return err
		}
	}
	_, err = c.gh(ctx, stdin, into, args...)
	return err
}

// rest calls an endpoint of the repository. GitHub redirects a write to one that was renamed, and gh cannot send its input twice.
func (c *Client) rest(ctx context.Context, method, path string, body, into any) error {
	err := c.request(ctx, method, "repos/"+c.Name+"/"+path, body, into)
	if !Refused(err, 307) {
		return err
	}
	var renamed struct {
		Name string `json:"full_name"`
	}
	if err := c.request(ctx, "GET", "repos/"+c.Name, nil, &renamed); err != nil {
		return err
	}
	c.Name = renamed.Name
	return c.request(ctx, method, "repos/"+c.Name+"/"+path, body, into)
}

// variables are those of all our GraphQL operations.
type variables struct {
	Owner  string `json:"owner,omitempty"`
	Name   string `json:"name,omitempty"`
	Number int    `json:"number,omitempty"`
	ID     string `json:"id,omitempty"`
	Body   string `json:"body,omitempty"`
}

func (c *Client) graphQL(ctx context.Context, query string, with variables, data any) error {
	request := struct {
		Query     string    `json:"query"`
		Variables variables `json:"variables"`
	}{query, with}
	return c.request(ctx, "POST", "graphql", request, &struct{ Data any }{data})
}

// pages reads a whole list. GitHub gives 30 items unless asked for more, and at most 100.
func (c *Client) pages[T any](ctx context.Context, path string) (all []T, err error) {
	const most = 100
	for page := 1; ; page++ {
		var items []T
		err := c.rest(ctx, "GET", fmt.Sprintf("%sper_page=%d&page=%d", path, most, page), nil, &items)
		all = append(all, items...)
		if err != nil || len(items) < most {
			return all, err
		}
	}
}
