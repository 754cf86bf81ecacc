// Package board works tickets on GitHub: it finds those that have work to do, claims them and posts the results.
package board

import (
	"context"
	"errors"
	"slices"

	"makegood/internal/config"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/github"
	"makegood/internal/job"
	"makegood/internal/push"
	"makegood/internal/ticket"
)

// client is one repository's issues and pull requests, under its own names for the labels.
type client struct {
	hub      *github.Client
	repo     git.Repo
	settings *config.Settings
	names    ticket.Names
	pushers  map[string]bool // whether each login that was asked about may push
}

func connect(ctx context.Context, repo git.Repo, settings *config.Settings) (client, error) {
	hub, absent, err := github.Find(ctx, repo)
	if err != nil {
		return client{}, err
	}
	if absent != "" {
		return client{}, fault.Input("install gh and add the remote, or use TASK= or PLAN=", "tickets are GitHub issues, and %s", absent)
	}
	names, err := ticket.ReadNames(settings.LabelNames)
	return client{hub, repo, settings, names, map[string]bool{}}, err
}

var errNoTicket = fault.Input("pipe one in from `tdd-github tickets`", "the job is not a ticket")

// outage is the verdict for a failure of gh or the network: the labels stay, and a later try goes on.
func outage(err error) error {
	return job.Say(job.Paused, "%v", err).Because(job.Transient).Then("check `gh auth status`, or wait; the next tick goes on from here").Err()
}

// orOutage makes an outage of such a failure, and leaves any other error as it is.
func orOutage(err error) error {
	if errors.As(err, &github.Error{}) || errors.As(err, &push.Unreachable{}) {
		return outage(err)
	}
	return err
}

func needsPerson(format string, args ...any) job.Verdict {
	return job.Say(job.Blocked, format, args...).Because(job.NeedsPerson)
}

// item is an issue or a pull request, with those of its labels that are ours.
type item struct {
	github.Item
	labels []ticket.Label
}

func (c client) item(ctx context.Context, number int) (item, error) {
	read, err := c.hub.Item(ctx, number)
	if err == nil {
		err = c.vet(ctx, read)
	}
	return item{read, c.labelsOf(read.Labels.Nodes)}, err
}

func (it item) ours() bool { return !it.Closed && slices.Contains(it.Assignees.Nodes, it.Viewer) }

func (it item) has(label ticket.Label) bool { return slices.Contains(it.labels, label) }

func (c client) labelsOf(labels []github.Label) []ticket.Label {
	var names []string
	for _, label := range labels {
		names = append(names, label.Name)
	}
	return c.names.Read(names)
}

func (c client) addLabel(ctx context.Context, number int, label ticket.Label) error {
	return c.hub.AddLabel(ctx, number, c.names.Of(label))
}

// removeLabels takes off those that the item had, in order.
func (c client) removeLabels(ctx context.Context, it item, labels ...ticket.Label) error {
	for _, label := range labels {
		if !it.has(label) {
			continue
		}
		if err := c.hub.RemoveLabel(ctx, it.Number, c.names.Of(label)); err != nil && !errors.Is(err, github.ErrNotFound) {
			return err
		}
	}
	return nil
}

func without(labels []ticket.Label, unwanted ...ticket.Label) []ticket.Label {
	return slices.DeleteFunc(slices.Clone(labels), func(label ticket.Label) bool { return slices.Contains(unwanted, label) })
}

// comment says something once, however often a phase is tried.
func (c client) comment(ctx context.Context, it item, body string) error {
	if n := len(it.Comments.Nodes); n > 0 && it.Comments.Nodes[n-1].Body == body {
		return nil
	}
	return c.hub.AddComment(ctx, it.Number, body)
}

// CreateLabels makes the labels that the repository lacks, and returns their names.
func CreateLabels(ctx context.Context, repo git.Repo, settings *config.Settings) (created []string, err error) {
	c, err := connect(ctx, repo, settings)
	if err != nil {
		return nil, orOutage(err)
	}
	existing, err := c.hub.Labels(ctx)
	if err != nil {
		return nil, orOutage(err)
	}
	for _, name := range c.names.All(without(ticket.Labels, c.labelsOf(existing)...)) {
		if err := c.hub.CreateLabel(ctx, name, "5b8def", "A state of a makegood ticket"); err != nil {
			return created, orOutage(err)
		}
		created = append(created, name)
	}
	return created, nil
}
