package main

import "strings"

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
	fields := strings.Replace(v.JSON, "statusCheckRollup",
		"statusCheckRollup:commits{nodes{commit{statusCheckRollup{contexts{nodes{__typename,name,status,conclusion,context,state}}}}}}", 1)
	return v.print(c.query("query PullRequestByNumber{repository{pullRequest(number:$number){"+fields+"}}}", variables{Number: v.Number},
		".repository.pullRequest|if .statusCheckRollup then .statusCheckRollup|=(.nodes[0].commit.statusCheckRollup.contexts.nodes//[]) end"))
}

type prCreate struct {
	Head, Base, Title string `required:""`
	Body, BodyFile    string `xor:"body" required:""`
}

func (p prCreate) Run(c client) (err error) {
	body := []byte(p.Body)
	if p.BodyFile != "" {
		if body, err = read(p.BodyFile); err != nil {
			return err
		}
	}
	input := map[string]string{"headRefName": p.Head, "baseRefName": p.Base, "title": p.Title, "body": string(body)}
	return Output{"."}.print(c.query("mutation PullRequestCreate{createPullRequest(input:$input){pullRequest{url}}}",
		variables{Input: input}, ".createPullRequest.pullRequest.url"))
}

type prMerge struct {
	Number                string `arg:""`
	Merge, Squash, Rebase bool   `xor:"method" required:""`
	MatchHeadCommit       string
}

func (m prMerge) Run(c client) error {
	input := map[string]string{"pullRequestId": m.Number, "mergeMethod": "MERGE", "expectedHeadOid": m.MatchHeadCommit}
	switch {
	case m.Squash:
		input["mergeMethod"] = "SQUASH"
	case m.Rebase:
		input["mergeMethod"] = "REBASE"
	}
	_, err := c.query("mutation PullRequestMerge{mergePullRequest(input:$input){clientMutationId}}", variables{Input: input}, ".")
	return err
}
