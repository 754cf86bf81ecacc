package githubapi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// graphQL reports errors in the body, with the status 200.
func (s *state) graphQL(_ *http.Request, request object) (any, error) {
	data, err := execute(request.text("query"), asObject(request["variables"]), s.root())
	if err != nil {
		return object{"errors": []object{{"message": err.Error()}}}, nil
	}
	return object{"data": data}, nil
}

// root holds the queries and the mutations.
func (s *state) root() object {
	return object{
		"__type":                          object{"fields": []object{}},
		"viewer":                          object{"login": s.user()},
		"addPullRequestReviewThreadReply": s.onThread("pullRequestReviewThreadId", s.reply),
		"resolveReviewThread":             s.onThread("threadId", func(_ *pull, t *thread, _ object) { t.Resolved = true }),
		"repository": object{
			"id": "R", "name": "r", "owner": object{"login": "o"}, "viewerPermission": "WRITE",
			"defaultBranchRef":   object{"name": "main"},
			"issueOrPullRequest": resolver(s.issueOrPull),
			"pullRequests":       resolver(s.listPulls),
			"pullRequest": resolver(func(args object) (any, error) {
				number, _ := json.Marshal(args["number"])
				p, err := s.pull(string(number))
				if err != nil {
					return nil, err
				}
				return s.node(p), nil
			}),
		},
		"createPullRequest": resolver(func(args object) (any, error) {
			in := args.input()
			wanted := pull{Head: in.text("headRefName"), Base: in.text("baseRefName"), Title: in.text("title"), Body: in.text("body")}
			wanted.Draft = fmt.Sprint(in["draft"]) == "true"
			if fork, branch, forked := strings.Cut(wanted.Head, ":"); forked {
				wanted.Fork, wanted.Head = fork, branch
			}
			p, err := s.create(wanted)
			if err != nil {
				return nil, err
			}
			return object{"pullRequest": s.node(p)}, nil
		}),
		"markPullRequestReadyForReview": resolver(func(args object) (any, error) {
			p, err := s.pull(args.input().text("pullRequestId"))
			if err == nil {
				p.Draft = false
			}
			return object{}, err
		}),
		"mergePullRequest": resolver(func(args object) (any, error) {
			in := args.input()
			p, err := s.pull(in.text("pullRequestId"))
			if err != nil {
				return nil, err
			}
			return object{}, s.merge(p, in.text("mergeMethod"), in.text("expectedHeadOid"))
		}),
	}
}

func (s *state) listPulls(args object) (any, error) {
	states, _ := args["states"].([]any)
	fits := func(key, value string) bool { return args.text(key) == "" || args.text(key) == value }
	var nodes []object
	for _, p := range slices.Backward(s.Pulls) {
		if fits("headRefName", p.Head) && fits("baseRefName", p.Base) && (states == nil || slices.Contains(states, any(string(p.State)))) {
			nodes = append(nodes, s.node(p))
		}
	}
	return connection(nodes), nil
}

func (s *state) node(p *pull) object {
	rollup := resolver(func(object) (any, error) { return s.rollup(p.Commit) })
	return object{
		"__typename": "PullRequest", "id": p.id(), "number": p.Number, "url": p.url(), "state": p.State, "title": p.Title, "body": p.Body,
		"headRefName": p.Head, "baseRefName": p.Base, "headRefOid": p.Commit, "isDraft": p.Draft, "viewerDidAuthor": p.Author == s.user(),
		"isCrossRepository": p.Fork != "", "headRepositoryOwner": object{"login": cmp.Or(p.Fork, "o")}, "mergeStateStatus": "CLEAN",
		"commits": connection([]object{{"commit": object{"oid": p.Commit, "statusCheckRollup": rollup}}}),
	}
}
