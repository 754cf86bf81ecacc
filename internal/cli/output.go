package cli

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/itchyny/gojq"

	"makegood/internal/disk"
	"makegood/internal/fault"
	"makegood/internal/job"
)

type output struct{ filter *gojq.Code }

const jqAdvice = "correct the expression; it is jq's language"

func (o *output) filterWith(expression string) error {
	if expression == "" {
		return nil
	}
	query, err := gojq.Parse(expression)
	if err == nil {
		o.filter, err = gojq.Compile(query)
	}
	if err != nil {
		return fault.Input(jqAdvice, "jq expression %q: %w", expression, err)
	}
	return nil
}

// Query prints what a jq expression makes of value.
func (o *output) Query(expression string, value any) error {
	if err := o.filterWith(expression); err != nil {
		return err
	}
	return o.Print(value)
}

// Print writes value as one line of JSON, or what --jq makes of it.
func (o *output) Print(value any) error { return o.emit(disk.JSON(value)) }

// Emit writes jobs into the pipe, and returns the exit status that they give it.
func (o *output) Emit(jobs ...*job.Job) error {
	worst := job.Pass
	for _, j := range jobs {
		if err := o.emit(j.Line()); err != nil {
			return err
		}
		worst = job.Worst(worst, j.Outcome())
	}
	if !worst.OK() {
		return Exit(worst.Exit())
	}
	return nil
}

func (o *output) emit(line []byte, err error) error {
	if err != nil {
		return err
	}
	if o.filter == nil {
		_, err = os.Stdout.Write(line)
		return err
	}
	var value any
	if err := json.Unmarshal(line, &value); err != nil {
		return err
	}
	for results := o.filter.Run(value); err == nil; {
		result, more := results.Next()
		if !more {
			break
		}
		switch result := result.(type) {
		case error:
			return fault.Input(jqAdvice, "jq expression: %w", result)
		case string:
			_, err = fmt.Println(result)
		default:
			line, _ := gojq.Marshal(result) // it takes whatever a query yields
			_, err = fmt.Printf("%s\n", line)
		}
	}
	return err
}

// Filtered reports whether --jq was given.
func (o *output) Filtered() bool { return o.filter != nil }
