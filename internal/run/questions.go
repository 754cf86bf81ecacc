package run

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"makegood/internal/cli"
	"makegood/internal/fault"
	"makegood/internal/job"
	"makegood/internal/record"
	"makegood/internal/text"
)

// Instruction is what the user adds when going on with a run.
type Instruction struct {
	Answer string `env:"MAKEGOOD_ANSWER" help:"The answer to the question that the run is parked on, or guidance for its agents."`
	Ship   *bool  `env:"MAKEGOOD_SHIP" negatable:"" help:"With --no-ship, do not ship after all."`
}

// Instruct applies an instruction. A question that it does not answer is put to the terminal, or else refused.
func Instruct(ctx context.Context, r *record.Run, given Instruction, terminal io.ReadWriter) error {
	if given.Answer != "" && r.InGit {
		return fault.Input("revise the document, then "+r.GoOn("implement RESUME=1"),
			"the run %s builds design documents, whose agents take no ANSWER", r.Name())
	}
	entries, err := r.Entries()
	if err != nil {
		return err
	}
	if given.Ship != nil && *given.Ship && !entries[len(entries)-1].Ship {
		return fault.Input("leave SHIP out", "the run %s was not started to ship, and a resume cannot change that", r.Name())
	}
	for _, e := range entries {
		if e.Question != "" && given.Answer == "" && terminal != nil {
			given.Answer = putQuestion(ctx, e, terminal)
		}
		if e.Question != "" && given.Answer == "" {
			return fault.Input(r.GoOn("implement ANSWER='your answer'"),
				"%s is waiting for an answer:\n%s", e.Slug, text.Indent(e.Question, "  "))
		}
		if given.Answer != "" && e.Status != record.Done {
			takeAnswer(e, given.Answer)
		}
		if given.Ship != nil && !*given.Ship && !e.Publishes && !e.Shipped {
			e.Ship, e.Published = false, true
		}
		if given != (Instruction{}) {
			err = cmp.Or(err, ctx.Err(), r.Write(e))
		}
	}
	return err
}

// Ask puts a parked job's question to the user, or asks what a stuck one should do,
// and lets the job go on if they answer.
func Ask(ctx context.Context, r *record.Run, slug string, terminal io.ReadWriter, notify func()) error {
	e, err := r.Entry(slug)
	if err != nil {
		return err
	}
	var answer string
	stuck := e.StopsIfStuck && record.PolicyOf(e.Cause).Way == record.RecoverOnly
	if e.Cause != job.Question && !stuck {
		return nil
	}
	notify()
	if !stuck {
		answer = putQuestion(ctx, e, terminal)
	} else {
		fmt.Fprintf(terminal, "%s is not getting there: %s\n", e.Slug, text.Line(e.Detail, 1000))
		answer = cli.Ask(ctx, terminal, "Say what it should try, on one line, for more rounds (Enter alone stops the run): ")
	}
	if answer == "" {
		return nil
	}
	_, err = r.Update(ctx, slug, func(e *record.Entry) error {
		takeAnswer(e, answer)
		if stuck {
			e.SetSpent(0)
		}
		e.Halt, e.Status = record.Halt{}, record.Building
		return nil
	})
	return err
}

func putQuestion(ctx context.Context, e *record.Entry, terminal io.ReadWriter) string {
	fmt.Fprintf(terminal, "%s has a question:\n%s\n", e.Slug, text.Indent(text.Plain(e.Question), "  "))
	return cli.Ask(ctx, terminal, "Your answer, on one line (Enter alone parks the run): ")
}

func takeAnswer(e *record.Entry, words string) {
	given := job.Answer{Question: e.Question, Answer: words}
	if e.Cause == job.DesignBlocker {
		given.Question = e.Detail
	}
	if n := len(e.Reworks); given.Question != "" && n > 0 {
		if last := &e.Reworks[n-1]; last.Outcome == record.EmptyDiff || last.Outcome == record.GaveUp {
			last.Outcome = record.Asked
			e.SetSpent(max(e.Spent()-1, 0))
		}
	}
	e.Question = ""
	if !slices.Contains(e.Answers, given) { // a command that was refused gets typed again
		e.Answers = append(e.Answers, given)
	}
}
