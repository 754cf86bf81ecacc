package record

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/text"
)

// Opening is how a call of `make implement` begins. Each is a command of run-state.
type Opening string

// The openings.
const (
	StartAfresh Opening = "start"
	ResumeRun   Opening = "resume"
	RecoverRun  Opening = "recover"
)

// Choose decides for a user who gave no instruction. If the last run could go
// on, one at a terminal is asked; answers is nil anywhere else, and that is refused.
func Choose(repo git.Repo, answers io.Reader, questions io.Writer) (Opening, error) {
	r, err := Latest(repo)
	if errors.Is(err, ErrNoRun) {
		return StartAfresh, nil
	}
	if err != nil {
		return "", err
	}
	entries, err := r.Entries()
	if err != nil {
		return "", err
	}
	offers := r.Offers(entries, true) // the caller holds the lock, so that run is dead
	if len(offers) == 0 {
		return StartAfresh, nil
	}
	var lines []string
	for _, offer := range offers {
		lines = append(lines, offer.String())
	}
	situation := fmt.Sprintf("the run %s is unfinished:\n%s", r.Name(), text.Indent(strings.Join(lines, "\n"), "  "))
	if answers == nil {
		return "", fault.Input(r.Choices(offers), "%s", situation)
	}
	return ask(situation, menu(offers), answers, questions)
}

type option struct {
	opening Opening
	label   string
}

func menu(offers []Offer) (options []option) {
	if at := slices.IndexFunc(offers, func(o Offer) bool { return o.Way != RecoverOnly }); at >= 0 {
		label := fmt.Sprintf("Resume %s from %s", offers[at].Slug, offers[at].Gate())
		if p := policyOf(offers[at].Cause); p.first != "" {
			label += " (first: " + p.first + ")"
		}
		options = append(options, option{ResumeRun, label})
	}
	if at := slices.IndexFunc(offers, func(o Offer) bool { return o.Way == RecoverOnly }); at >= 0 {
		options = append(options, option{RecoverRun, "Recover " + offers[at].Slug + " (assumes that the halt was an artifact: new budget, and the gates look again)"})
	}
	return append(options, option{StartAfresh, "Start fresh (keeps that run's logs and branches)"}, option{"", "Cancel"})
}

func ask(situation string, options []option, answers io.Reader, questions io.Writer) (Opening, error) {
	fmt.Fprintln(questions, situation)
	for i, o := range options {
		fmt.Fprintf(questions, "%d) %s\n", i+1, o.label)
	}
	cancelled := fault.New("run it again when you have decided", "cancelled; nothing was changed")
	for lines := bufio.NewScanner(answers); ; {
		fmt.Fprintf(questions, "Choose 1-%d: ", len(options))
		if !lines.Scan() {
			return "", cancelled
		}
		answer := strings.ToLower(strings.TrimSpace(lines.Text()))
		for i, o := range options {
			if word, _, _ := strings.Cut(strings.ToLower(o.label), " "); answer == fmt.Sprint(i+1) || answer == word {
				if o.opening == "" {
					return "", cancelled
				}
				return o.opening, nil
			}
		}
	}
}

// CheckAbout refuses to go on with a run when the user has named something else to build.
func (r *Run) CheckAbout(asked string) error {
	if asked == "" {
		return nil
	}
	jobs, err := r.Jobs()
	path := r.Repo.Relative(asked)
	if err != nil || slices.ContainsFunc(jobs, func(j *job.Job) bool {
		return j.Text == asked || doc.Covers(path, j.Path) || slices.ContainsFunc(j.Context, func(a job.Attachment) bool { return a.Path == path })
	}) {
		return err
	}
	return fault.Input("name nothing to go on with that run, or use FRESH=1 to build this", "the last run is about %s, not %s", text.List(r.Slugs), text.Line(asked, 80))
}
