package githubapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"strings"

	"makegood/internal/pick"
)

type endpoint = func(*http.Request, object) (any, error)

// route finds the endpoint for a request and calls it with the request's JSON fields.
func (s *state) route(r *http.Request) (answer any, err error) {
	var fields object
	if err := json.NewDecoder(r.Body).Decode(&fields); err != nil && !errors.Is(err, io.EOF) {
		return nil, refuse(http.StatusBadRequest, "Problems parsing JSON")
	}
	if strings.HasPrefix(r.URL.Path, "/repos/o/old") {
		return nil, refuse(pick.If(r.Method == http.MethodGet, http.StatusMovedPermanently, http.StatusTemporaryRedirect), "Moved Permanently")
	}
	merge := func(p *pull, in object) error { return s.merge(p, in.text("merge_method"), in.text("sha")) }
	mux := http.NewServeMux()
	endpoints := map[string]endpoint{
		"POST /graphql":                                      s.graphQL,
		"GET /repos/o/r/pulls/{number}":                      s.onPull(func(*pull, object) error { return nil }),
		"PATCH /repos/o/r/pulls/{number}":                    s.onPull(s.edit),
		"PUT /repos/o/r/pulls/{number}/merge":                s.onPull(merge),
		"DELETE /repos/{owner}/r/git/refs/heads/{branch...}": s.deleteBranch,
		"GET /repos/o/r/collaborators/{login}/permission":    s.permission,
		"GET /repos/o/r/actions/jobs/{id}/logs":              s.jobLog,
		"GET /repos/{owner}/r":                               describe,
	}
	maps.Copy(endpoints, s.issueEndpoints())
	for pattern, endpoint := range endpoints {
		mux.HandleFunc(pattern, func(_ http.ResponseWriter, r *http.Request) { answer, err = endpoint(r, fields) })
	}
	if _, pattern := mux.Handler(r); pattern == "" {
		return nil, refuse(http.StatusNotFound, "Not Found")
	}
	mux.ServeHTTP(nil, r)
	return answer, err
}

func describe(r *http.Request, _ object) (any, error) {
	return object{"full_name": r.PathValue("owner") + "/r", "fork": r.PathValue("owner") == "me"}, nil
}

func (s *state) onPull(act func(*pull, object) error) func(*http.Request, object) (any, error) {
	return func(r *http.Request, fields object) (any, error) {
		p, err := s.pull(r.PathValue("number"))
		if err != nil {
			return nil, err
		}
		err = act(p, fields)
		return object{
			"number": p.Number, "html_url": p.url(), "title": p.Title, "body": p.Body, "merged": p.State == merged, "draft": p.Draft,
			"state": strings.ToLower(strings.Replace(string(p.State), string(merged), string(closed), 1)),
			"head":  object{"ref": p.Head, "sha": p.Commit}, "base": object{"ref": p.Base},
		}, err
	}
}

func (s *state) deleteBranch(r *http.Request, _ object) (any, error) {
	branch := r.PathValue("branch")
	if s.tip(branch) == "" {
		return nil, refuse(http.StatusUnprocessableEntity, "Reference does not exist")
	}
	_, err := git(s.dir, "update-ref", "-d", "refs/heads/"+branch)
	return object{}, err
}

// accounts is those who are no strangers. An association says little: GitHub hides a private member's, and a member may only read.
var accounts = map[string]struct{ association, permission string }{
	owner:       {"OWNER", "admin"},
	"colleague": {"CONTRIBUTOR", "write"},
	"reader":    {"MEMBER", "read"},
	"robot":     {"COLLABORATOR", "write"},
}

func (s *state) permission(r *http.Request, _ object) (any, error) {
	return object{"permission": cmp.Or(accounts[r.PathValue("login")].permission, "read")}, nil
}
