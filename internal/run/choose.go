package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"makegood/internal/cli"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/guard"
	"makegood/internal/pick"
	"makegood/internal/record"
)

// Opening is how a call of `make implement` begins. Each is a command of run-state.
type Opening string

// The openings.
const (
	Afresh     Opening = "start"
	Resuming   Opening = "resume"
	Recovering Opening = "recover"
)

// Request is what the user said about earlier runs.
type Request struct {
	Resume    bool    `xor:"resume" env:"MAKEGOOD_RESUME" help:"The user asked to resume."`
	Recover   bool    `xor:"recover" env:"MAKEGOOD_RECOVER" help:"The user asked to recover."`
	Fresh     bool    `xor:"resume,recover,answer,run" env:"MAKEGOOD_FRESH" help:"The user asked for a new run."`
	Answer    string  `xor:"answer" env:"MAKEGOOD_ANSWER" help:"The user answered a question, which resumes."`
	Name      string  `xor:"run" name:"run" env:"MAKEGOOD_RUN" help:"The user named a run, which resumes."`
	Asked     string  `env:"MAKEGOOD_ABOUT" help:"The work that they named (default: every design document)."`
	Otherwise Opening `env:"MAKEGOOD_OPENING" help:"What to print without any of those, in place of asking."`
}

// Choose returns the command of run-state that begins the run. Only an unfinished run
// of the same work stands in the way: a user at a terminal is asked about it, and any other refused.
func Choose(ctx context.Context, repo git.Repo, request Request, terminal io.ReadWriter) (string, error) {
	if err := tidy(ctx, repo); err != nil {
		return "", err
	}
	switch {
	case request.Recover:
		return string(Recovering), nil
	case request.Resume || request.Answer != "":
		return string(Resuming), nil
	case request.Name != "":
		return string(cmp.Or(request.Otherwise, Resuming)), nil
	case request.Otherwise == Afresh: // finding tickets may post for them, so a second tick is turned away before that
		return string(Afresh), checkFree(&record.Run{Repo: repo, InLabels: true})
	case request.Otherwise != "":
		return string(request.Otherwise), nil
	}
	inTheWay := slices.DeleteFunc(stopped(repo), func(r *record.Run) bool {
		return pick.If(request.Asked == "", !r.InGit, !isAbout(repo, r, request.Asked))
	})
	if !request.Fresh {
		if _, err := record.Latest(repo); err != nil && !errors.Is(err, record.ErrNoRun) { // it may hold work that is paid for
			return "", err
		}
		for _, r := range inTheWay {
			if opening, err := offer(ctx, r, terminal); err != nil || opening != Afresh {
				return fmt.Sprint(opening, " --run=", r.Name()), err
			}
		}
	}
	return string(Afresh), setAside(inTheWay)
}

// tidy leaves every run either going, or with no process left.
func tidy(ctx context.Context, repo git.Repo) (err error) {
	if len(record.All(repo)) > 0 {
		err = record.Gather(repo)
	}
	for _, dir := range record.All(repo) {
		err = cmp.Or(err, guard.SweepUp(ctx, dir))
	}
	return err
}

func offer(ctx context.Context, r *record.Run, terminal io.ReadWriter) (Opening, error) {
	offers, err := Offers(r, true)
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
		label := fmt.Sprintf("Resume %s from %s", offers[at].Slug, offers[at].Gate)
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
