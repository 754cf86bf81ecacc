package record

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"makegood/internal/fault"
	"makegood/internal/job"
	"makegood/internal/text"
)

// Instruction is what the user adds when going on with a run.
type Instruction struct {
	Answer string
	NoShip bool
}

// Instruct applies an instruction. A question that it does not answer is put to the terminal, or else refused.
func (r *Run) Instruct(ctx context.Context, given Instruction, terminal io.ReadWriter) error {
	entries, err := r.Entries()
	for _, e := range entries {
		if e.Question != "" && given.Answer == "" && terminal != nil {
			given.Answer = prompt(e, terminal)
		}
		if e.Question != "" && given.Answer == "" {
			return fault.Input(r.Command("implement ANSWER='your answer'"), "%s is waiting for an answer:\n%s", e.Slug, text.Indent(e.Question, "  "))
		}
		if given.Answer != "" && e.Halted() && e.Cause != job.UpstreamHalted {
			e.answer(given.Answer)
		}
		if given.NoShip && e.Recipe == job.PlanRecipe && !e.Shipped {
			e.Ship, e.Published = false, true
		}
		if given != (Instruction{}) {
			err = cmp.Or(err, ctx.Err(), r.write(e))
		}
	}
	return err
}

// Ask puts a parked job's question to the user, and lets the job go on if they answer.
func (r *Run) Ask(ctx context.Context, slug string, terminal io.ReadWriter) error {
	e, err := r.Entry(slug)
	if err != nil || e.Cause != job.Question {
		return err
	}
	if answer := prompt(e, terminal); answer != "" {
		_, err = r.update(ctx, slug, func(e *Entry) error {
			e.answer(answer)
			e.Halt, e.Status = Halt{}, Building
			return nil
		})
	}
	return err
}

func prompt(e *Entry, terminal io.ReadWriter) string {
	fmt.Fprintf(terminal, "%s has a question:\n%s\nYour answer, on one line (Enter alone parks the run): ", e.Slug, text.Indent(text.Plain(e.Question), "  "))
	answer, _ := bufio.NewReader(terminal).ReadString('\n') // the end of input parks it too
	return strings.TrimSpace(answer)
}

func (e *Entry) answer(words string) {
	e.Answers, e.Question = append(e.Answers, job.Answer{Question: cmp.Or(e.Question, e.Detail), Answer: words}), ""
}
