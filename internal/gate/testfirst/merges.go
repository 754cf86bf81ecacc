package testfirst

import (
	"context"
	"slices"
	"strings"

	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/text"
)

// carry gives commit as it would be with what was merged in between it and target: the base, or a branch with cycles of its own.
func (p *prover) carry(ctx context.Context, commit, target git.Hash) (state, error) {
	at := slices.IndexFunc(p.commits, func(c git.Commit) bool { return c.Commit == commit })
	carried, reached := commit, p.leadingTo(target)
	for _, merge := range p.commits[at+1:] {
		if len(merge.Parents) < 2 || !reached[merge.Commit] {
			continue
		}
		for _, parent := range merge.Parents {
			if line := p.leadingTo(parent); line[commit] || at < 0 && p.inRange(parent) || !p.answersForItself(line, commit) {
				continue
			}
			var err error
			if carried, err = p.mergeInto(ctx, carried, parent, merge.Commit); err != nil {
				return nil, err
			}
		}
	}
	return p.of[carried], nil
}

func (p *prover) inRange(commit git.Hash) bool {
	return slices.ContainsFunc(p.commits, func(c git.Commit) bool { return c.Commit == commit })
}

// leadingTo is tip and its ancestors, as far as they are in the range.
func (p *prover) leadingTo(tip git.Hash) map[git.Hash]bool {
	wanted, line := map[git.Hash]bool{tip: true}, map[git.Hash]bool{}
	for _, c := range slices.Backward(p.commits) {
		if wanted[c.Commit] {
			line[c.Commit] = true
			for _, parent := range c.Parents {
				wanted[parent] = true
			}
		}
	}
	return line
}

// answersForItself reports whether what line adds to commit comes from the base or holds a red commit.
// The changes to tests on any other branch count against the cycle that merges it.
func (p *prover) answersForItself(line map[git.Hash]bool, commit git.Hash) bool {
	shared := p.leadingTo(commit)
	return len(line) == 0 || slices.ContainsFunc(p.cycles, func(c cycle) bool {
		return c.red != nil && line[c.red.Commit] && !shared[c.red.Commit]
	})
}

// mergeInto merges theirs into ours. Where they conflict, it takes the file from the actual merge.
func (p *prover) mergeInto(ctx context.Context, ours, theirs, actual git.Hash) (git.Hash, error) {
	tree, conflicts, err := p.Repo.MergeTree(ctx, ours, theirs)
	if err != nil {
		return "", err
	}
	merged, err := p.Repo.Graft(ctx, tree, ours, theirs)
	if err == nil {
		err = p.load(ctx, merged, actual)
	}
	if err != nil || len(conflicts) == 0 {
		return merged, err
	}
	var unresolved []part
	for _, file := range conflicts {
		unresolved = append(unresolved, part{file, false}, part{file, true})
	}
	if err = p.showResolution(ctx, merged, actual, unresolved); err != nil {
		return "", err
	}
	resolved := p.with(p.of[merged], p.of[actual], unresolved)
	rev, err := p.revision(ctx, resolved, "conflicts resolved")
	if err == nil {
		merged, err = p.Repo.Graft(ctx, rev.Tree, ours, theirs)
		p.of[merged] = resolved
	}
	return merged, err
}

// showResolution lists a conflict in tests that was settled by dropping or editing lines, since no run can judge that.
func (p *prover) showResolution(ctx context.Context, conflicted, actual git.Hash, parts []part) error {
	tests := slices.DeleteFunc(slices.Clone(parts), func(file part) bool { return !p.kind(file).IsTest() })
	edits, err := p.edits(ctx, p.of[conflicted], p.of[actual], tests)
	edits = slices.DeleteFunc(edits, func(e edit) bool {
		return !slices.ContainsFunc(e.removed, func(line string) bool {
			return !markerLine().MatchString(line) && !strings.Contains(e.new, line)
		})
	})
	listed := slices.ContainsFunc(p.verdict.Exceptions, func(e job.Exception) bool {
		return e.Kind == job.TestSuperseded && e.Commit == actual
	})
	if len(edits) > 0 && !listed {
		why := "tests were edited to settle a merge conflict"
		edited := job.Exception{Kind: job.TestSuperseded, Commit: actual, Why: why, Diff: show(edits)}
		p.verdict.Exceptions = append(p.verdict.Exceptions, edited)
	}
	return err
}

var markerLine = text.Pattern(`^(?:<{7}|\|{7}|={7}|>{7})`)
