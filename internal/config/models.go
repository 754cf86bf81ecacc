package config

import (
	"cmp"
	"strings"

	"makegood/internal/fault"
)

// The only place that names models. They are aliases, so the client picks the current version.
const (
	strongest = "fable"
	second    = "opus"
	cheaper   = "sonnet"
)

// Builder is the model that writes the code.
func (a Agents) Builder() string { return cmp.Or(a.BuildModel, strongest) }

// Reworker is the model that fixes findings.
func (a Agents) Reworker() string { return cmp.Or(a.ReworkModel, a.Builder()) }

// Reviewer is the model that reviews: by default the best that wrote none of the code.
func (a Agents) Reviewer() string {
	for _, model := range []string{second, cheaper} {
		if !strings.Contains(a.Builder()+" "+a.Reworker(), model) {
			return cmp.Or(a.ReviewModel, model)
		}
	}
	return cmp.Or(a.ReviewModel, strongest)
}

// Verifier is the model that carries out a verification plan.
func (a Agents) Verifier(mechanical bool) string {
	if mechanical {
		return cmp.Or(a.VerifyModel, cheaper)
	}
	return cmp.Or(a.VerifyModel, a.Builder())
}

// Thinker is the model for a task's investigator, challenger or planner, given that role's own setting.
func Thinker(chosen string) string { return cmp.Or(chosen, second) }

// CheckModels refuses a reviewer that would review its own work.
func (a Agents) CheckModels() error {
	if reviewer := a.Reviewer(); reviewer == a.Builder() || reviewer == a.Reworker() {
		return fault.Input("set review-model (THROUGHLINE_REVIEW_MODEL) to another model, or unset it",
			"%s would both write and review the code", reviewer)
	}
	return nil
}
