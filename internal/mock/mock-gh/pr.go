package main

import (
	"fmt"
	"path"
	"strings"
)

type prList struct {
	Head, Base string
	State      string `enum:"open,all" default:"open"`
	Limit      int
	JSON       string `name:"json" required:""`
	Output
}

func (l prList) Run(c client) error {
	with := variables{Head: l.Head, Base: l.Base}
	if l.State == "open" {
		with.States = []string{"OPEN"}
	}
	fields := strings.Replace(l.JSON, "headRepositoryOwner", "headRepositoryOwner{login}", 1)
	query := "query PullRequestList{repository{pullRequests(headRefName:$head,baseRefName:$base,states:$states){nodes{" + fields + "}}}}"
	return l.print(c.query(query, with, ".repository.pullRequests.nodes"))
}

type prView struct {
	Number int    `arg:""`
	JSON   string `name:"json" required:""`
	Output
}

func (v prView) Run(c client) error {
	const check = "__typename,name,status,conclusion,detailsUrl,context,state"
	fields := strings.Replace(v.JSON, "statusCheckRollup",
		"statusCheckRollup:commits{nodes{commit{statusCheckRollup{contexts{nodes{"+check+"}}}}}}", 1)
	return v.print(c.query("query PullRequestByNumber{repository{pullRequest(number:$number){"+fields+"}}}", variables{Number: v.Number},
		".repository.pullRequest|if .statusCheckRollup then .statusCheckRollup|=(.nodes[0].commit.statusCheckRollup.contexts.nodes//[]) end"))
}

type prCreate struct {
	Head, Base, Title string `required:""`
	Body, BodyFile    string `xor:"body" required:""`
	Draft             bool
}

func (p prCreate) Run(c client) (err error) {
	body := []byte(p.Body)
	if p.BodyFile != "" {
		if body, err = read(p.BodyFile); err != nil {
			return err
		}
	}
	input := map[string]string{"headRefName": p.Head, "baseRefName": p.Base, "title": p.Title, "body": string(body)}
	input["draft"] = fmt.Sprint(p.Draft)
	return Output{"."}.print(c.query("mutation PullRequestCreate{createPullRequest(input:$input){pullRequest{url}}}",
		variables{Input: input}, ".createPullRequest.pullRequest.url"))
}

type prMerge struct {
	Pull                  string `arg:""`
	Merge, Squash, Rebase bool   `xor:"method" required:""`
	MatchHeadCommit       string
}

func (m prMerge) Run(c client) error {
	input := map[string]string{"pullRequestId": c.idOf(m.Pull), "mergeMethod": "MERGE", "expectedHeadOid": m.MatchHeadCommit}
	switch {
	case m.Squash:
		input["mergeMethod"] = "SQUASH"
	case m.Rebase:
		input["mergeMethod"] = "REBASE"
	}
	_, err := c.query("mutation PullRequestMerge{mergePullRequest(input:$input){clientMutationId}}", variables{Input: input}, ".")
	return err
}

type prReady struct {
	Pull string `arg:""`
}

func (r prReady) Run(c client) error {
	const ready = "mutation PullRequestReadyForReview{markPullRequestReadyForReview(input:$input){clientMutationId}}"
	_, err := c.query(ready, variables{Input: map[string]string{"pullRequestId": c.idOf(r.Pull)}}, ".")
	return err
}

// idOf takes a pull request by its number, its address or its branch.
func (c client) idOf(named string) string {
	if strings.HasPrefix(named, "https://") || strings.Trim(named, "0123456789") == "" {
		return path.Base(named)
	}
	const query = "query PullRequestForBranch{repository{pullRequests(headRefName:$head){nodes{id}}}}"
	id, _ := c.query(query, variables{Head: named}, ".repository.pullRequests.nodes[0].id") // the next request refuses a bad one
	return fmt.Sprint(id)
}
