package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"makegood/internal/job"
	"makegood/internal/record"
	"makegood/internal/text"
)

func (r *Report) writeSpend(out *strings.Builder) {
	var roles []job.Stage
	spends, turns := map[job.Stage]*job.Spend{}, map[job.Stage]int{}
	for _, charge := range r.charges {
		if spends[charge.Role] == nil {
			roles, spends[charge.Role] = append(roles, charge.Role), &job.Spend{}
		}
		spends[charge.Role].Add(charge.Spend)
		turns[charge.Role]++
	}
	if len(roles) == 0 {
		return
	}
	out.WriteString("The client's own estimate, at list prices. An agent that reports no cost shows as ? or unpriced.\n\n")
	out.WriteString("| Role | Model | Turns | Tokens in | Tokens out | Cost |\n|---|---|---|---|---|---|\n")
	for _, role := range roles {
		s := spends[role]
		fmt.Fprintf(out, "| %s | %s | %d | %d | %d | %s |\n", words(string(role)), words(s.Model), turns[role], s.Input, s.Output, s.Dollars())
	}
	out.WriteString("\n")
}

// writeTimeline draws when each stage of each job was at work.
func (r *Report) writeTimeline(out *strings.Builder) {
	const width = 50
	events := slices.DeleteFunc(slices.Clone(r.events), func(e record.Event) bool { return e.Started == 0 })
	if len(events) == 0 {
		return
	}
	slices.SortStableFunc(events, func(a, b record.Event) int { return cmp.Compare(a.Started, b.Started) })
	start, end := events[0].Started, 0.0
	for _, e := range events {
		end = max(end, e.Started+e.Seconds, start+0.001)
	}
	type lane struct {
		name    string
		seconds float64
		bar     []byte
	}
	lanes := map[string][]*lane{}
	for _, e := range events {
		name := string(e.Stage)
		if e.Step > 0 {
			name = "  steps: " + strings.TrimPrefix(name, "step-")
		}
		at := slices.IndexFunc(lanes[e.Slug], func(l *lane) bool { return l.name == name })
		if at < 0 {
			at, lanes[e.Slug] = len(lanes[e.Slug]), append(lanes[e.Slug], &lane{name: name, bar: []byte(strings.Repeat(".", width))})
		}
		l := lanes[e.Slug][at]
		l.seconds += e.Seconds
		first := min(int((e.Started-start)/(end-start)*width), width-1)
		for i := first; i <= first || i < min(int(math.Round((e.Started+e.Seconds-start)/(end-start)*width)), width); i++ {
			l.bar[i] = '#'
		}
	}
	var chart strings.Builder
	for _, e := range r.entries {
		for i, l := range lanes[e.Slug] {
			if i == 0 {
				chart.WriteString(e.Slug + "\n")
			}
			fmt.Fprintf(&chart, "  %-19s %7s %s\n", text.Line(l.name, 19), text.Duration(l.seconds), l.bar)
		}
	}
	const legend = "A builder in lockstep waits while its steps are judged; where no line is marked, the run was stopped."
	fmt.Fprintf(out, "%s from left to right. %s\n\n%s\n\n", text.Duration(end-start), legend, text.Fence("text", chart.String()))
}
