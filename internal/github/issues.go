package github

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"makegood/internal/git"
)

// List is a GraphQL connection.
type List[T any] struct {
	Nodes      []T
	TotalCount int
}

// User is an account.
type User struct{ Login string }

// Author is who wrote a comment. That of a deleted account has no login.
type Author struct {
	Login string
	Kind  string `json:"__typename"`
}

// Label is a label.
type Label struct{ Name string }

// Comment is a comment, a review or a reply in a thread.
type Comment struct {
	ID, Body          string
	Author            Author
	MayPush           bool `json:"-"` // for the caller to find out
	CreatedAt         time.Time
	AuthorAssociation string
	ViewerDidAuthor   bool
	State             string                 // of a review or a reply
	Commit            struct{ Oid git.Hash } // of a review
}

// Pending reports whether it is part of a review that its author, who alone can see it, has not submitted.
func (c Comment) Pending() bool { return c.State == "PENDING" }

// Thread is the talk about one line. An outdated one has only its OriginalLine.
type Thread struct {
	ID, Path           string
	Line, OriginalLine int
	IsResolved         bool
	Comments           List[Comment]
}

// Labelling is the event of a label being added.
type Labelling struct {
	CreatedAt time.Time
	Label     Label
}

// Item is an issue or a pull request, as one request saw it.
type Item struct {
	Viewer           User `json:"-"`
	Number           int
	Title, Body, URL string
	Closed           bool
	Labels           List[Label]
	Assignees        List[User]
	Comments         List[Comment]

	LastEditedAt  time.Time
	Editor        User
	TimelineItems List[Labelling]

	Source
	ViewerDidAuthor          bool
	HeadRefName, BaseRefName string
	HeadRefOid               git.Hash
	Reviews                  List[Comment]
	ReviewThreads            List[Thread]
}

const (
	commentFields = `id author{__typename login} body createdAt authorAssociation viewerDidAuthor`
	itemFields    = `number title body url closed labels(first:100){nodes{name}} assignees(first:20){nodes{login}}
		comments(last:100){totalCount nodes{` + commentFields + `}}`
	itemQuery = `query Ticket($owner:String!,$name:String!,$number:Int!){viewer{login}
		repository(owner:$owner,name:$name){issueOrPullRequest(number:$number){
		... on Issue{` + itemFields + ` lastEditedAt editor{login}
			timelineItems(last:100,itemTypes:[LABELED_EVENT]){nodes{... on LabeledEvent{createdAt label{name}}}}}
		... on PullRequest{` + itemFields + ` viewerDidAuthor headRefName baseRefName headRefOid isCrossRepository headRepositoryOwner{login}
			reviews(last:100){nodes{state commit{oid} ` + commentFields + `}}
			reviewThreads(last:100){nodes{id path line originalLine isResolved comments(first:50){nodes{state ` + commentFields + `}}}}}}}}`
)

// ErrNotFound says that there is no such issue, or that an item has no such label.
var ErrNotFound = errors.New("not found")

// Item reads an issue or a pull request.
func (c *Client) Item(ctx context.Context, number int) (Item, error) {
	var data struct {
		Viewer     User
		Repository struct{ IssueOrPullRequest Item }
	}
	owner, name, _ := strings.Cut(c.Name, "/")
	err := c.graphQL(ctx, itemQuery, variables{Owner: owner, Name: name, Number: number}, &data)
	if err != nil && strings.Contains(err.Error(), "Could not resolve to") {
		err = fmt.Errorf("%w: %w", ErrNotFound, err)
	}
	item := data.Repository.IssueOrPullRequest
	item.Viewer = data.Viewer
	return item, err
}

// Listed is an issue or a pull request, as a list shows it.
type Listed struct {
	Number      int
	Title, Body string
	Labels      []Label
	Pull        *struct{} `json:"pull_request"`
}

// Assigned lists the open issues and pull requests of whoever is logged in, oldest first.
func (c *Client) Assigned(ctx context.Context) ([]Listed, error) {
	var data struct{ Viewer User }
	if err := c.graphQL(ctx, `query Operator{viewer{login}}`, variables{}, &data); err != nil {
		return nil, err
	}
	return c.pages[Listed](ctx, "issues?assignee="+url.QueryEscape(data.Viewer.Login)+"&state=open&direction=asc&")
}

type withBody struct {
	Body string `json:"body"`
}

// SetBody replaces the body of an issue or a pull request.
func (c *Client) SetBody(ctx context.Context, number int, body string) error {
	return c.rest(ctx, "PATCH", fmt.Sprint("issues/", number), withBody{body}, nil)
}

// AddComment comments on one.
func (c *Client) AddComment(ctx context.Context, number int, body string) error {
	return c.rest(ctx, "POST", fmt.Sprintf("issues/%d/comments", number), withBody{body}, nil)
}

// Assign adds assignees to one.
func (c *Client) Assign(ctx context.Context, number int, users []User) error {
	var request struct {
		Logins []string `json:"assignees"`
	}
	for _, user := range users {
		request.Logins = append(request.Logins, user.Login)
	}
	return c.rest(ctx, "POST", fmt.Sprintf("issues/%d/assignees", number), request, nil)
}

// AddLabel labels one.
func (c *Client) AddLabel(ctx context.Context, number int, name string) error {
	request := struct {
		Names []string `json:"labels"`
	}{[]string{name}}
	return c.rest(ctx, "POST", fmt.Sprintf("issues/%d/labels", number), request, nil)
}

// RemoveLabel takes a label off. Of two who do so at once, one gets ErrNotFound.
func (c *Client) RemoveLabel(ctx context.Context, number int, name string) error {
	name = strings.ReplaceAll(url.QueryEscape(name), "+", "%20") // gh would take a ":repo" for a placeholder
	err := c.rest(ctx, "DELETE", fmt.Sprintf("issues/%d/labels/%s", number, name), nil, nil)
	if Refused(err, 404) {
		return ErrNotFound
	}
	return err
}

// Labels lists the repository's labels.
func (c *Client) Labels(ctx context.Context) ([]Label, error) { return c.pages[Label](ctx, "labels?") }

// CreateLabel adds one to them.
func (c *Client) CreateLabel(ctx context.Context, name, color, description string) error {
	request := struct {
		Name        string `json:"name"`
		Color       string `json:"color"`
		Description string `json:"description"`
	}{name, color, description}
	return c.rest(ctx, "POST", "labels", request, nil)
}
