package report

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/record"
	"makegood/internal/role"
)

// Roles shows, over every task of the checkout, how often each role added something and what it cost.
func Roles(repo git.Repo) (string, error) {
	type tally struct {
		runs, useful int
		spend        job.Spend
	}
	tallies := map[job.Stage]tally{}
	for _, dir := range record.All(repo) {
		run, err := record.Open(dir)
		if err != nil || !run.Audited {
			continue // a run that died before its record was whole has nothing to add
		}
		e, err := run.Entry(run.Slugs[0])
		charges, unread := job.Charges(dir)
		if err = cmp.Or(err, unread); err != nil {
			return "", err
		}
		for _, of := range role.Audited(job.Standard) {
			if spend, ran := spendOf(charges, of); ran {
				t := tallies[of.Name]
				spend.Add(t.spend)
				tallies[of.Name] = tally{t.runs + 1, t.useful + min(len(contribution(e, of)), 1), spend}
			}
		}
	}
	if len(tallies) == 0 {
		return "no task has been run in this checkout\n", nil
	}
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "role\ttasks\tadded something\tcost\t")
	for _, of := range role.Audited(job.Standard) {
		if t := tallies[of.Name]; t.runs > 0 {
			remark := pick.If(t.useful == 0, "has not earned its cost yet", "")
			fmt.Fprintf(table, "%s\t%d\t%d\t%s\t%s\n", of.Name, t.runs, t.useful, t.spend.Dollars(), remark)
		}
	}
	_ = table.Flush() // a strings.Builder cannot fail
	return out.String() + "The first three roles report their own contribution; the evaluator's is the blockers that it caught.\n", nil
}
