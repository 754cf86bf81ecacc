package githubapi

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"makegood/internal/pick"
)

const owner = "dev"

// Talk is what issues and pull requests have in common.
type Talk struct {
	Labels, Assignees []string
	Comments          []remark
	Labelled          []remark // each time a label was added, with its name as the body
	Edited            remark
}

// remark is something that somebody did, and when.
type remark struct {
	Author, At, Body string
	Commit, State    string // of a review
	Pending          bool   // only its author sees it
}

type issue struct {
	Number      int
	Title, Body string
	Closed      bool
	Talk
}

// entry is an issue or a pull request, as the endpoints for issues see both.
type entry struct {
	*Talk
	number      int
	title, body *string
	closed      bool
	pull        *pull
}

func (s *state) entries() (all []entry) {
	for _, i := range s.Issues {
		all = append(all, entry{&i.Talk, i.Number, &i.Title, &i.Body, i.Closed, nil})
	}
	for _, p := range s.Pulls {
		all = append(all, entry{&p.Talk, p.Number, &p.Title, &p.Body, p.State != open, p})
	}
	slices.SortFunc(all, func(a, b entry) int { return a.number - b.number })
	return all
}

func (s *state) entry(number string) (entry, error) {
	for _, e := range s.entries() {
		if strconv.Itoa(e.number) == number {
			return e, nil
		}
	}
	return entry{}, refuse(http.StatusNotFound, "Could not resolve to an issue or pull request with the number of %s.", number)
}

func (s *state) user() string {
	name, _ := os.ReadFile(s.path("github-user")) // usually there is none
	return cmp.Or(strings.TrimSpace(string(name)), owner)
}

// say stamps a request's body with its author and the time, which is a second later for each.
func (s *state) say(fields object) remark {
	s.Clock++
	return remark{Author: s.user(), At: time.Unix(int64(s.Clock), 0).UTC().Format(time.RFC3339), Body: fields.text("body")}
}

func (o object) list(key string) (words []string) {
	items, _ := o[key].([]any)
	for _, item := range items {
		words = append(words, fmt.Sprint(item))
	}
	return words
}

func each(key string, values []string) []object {
	objects := []object{}
	for _, value := range values {
		objects = append(objects, object{key: value})
	}
	return objects
}

func (s *state) issueEndpoints() map[string]endpoint {
	on := func(act func(entry, *http.Request, object) error) endpoint {
		return func(r *http.Request, fields object) (any, error) {
			e, err := s.entry(r.PathValue("number"))
			if err != nil {
				return nil, err
			}
			err = act(e, r, fields)
			return e.rest(), err
		}
	}
	return map[string]endpoint{
		"GET /repos/o/r/labels": s.listLabels,
		"POST /repos/o/r/labels": func(_ *http.Request, in object) (any, error) {
			if slices.Contains(s.Labels, in.text("name")) {
				return nil, refuse(http.StatusUnprocessableEntity, "Validation Failed")
			}
			s.Labels = append(s.Labels, in.text("name"))
			return in, nil
		},
		"GET /repos/o/r/issues":                           s.listIssues,
		"POST /repos/o/r/issues":                          s.createIssue,
		"GET /repos/o/r/issues/{number}":                  on(func(entry, *http.Request, object) error { return nil }),
		"PATCH /repos/o/r/issues/{number}":                on(s.editEntry),
		"POST /repos/o/r/issues/{number}/labels":          on(s.label),
		"DELETE /repos/o/r/issues/{number}/labels/{name}": on(unlabel),
		"POST /repos/o/r/issues/{number}/assignees": on(func(e entry, _ *http.Request, in object) error {
			e.Assignees = slices.Compact(slices.Sorted(slices.Values(append(e.Assignees, in.list("assignees")...))))
			return nil
		}),
		"POST /repos/o/r/issues/{number}/comments": on(func(e entry, _ *http.Request, in object) error {
			e.Comments = append(e.Comments, s.say(in))
			return nil
		}),
		"POST /repos/o/r/pulls/{number}/reviews":             s.onPull(s.review),
		"POST /repos/o/r/pulls/{number}/reviews/{id}/events": s.onPull(submitPending),
	}
}

func (e entry) rest() object {
	fields := object{
		"number": e.number, "title": *e.title, "body": *e.body,
		"labels": each("name", e.Labels), "assignees": each("login", e.Assignees),
	}
	if e.pull != nil {
		fields["pull_request"] = object{"html_url": e.pull.url()}
	}
	return fields
}

// page gives 30 items unless asked for more, and at most 100.
func page(r *http.Request, all []object) []object {
	size, _ := strconv.Atoi(r.URL.Query().Get("per_page"))
	number, _ := strconv.Atoi(r.URL.Query().Get("page"))
	size = min(cmp.Or(size, 30), 100)
	start := min(max(number-1, 0)*size, len(all))
	return all[start:min(start+size, len(all))]
}

func (s *state) listLabels(r *http.Request, _ object) (any, error) {
	return page(r, each("name", s.Labels)), nil
}

func (s *state) listIssues(r *http.Request, _ object) (any, error) {
	found, assignee := []object{}, r.URL.Query().Get("assignee")
	for _, e := range s.entries() {
		if !e.closed && (assignee == "" || slices.Contains(e.Assignees, assignee)) {
			found = append(found, e.rest())
		}
	}
	return page(r, found), nil
}

func (s *state) createIssue(r *http.Request, in object) (any, error) {
	created := &issue{Number: len(s.Pulls) + len(s.Issues) + 1, Title: in.text("title"), Body: in.text("body")}
	created.Assignees = in.list("assignees")
	s.Issues = append(s.Issues, created)
	return object{"number": created.Number}, s.label(entry{Talk: &created.Talk}, r, in)
}

func (s *state) editEntry(e entry, _ *http.Request, in object) error {
	if in["body"] != nil {
		*e.body, e.Edited = in.text("body"), s.say(nil)
	}
	if in["assignees"] != nil {
		e.Assignees = in.list("assignees")
	}
	return nil
}

func (s *state) label(e entry, _ *http.Request, in object) error {
	for _, name := range in.list("labels") {
		if !slices.Contains(e.Labels, name) {
			e.Labels, e.Labelled = append(e.Labels, name), append(e.Labelled, s.say(object{"body": name}))
		}
	}
	return nil
}

func unlabel(e entry, r *http.Request, _ object) error {
	at := slices.Index(e.Labels, r.PathValue("name"))
	if at < 0 {
		return refuse(http.StatusNotFound, "Label does not exist")
	}
	e.Labels = slices.Delete(e.Labels, at, at+1)
	return nil
}

func (s *state) remarks(all []remark) object {
	var nodes []object
	for _, r := range all {
		if r.Pending && r.Author != s.user() {
			continue
		}
		nodes = append(nodes, object{
			"state": pick.If(r.Pending, "PENDING", cmp.Or(r.State, "COMMENTED")), "commit": object{"oid": r.Commit},
			"__typename": "LabeledEvent", "label": object{"name": r.Body}, "body": r.Body, "createdAt": r.At,
			"viewerDidAuthor": r.Author == s.user(), "authorAssociation": cmp.Or(accounts[r.Author].association, "NONE"),
			"id": "C" + r.At, "author": object{"login": r.Author, "__typename": pick.If(r.Author == "robot", "Bot", "User")},
		})
	}
	return connection(nodes)
}

func (s *state) issueOrPull(args object) (any, error) {
	e, err := s.entry(fmt.Sprint(args["number"]))
	if err != nil {
		return nil, err
	}
	node := object{
		"__typename": "Issue", "number": e.number, "title": *e.title, "body": *e.body, "closed": e.closed,
		"url":    fmt.Sprint("https://github.com/o/r/issues/", e.number),
		"labels": connection(each("name", e.Labels)), "assignees": connection(each("login", e.Assignees)),
		"comments": s.remarks(e.Comments), "timelineItems": s.remarks(e.Labelled),
	}
	if e.Edited.At != "" {
		node["lastEditedAt"], node["editor"] = e.Edited.At, object{"login": e.Edited.Author}
	}
	if e.pull != nil {
		maps.Copy(node, s.node(e.pull))
		node["reviews"], node["reviewThreads"] = s.remarks(e.pull.Reviews), s.threads(e.pull)
	}
	return node, nil
}
