package record

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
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
	if given.Answer != "" && r.Recipe == job.DocumentRecipe {
		return fault.Input("revise the document, then "+r.Command("implement RESUME=1"), "the run %s builds design documents, whose agents take no ANSWER", r.Name())
	}
	entries, err := r.Entries()
	for _, e := range entries {
		if e.Question != "" && given.Answer == "" && terminal != nil {
			given.Answer = prompt(ctx, e, terminal)
		}
		if e.Question != "" && given.Answer == "" {
			return fault.Input(r.Command("implement ANSWER='your answer'"), "%s is waiting for an answer:\n%s", e.Slug, text.Indent(e.Question, "  "))
		}
		if given.Answer != "" && e.Status != Done {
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
	if answer := prompt(ctx, e, terminal); answer != "" {
		_, err = r.update(ctx, slug, func(e *Entry) error {
			e.answer(answer)
			e.Halt, e.Status = Halt{}, Building
			return nil
		})
	}
	return err
}

func prompt(ctx context.Context, e *Entry, terminal io.ReadWriter) string {
	fmt.Fprintf(terminal, "%s has a question:\n%s\nYour answer, on one line (Enter alone parks the run): ", e.Slug, text.Indent(text.Plain(e.Question), "  "))
	typed := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(terminal).ReadString('\n') // the end of input parks it too
		typed <- strings.TrimSpace(answer)
	}()
	select {
	case answer := <-typed:
		return answer
	case <-ctx.Done():
		return ""
	}
}

// The outcome of a repair that changed nothing because it needed the user.
const asked = "asked"

// Asked reports whether the attempt only put a question, and so does not count.
func (w Rework) Asked() bool { return w.Outcome == asked }

func (e *Entry) answer(words string) {
	given := job.Answer{Question: e.Question, Answer: words}
	if e.Cause == job.DesignBlocker {
		given.Question = e.Detail
	}
	if n := len(e.Reworks); given.Question != "" && n > 0 && (e.Reworks[n-1].Outcome == "empty-diff" || e.Reworks[n-1].Outcome == "halted") {
		e.Reworks[n-1].Outcome = asked
		e.spend(max(e.spent()-1, 0))
	}
	if e.Question = ""; !slices.Contains(e.Answers, given) { // a command that was refused gets typed again
		e.Answers = append(e.Answers, given)
	}
}
