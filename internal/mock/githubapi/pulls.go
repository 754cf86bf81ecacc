package githubapi

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"unicode/utf8"
)

type pullState string

const (
	open   pullState = "OPEN"
	closed pullState = "CLOSED"
	merged pullState = "MERGED"
)

type pull struct {
	Number                  int
	State                   pullState
	Head, Base, Title, Body string
	Commit                  string // the head's, when it was last open
	Fork                    string // the owner of the head, if that is another
	Author                  string
	Draft                   bool
	Talk
	Reviews []remark
	Threads []*thread
}

func (p *pull) id() string  { return strconv.Itoa(p.Number) }
func (p *pull) url() string { return "https://github.com/o/r/pull/" + p.id() }

func (s *state) pull(id string) (*pull, error) {
	for _, p := range s.Pulls {
		if p.id() == id {
			return p, nil
		}
	}
	return nil, refuse(http.StatusNotFound, "Could not resolve to a PullRequest with the number of %s.", id)
}

// notice catches up with pushes. Losing either branch closes a pull request.
func (s *state) notice() {
	tips := s.tips()
	for _, p := range s.Pulls {
		if p.State != open {
			continue
		}
		if head := tips[p.Head]; head == "" || tips[p.Base] == "" {
			p.State = closed
		} else {
			p.Commit = head
		}
	}
}

func (s *state) create(p pull) (*pull, error) {
	p.Number = len(s.Pulls) + len(s.Issues) + 1
	p.Author = s.user()
	p.State, p.Commit = open, s.tip(p.Head)
	if err := s.validate(p); err != nil {
		return nil, err
	}
	s.Pulls = append(s.Pulls, &p)
	return &p, nil
}

func (s *state) edit(p *pull, fields object) error {
	if p.State != open && fields["base"] != nil {
		return refuse(http.StatusUnprocessableEntity, "Cannot change the base branch of a closed pull request.")
	}
	edited := *p
	edited.Base = cmp.Or(fields.text("base"), p.Base)
	edited.Title = cmp.Or(fields.text("title"), p.Title)
	edited.Body = cmp.Or(fields.text("body"), p.Body)
	if wanted, given := map[string]pullState{"open": open, "closed": closed}[fields.text("state")]; given && p.State != merged {
		edited.State = wanted
	}
	if err := s.validate(edited); err != nil && edited.State == open {
		return err
	}
	*p = edited
	return nil
}

// validate allows a second pull request from one branch if its base differs, as GitHub does.
func (s *state) validate(p pull) error {
	problem := ""
	switch ahead, err := git(s.dir, "rev-list", "refs/heads/"+p.Base+"..refs/heads/"+p.Head, "--"); {
	case err != nil:
		problem = "Head ref and base ref must be branches"
	case ahead == "":
		problem = fmt.Sprintf("No commits between %s and %s", p.Base, p.Head)
	case utf8.RuneCountInString(p.Body) > 65536:
		problem = "Body is too long (maximum is 65536 characters)"
	}
	for _, other := range s.Pulls {
		if other.Number != p.Number && other.State == open && other.Head == p.Head && other.Base == p.Base {
			problem = "A pull request already exists for o:" + p.Head
		}
	}
	if problem == "" {
		return nil
	}
	return refuse(http.StatusUnprocessableEntity, "%s", problem)
}
