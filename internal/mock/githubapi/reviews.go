package githubapi

import (
	"fmt"
	"net/http"
	"strings"
)

type thread struct {
	ID, Path string
	Line     int
	Resolved bool
	Comments []remark
}

// review refuses the whole of it if one comment is not on a line that the pull request shows.
func (s *state) review(p *pull, in object) error {
	if in.text("event") != "COMMENT" && s.user() == owner {
		return refuse(http.StatusUnprocessableEntity, "Can not approve or request changes on your own pull request")
	}
	threads := p.Threads
	comments, _ := in["comments"].([]any)
	for _, comment := range comments {
		fields, _ := comment.(map[string]any)
		line, _ := fields["line"].(float64)
		t := &thread{fmt.Sprintf("T%d-%d", p.Number, len(threads)), object(fields).text("path"), int(line), false, []remark{s.say(fields)}}
		if !s.shows(p, t) {
			return refuse(http.StatusUnprocessableEntity, "Line could not be resolved")
		}
		threads = append(threads, t)
	}
	p.Threads, p.Reviews = threads, append(p.Reviews, s.say(in))
	return nil
}

func (s *state) shows(p *pull, t *thread) bool {
	patch, _ := git(s.dir, "diff", "refs/heads/"+p.Base+"..."+p.Commit, "--", t.Path) // a bad path shows nothing
	for line := range strings.Lines(patch) {
		if _, added, isHunk := strings.Cut(line, " +"); isHunk && strings.HasPrefix(line, "@@") {
			start, length := 0, 1
			if _, _ = fmt.Sscanf(added, "%d,%d", &start, &length); t.Line >= start && t.Line < start+length {
				return true
			}
		}
	}
	return false
}

func (s *state) threads(p *pull) object {
	var nodes []object
	for _, t := range p.Threads {
		nodes = append(nodes, object{"id": t.ID, "path": t.Path, "line": t.Line, "isResolved": t.Resolved, "comments": s.remarks(t.Comments)})
	}
	return connection(nodes)
}

func (s *state) onThread(key string, act func(*thread, object)) resolver {
	return func(args object) (any, error) {
		in := args.input()
		for _, p := range s.Pulls {
			for _, t := range p.Threads {
				if t.ID == in.text(key) {
					act(t, in)
					return object{}, nil
				}
			}
		}
		return nil, refuse(http.StatusNotFound, "Could not resolve to a node with the global id of %q.", in.text(key))
	}
}
