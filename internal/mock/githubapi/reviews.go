package githubapi

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

type thread struct {
	ID, Path string
	Line     int
	Commit   string
	Resolved bool
	Comments []remark
}

func (s *state) hasPending(p *pull) bool {
	return slices.ContainsFunc(p.Reviews, func(r remark) bool { return r.Pending && r.Author == s.user() })
}

// review refuses the whole of it if one comment is not on a line that the pull request shows. One with no event is pending.
func (s *state) review(p *pull, in object) error {
	pending := in.text("event") == ""
	if s.hasPending(p) {
		return refuse(http.StatusUnprocessableEntity, "User can only have one pending review per pull request")
	}
	if !pending && in.text("event") != "COMMENT" && s.user() == owner {
		return refuse(http.StatusUnprocessableEntity, "Can not approve or request changes on your own pull request")
	}
	threads, commit := p.Threads, cmp.Or(in.text("commit_id"), p.Commit)
	comments, _ := in["comments"].([]any)
	for _, comment := range comments {
		fields := asObject(comment)
		line, _ := fields["line"].(float64)
		t := &thread{ID: fmt.Sprintf("T%d-%d", p.Number, len(threads)), Path: fields.text("path"), Line: int(line), Commit: commit}
		t.Comments = []remark{s.say(fields)}
		t.Comments[0].Pending = pending
		if !s.shows(p, t) {
			return refuse(http.StatusUnprocessableEntity, "Line could not be resolved")
		}
		threads = append(threads, t)
	}
	review := s.say(in)
	review.Commit, review.Pending = commit, pending
	review.State = map[string]string{"APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED"}[in.text("event")]
	p.Threads, p.Reviews = threads, append(p.Reviews, review)
	return nil
}

func submitPending(p *pull, _ object) error {
	for i := range p.Reviews {
		p.Reviews[i].Pending = false
	}
	for _, t := range p.Threads {
		for i := range t.Comments {
			t.Comments[i].Pending = false
		}
	}
	return nil
}

// reply goes into its author's pending review, if there is one.
func (s *state) reply(p *pull, t *thread, in object) {
	reply := s.say(in)
	reply.Pending = s.hasPending(p)
	t.Comments = append(t.Comments, reply)
}

func (s *state) shows(p *pull, t *thread) bool {
	patch, _ := git(s.dir, "diff", "refs/heads/"+p.Base+"..."+p.Commit, "--", t.Path) // a bad path shows nothing
	for line := range strings.Lines(patch) {
		if _, added, isHunk := strings.Cut(line, " +"); isHunk && strings.HasPrefix(line, "@@") {
			start, length := 0, 1
			_, _ = fmt.Sscanf(added, "%d,%d", &start, &length) // a length of one is left out
			if t.Line >= start && t.Line < start+length {
				return true
			}
		}
	}
	return false
}

// outdated reports whether the thread's line has changed since it was written.
func (s *state) outdated(p *pull, t *thread) bool {
	if t.Commit == p.Commit {
		return false
	}
	lineAt := func(commit string) string {
		content, _ := git(s.dir, "show", commit+":"+t.Path) // a file that is gone has no lines
		lines := strings.Split(content, "\n")
		return lines[min(t.Line, len(lines))-1]
	}
	return lineAt(t.Commit) != lineAt(p.Commit)
}

func (s *state) threads(p *pull) object {
	var nodes []object
	for _, t := range p.Threads {
		node := object{"id": t.ID, "path": t.Path, "originalLine": t.Line, "isResolved": t.Resolved, "comments": s.remarks(t.Comments)}
		if !s.outdated(p, t) {
			node["line"] = t.Line
		}
		nodes = append(nodes, node)
	}
	return connection(nodes)
}

func (s *state) onThread(key string, act func(*pull, *thread, object)) resolver {
	return func(args object) (any, error) {
		in := args.input()
		for _, p := range s.Pulls {
			for _, t := range p.Threads {
				if t.ID == in.text(key) {
					act(p, t, in)
					return object{}, nil
				}
			}
		}
		return nil, refuse(http.StatusNotFound, "Could not resolve to a node with the global id of %q.", in.text(key))
	}
}
