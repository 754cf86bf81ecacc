package queue

import (
	"context"
	"fmt"
	"slices"

	"makegood/internal/branch"
	"makegood/internal/doc"
	"makegood/internal/git"
	"makegood/internal/pick"
)

// Unmerged is a built branch that waits for a person.
type Unmerged struct {
	Branch string `json:"branch"`
	Path   string `json:"path"`
	Below  string `json:"below,omitempty"`
	Stale  string `json:"stale,omitempty"` // why it should not be merged as it is
}

// Branches lists the built branches that are not merged, each after the one that it stands on.
func Branches(ctx context.Context, on branch.Integration) (all []Unmerged, err error) {
	flips, err := unmergedFlips(ctx, on)
	if err != nil {
		return nil, err
	}
	newest := map[string]branch.Flip{}
	var names []string
	for _, flip := range slices.Backward(flips) {
		newest[flip.Branch], names = flip, appendNew(names, flip.Branch)
	}
	waiting := map[string]bool{}
	for _, name := range names { // a branch is first flipped after the one below it
		flip := newest[name]
		stale, waits, err := standing(ctx, on, flip)
		if err != nil {
			return nil, err
		}
		if !waits {
			continue
		}
		if stale == "" && flip.Below != "" && !waiting[flip.Below] && newest[flip.Below].Commit != "" {
			if restacked, _ := branch.Holds(ctx, on.Repo, name, on.Commit); !restacked { // in doubt it is stale
				stale = "the branch below it was squashed or rebased; implement-restack mends that"
			}
		}
		waiting[name] = true
		all = append(all, Unmerged{name, flip.Path, flip.Below, stale})
	}
	return all, nil
}

// standing says whether a flip still waits to be merged, and what has overtaken it.
func standing(ctx context.Context, on branch.Integration, flip branch.Flip) (stale string, waits bool, err error) {
	tip, err := branch.TipOf(ctx, on.Repo, flip.Branch)
	if err != nil || tip == "" {
		return "", false, err
	}
	if landed, err := flip.Landed(ctx, on); err != nil || landed {
		return "", false, err
	}
	if why, _, err := overtaken(ctx, on, flip); err != nil || why != "" {
		return why, true, err
	}
	unjudged, err := branch.Unjudged(ctx, on.Repo, git.Ref{Branch: flip.Branch, Commit: flip.Commit + "^"}, on.Branch)
	return pick.If(unjudged, "it has commits that no gate has judged; implement-revise judges them", ""), true, err
}

// overtaken says what has happened to a built document on the integration branch, and whether it is no longer wanted.
func overtaken(ctx context.Context, on branch.Integration, flip branch.Flip) (why string, withdrawn bool, err error) {
	if !flip.OfDesign() {
		return "", false, nil
	}
	copies, err := on.Repo.Objects(ctx, string(flip.Document), string(on.Commit)+":"+flip.Path)
	if err != nil || copies[1].Hash == "" || copies[1].Hash == flip.Document {
		return "", false, err
	}
	built, _ := doc.Peek(flip.Path, copies[0].Data) // it was read when it was built
	switch now, unreadable := doc.Peek(flip.Path, copies[1].Data); {
	case now.Status == doc.Implemented && built.Status != doc.Implemented: // by the build that this one revises
		return "", false, nil
	case unreadable == nil && now.Status.Withdraws(built.Status):
		return fmt.Sprintf("%s is now %s on %s", flip.Path, now.Status, on.Name()), true, nil
	}
	return flip.Path + " has changed since; implement-revise takes that in", false, nil
}
