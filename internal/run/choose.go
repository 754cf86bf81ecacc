package run

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"makegood/internal/cli"
	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/record"
	"makegood/internal/text"
)

// Opening is how a call of `make implement` begins. Each is a command of run-state.
type Opening string

// The openings.
const (
	Afresh     Opening = "start"
	Resuming   Opening = "resume"
	Recovering Opening = "recover"
)

// Choose decides for a user who gave no instruction. If the last run could go on, one at a terminal is asked, and any other refused.
func Choose(ctx context.Context, repo git.Repo, terminal io.ReadWriter) (Opening, error) {
	r, err := record.Latest(repo)
	if errors.Is(err, record.ErrNoRun) {
		return Afresh, nil
	}
	if err != nil {
		return "", err
	}
	offers, err := Offers(r, true) // the caller holds the lock, so that run is dead
	if err != nil || len(offers) == 0 {
		return Afresh, err
	}
	situation := fmt.Sprintf("the run %s is unfinished:", r.Name())
	for _, offer := range offers {
		situation += "\n  " + offer.String()
	}
	if terminal == nil {
		return "", fault.Input(choices(r, offers), "%s", situation)
	}
	fmt.Fprintln(terminal, situation)
	return choose(ctx, menu(offers), terminal)
}

type option struct {
	opening Opening
	label   string
}

func menu(offers []Offer) (options []option) {
	if at := slices.IndexFunc(offers, func(o Offer) bool { return o.Way != record.RecoverOnly }); at >= 0 {
		label := fmt.Sprintf("Resume %s from %s", offers[at].Slug, offers[at].gate())
		if first := record.PolicyOf(offers[at].Cause).First; first != "" {
			label += " (first: " + first + ")"
		}
		options = append(options, option{Resuming, label})
	}
	if at := slices.IndexFunc(offers, func(o Offer) bool { return o.Way == record.RecoverOnly }); at >= 0 {
		label := "Recover " + offers[at].Slug + " (assumes that the halt was an artifact: new budget, and the gates look again)"
		options = append(options, option{Recovering, label})
	}
	return append(options, option{Afresh, "Start fresh (keeps that run's logs and branches)"}, option{"", "Cancel"})
}

func choose(ctx context.Context, options []option, terminal io.ReadWriter) (Opening, error) {
	for i, o := range options {
		fmt.Fprintf(terminal, "%d) %s\n", i+1, o.label)
	}
	for {
		answer := strings.ToLower(cli.Ask(ctx, terminal, fmt.Sprintf("Choose 1-%d: ", len(options))))
		for i, o := range options {
			word, _, _ := strings.Cut(strings.ToLower(o.label), " ")
			chosen := answer == fmt.Sprint(i+1) || answer == word
			if answer == "" || chosen && o.opening == "" {
				return "", fault.New("run it again when you have decided", "cancelled; nothing was changed")
			}
			if chosen {
				return o.opening, nil
			}
		}
	}
}

// ToResume opens the run to go on with, unless the user has named something else to build.
func ToResume(repo git.Repo, asked string) (*record.Run, error) {
	if err := record.Gather(repo); err != nil {
		return nil, err
	}
	r, err := record.Latest(repo)
	if errors.Is(err, record.ErrNoRun) {
		return nil, fault.Input(fault.Next(err), "nothing to resume: %w", err)
	}
	if err != nil {
		return nil, err
	}
	return r, checkAbout(r, asked)
}

func checkAbout(r *record.Run, asked string) error {
	if asked == "" {
		return nil
	}
	jobs, err := r.Jobs()
	path := r.Repo.Relative(asked)
	isAbout := func(j *job.Job) bool {
		attached := slices.ContainsFunc(j.Context, func(a job.Attachment) bool { return a.Path == path })
		ticket := j.InLabels && slices.Contains([]string{j.Path, fmt.Sprint("#", j.Ticket.Number)}, "#"+strings.TrimPrefix(asked, "#"))
		return attached || ticket || j.Text == asked || doc.Covers(path, j.Path)
	}
	if err != nil || slices.ContainsFunc(jobs, isAbout) {
		return err
	}
	return fault.Input("name nothing to go on with that run, or use FRESH=1 to build this",
		"the last run is about %s, not %s", text.List(r.Slugs), text.Line(asked, 80))
}
