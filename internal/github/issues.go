package github

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"makegood/internal/config"
	"makegood/internal/disk"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/ticket"
)

// desk is one repository's issues and pull requests, under its own names for the labels.
type desk struct {
	forge
	repo     git.Repo
	settings *config.Settings
	names    ticket.Names
}

func openDesk(ctx context.Context, repo git.Repo, settings *config.Settings) (d desk, err error) {
	f, absent, err := findForge(ctx, repo)
	if err != nil {
		return d, err
	}
	if absent != "" {
		return d, fault.Input("install gh and add the remote, or use TASK= or PLAN=", "tickets are GitHub issues, and %s", absent)
	}
	names, err := ticket.ReadNames(settings.LabelNames)
	return desk{f, repo, settings, names}, err
}

var errNoTicket = fault.Input("pipe one in from `tdd-github tickets`", "the job is not a ticket")

func deskOf(ctx context.Context, j *job.Job, settings *config.Settings) (desk, error) {
	if j.Ticket == nil {
		return desk{}, errNoTicket
	}
	return openDesk(ctx, j.Repo, settings)
}

// outage is the verdict for any failure of gh or the network: the labels stay, and a later try goes on.
func outage(err error) error {
	return job.Say(job.Paused, "%v", err).Because(job.Transient).Then("check `gh auth status`, or wait; the next tick goes on from here").Err()
}

func refused(err error, status int) bool {
	return err != nil && strings.Contains(err.Error(), fmt.Sprint("HTTP ", status))
}

type fields map[string]any

func (d desk) api(ctx context.Context, method, path string, request fields, into any) error {
	args := []string{"api", path, "--hostname=" + d.host, "--method=" + method}
	body, err := disk.JSON(request)
	if request != nil {
		args = append(args, "--input=-")
	}
	if err == nil {
		body, err = d.gh(ctx, body, args...)
	}
	if err == nil && into != nil {
		err = json.Unmarshal(body, into)
	}
	if err != nil {
		return outage(err)
	}
	return nil
}

func (d desk) path(format string, args ...any) string {
	return "repos/" + d.name + "/" + fmt.Sprintf(format, args...)
}

func (d desk) graphQL(ctx context.Context, query string, variables fields, data any) error {
	return d.api(ctx, "POST", "graphql", fields{"query": query, "variables": variables}, &struct{ Data any }{data})
}

// pages reads a whole list. GitHub gives 30 items unless asked for more, and at most 100.
func pages[T any](ctx context.Context, d desk, path string) (all []T, err error) {
	const most = 100
	for page := 1; len(all) == (page-1)*most && err == nil; page++ {
		var items []T
		err = d.api(ctx, "GET", fmt.Sprintf("%sper_page=%d&page=%d", path, most, page), nil, &items)
		all = append(all, items...)
	}
	return all, err
}

type (
	nodes[T any] struct{ Nodes []T }
	named        struct{ Name string }
	user         struct{ Login string }
)

func (d desk) labelsOf(labels []named) []ticket.Label {
	var names []string
	for _, label := range labels {
		names = append(names, label.Name)
	}
	return d.names.Read(names)
}

type comment struct {
	Body              string
	CreatedAt         time.Time
	AuthorAssociation string
	ViewerDidAuthor   bool
}

// Anybody can comment in a public repository. Only these are listened to.
func (c comment) trusted() bool {
	return c.ViewerDidAuthor || slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR"}, c.AuthorAssociation)
}

type thread struct {
	ID, Path   string
	Line       int
	IsResolved bool
	Comments   nodes[comment]
}

// item is an issue or a pull request, as one request saw it.
type item struct {
	Number           int
	Title, Body, URL string
	Closed           bool
	Labels           nodes[named]
	Assignees        nodes[user]
	Comments         nodes[comment]

	LastEditedAt  time.Time
	Editor        user
	TimelineItems nodes[struct {
		CreatedAt time.Time
		Label     named
	}]

	HeadRefName, BaseRefName string
	HeadRefOid               git.Hash
	IsCrossRepository        bool
	Reviews                  nodes[comment]
	ReviewThreads            nodes[thread]

	operator string
	labels   []ticket.Label
}

const (
	said      = `{nodes{body createdAt authorAssociation viewerDidAuthor}}`
	common    = `number title body url closed labels(first:100){nodes{name}} assignees(first:20){nodes{login}} comments(last:100)` + said
	itemQuery = `query Ticket($owner:String!,$name:String!,$number:Int!){viewer{login} repository(owner:$owner,name:$name){issueOrPullRequest(number:$number){` +
		`... on Issue{` + common + ` lastEditedAt editor{login} timelineItems(last:100,itemTypes:[LABELED_EVENT]){nodes{... on LabeledEvent{createdAt label{name}}}}}` +
		`... on PullRequest{` + common + ` headRefName baseRefName headRefOid isCrossRepository reviews(last:100)` + said +
		` reviewThreads(last:100){nodes{id path line isResolved comments(first:50)` + said + `}}}}}}`
)

func (d desk) item(ctx context.Context, number int) (*item, error) {
	var data struct {
		Viewer     user
		Repository struct{ IssueOrPullRequest item }
	}
	owner, name, _ := strings.Cut(d.name, "/")
	err := d.graphQL(ctx, itemQuery, fields{"owner": owner, "name": name, "number": number}, &data)
	it := &data.Repository.IssueOrPullRequest
	it.operator, it.labels = data.Viewer.Login, d.labelsOf(it.Labels.Nodes)
	return it, err
}

func (it *item) ours() bool {
	return !it.Closed && slices.Contains(it.Assignees.Nodes, user{it.operator})
}

func (d desk) addLabel(ctx context.Context, number int, label ticket.Label) error {
	return d.api(ctx, "POST", d.path("issues/%d/labels", number), fields{"labels": []string{d.names.Of(label)}}, nil)
}

var errLabelGone = errors.New("the label is gone")

// Of two who remove a label at once, GitHub lets one succeed.
func (d desk) removeLabel(ctx context.Context, number int, label ticket.Label) error {
	name := strings.ReplaceAll(url.QueryEscape(d.names.Of(label)), "+", "%20") // gh would take a ":repo" for a placeholder
	err := d.api(ctx, "DELETE", d.path("issues/%d/labels/%s", number, name), nil, nil)
	if refused(err, 404) {
		return errLabelGone
	}
	return err
}

// removeLabels takes off those that the item had, in order.
func (d desk) removeLabels(ctx context.Context, it *item, labels ...ticket.Label) error {
	for _, label := range labels {
		if !slices.Contains(it.labels, label) {
			continue
		}
		if err := d.removeLabel(ctx, it.Number, label); err != nil && !errors.Is(err, errLabelGone) {
			return err
		}
	}
	return nil
}

func without(labels []ticket.Label, unwanted ...ticket.Label) []ticket.Label {
	return slices.DeleteFunc(slices.Clone(labels), func(label ticket.Label) bool { return slices.Contains(unwanted, label) })
}

// comment says something once, however often a phase is tried.
func (d desk) comment(ctx context.Context, it *item, body string) error {
	if n := len(it.Comments.Nodes); n > 0 && it.Comments.Nodes[n-1].Body == body {
		return nil
	}
	return d.api(ctx, "POST", d.path("issues/%d/comments", it.Number), fields{"body": body}, nil)
}

// CreateLabels makes the labels that the repository lacks, and returns their names.
func CreateLabels(ctx context.Context, repo git.Repo, settings *config.Settings) (created []string, err error) {
	d, err := openDesk(ctx, repo, settings)
	if err != nil {
		return nil, err
	}
	existing, err := pages[named](ctx, d, d.path("labels?"))
	for _, name := range d.names.All(without(ticket.Labels, d.labelsOf(existing)...)) {
		if err == nil {
			err = d.api(ctx, "POST", d.path("labels"), fields{"name": name, "color": "5b8def", "description": "A state of a makegood ticket"}, nil)
		}
		if err == nil {
			created = append(created, name)
		}
	}
	return created, err
}
