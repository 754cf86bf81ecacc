package queue

import (
	"slices"
	"strings"

	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/text"
)

// Jobs returns the queued documents in build order, each knowing what it builds on.
func (q *Queue) Jobs() (jobs []*job.Job, err error) {
	needs, err := q.dependencies()
	if err != nil {
		return nil, err
	}
	order, err := q.order(needs)
	if err != nil {
		return nil, err
	}
	chains := q.chains(order, needs)
	chosen := slices.IndexFunc(order, func(e *Entry) bool { return e.Slug == q.Chain })
	if q.Chain != "" && !slices.ContainsFunc(q.Entries, func(e *Entry) bool { return e.Slug == q.Chain }) {
		return nil, fault.Input("tdd-queue --matrix names the chains", "no document is named %s", q.Chain)
	}
	type end struct {
		slug  string
		built []git.Ref // since that job, newest first
	}
	ends, slugs := map[int]end{}, map[string]string{}
	for i, e := range order {
		if q.Chain != "" && (chosen < 0 || chains[i] != chains[chosen]) {
			continue
		}
		last := ends[chains[i]]
		if !e.Queued {
			ends[chains[i]] = end{last.slug, append([]git.Ref{e.tip}, last.built...)}
			continue
		}
		if other, taken := slugs[strings.ToLower(e.Slug)]; taken {
			return nil, fault.Input("rename one of them", "%s and %s would share the name %s", other, e.Path, e.Slug)
		}
		j := q.job(e)
		j.After, j.Onto = last.slug, last.built
		jobs = append(jobs, j)
		ends[chains[i]] = end{slug: e.Slug}
		slugs[strings.ToLower(e.Slug)] = e.Path
	}
	return jobs, nil
}

// dependencies maps each queued or built document to those that it needs and that are not merged yet.
func (q *Queue) dependencies() (map[*Entry][]*Entry, error) {
	byNumber, needs := map[string][]*Entry{}, map[*Entry][]*Entry{}
	for _, e := range q.Entries {
		byNumber[doc.Number(e.Slug)] = append(byNumber[doc.Number(e.Slug)], e)
	}
	for _, e := range q.Entries {
		for _, number := range e.DependsOn {
			if e.Queued && len(byNumber[number]) == 0 {
				return nil, fault.Input("correct its `Depends on:` line, or merge that document first",
					"%s: it depends on TDD %s, which is not on %s", e.DependsAt(), number, q.Name())
			}
			for _, needed := range byNumber[number] {
				switch {
				case needed.Queued && e.Queued, needed.Built != nil:
					needs[e] = append(needs[e], needed)
				case e.Queued && !needed.Status.Delivered():
					return nil, fault.Input(needed.advice(), "%s: it depends on %s, which is not built: %s", e.DependsAt(), needed.Path, needed.Why)
				}
			}
		}
	}
	return needs, nil
}

func (e *Entry) advice() string {
	if e.err != nil || e.Status.Finished() {
		return "mend that document, or the `Depends on:` line"
	}
	return "build that first: TDD=" + text.Quote(e.Path)
}

// order always takes the lowest number whose dependencies are placed. Builds
// of earlier runs take part in a whole queue; a named document gets only those that it needs.
func (q *Queue) order(needs map[*Entry][]*Entry) (order []*Entry, err error) {
	involved := map[*Entry]bool{}
	var involve func(*Entry)
	involve = func(e *Entry) {
		if !involved[e] {
			involved[e] = true
			for _, needed := range needs[e] {
				involve(needed)
			}
		}
	}
	for _, e := range q.Entries {
		if e.Queued || e.Built != nil && len(q.Paths) == 0 {
			involve(e)
		}
	}
	left := slices.DeleteFunc(slices.Clone(q.Entries), func(e *Entry) bool { return !involved[e] })
	waits := func(e *Entry) int {
		return slices.IndexFunc(needs[e], func(needed *Entry) bool { return involved[needed] })
	}
	for len(left) > 0 {
		at := slices.IndexFunc(left, func(e *Entry) bool { return waits(e) < 0 })
		if at < 0 {
			var path []string
			e := left[0]
			for ; !slices.Contains(path, e.Slug); e = needs[e][waits(e)] {
				path = append(path, e.Slug)
			}
			cycle := slices.Concat(path[slices.Index(path, e.Slug):], []string{e.Slug})
			return nil, fault.Input("take one of those `Depends on:` lines out",
				"%s: the documents depend on each other in a cycle: %s", e.DependsAt(), strings.Join(cycle, " -> "))
		}
		involved[left[at]] = false
		order, left = append(order, left[at]), slices.Delete(left, at, at+1)
	}
	return order, nil
}

// chains labels each document with the stack that it belongs to. In parallel
// mode only those that depend on each other or declare the same file share one.
func (q *Queue) chains(order []*Entry, needs map[*Entry][]*Entry) []int {
	labels := make([]int, len(order))
	if q.Mode != job.Parallel {
		return labels
	}
	var root func(int) int
	root = func(i int) int {
		if labels[i] != i {
			labels[i] = root(labels[i])
		}
		return labels[i]
	}
	position, owners := map[*Entry]int{}, map[string]int{}
	join := func(a, b int) { labels[root(a)] = root(b) }
	for i, e := range order {
		labels[i], position[e] = i, i
		for _, needed := range needs[e] {
			join(i, position[needed])
		}
		for _, file := range e.Touched {
			if owner, taken := owners[file]; taken {
				join(i, owner)
			}
			owners[file] = i
		}
	}
	for declared, i := range owners {
		if doc.MayCoverOthers(declared) {
			for file, k := range owners {
				if doc.Covers(declared, file) {
					join(i, k)
				}
			}
		}
	}
	for i := range labels {
		root(i)
	}
	return labels
}

// Chain is documents that must be built together, on one machine.
type Chain struct {
	Name      string   `json:"name"`
	Documents []string `json:"documents"`
}

// Matrix is the independent chains, in the form that a GitHub Actions matrix takes.
type Matrix struct {
	Include []Chain `json:"include"`
}

// MatrixOf groups jobs into their chains.
func MatrixOf(jobs []*job.Job) Matrix {
	matrix, chainOf := Matrix{Include: []Chain{}}, map[string]int{}
	for _, j := range jobs {
		at, stacked := chainOf[j.After]
		if !stacked {
			matrix.Include, at = append(matrix.Include, Chain{Name: j.Slug}), len(matrix.Include)
		}
		chainOf[j.Slug], matrix.Include[at].Documents = at, append(matrix.Include[at].Documents, j.Path)
	}
	return matrix
}
