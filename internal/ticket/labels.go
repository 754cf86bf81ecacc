// Package ticket is the rules of the recipe for tickets: its labels, the text
// that it writes, and what a checkout remembers between ticks. It does not call GitHub.
package ticket

import (
	"cmp"
	"slices"
	"strings"

	"makegood/internal/fault"
	"makegood/internal/job"
)

// Label is a state of an issue or a pull request, under its default name.
type Label string

// The labels.
const (
	Ready          Label = "ready"
	Planning       Label = "planning"
	PlanReview     Label = "plan review"
	PlanChanges    Label = "plan changes requested"
	PlanApproved   Label = "plan approved"
	AutoPlan       Label = "auto plan"
	InProgress     Label = "in progress"
	Opened         Label = "pr opened"
	Blocked        Label = "blocked"
	ReadyForReview Label = "ready for review"
	Reviewing      Label = "reviewing"
	NeedsRevision  Label = "needs revision"
	Revising       Label = "revising"
	Approved       Label = "approved"
	NeedsHuman     Label = "needs human"
	RefreshBranch  Label = "refresh branch"
	Refreshing     Label = "refreshing"
)

// The labels that exclude each other, and all of them.
var (
	issueStates = []Label{Ready, Planning, PlanReview, PlanChanges, PlanApproved, InProgress, Opened, Blocked}
	pullStates  = []Label{ReadyForReview, Reviewing, NeedsRevision, Revising, Approved, NeedsHuman}
	Labels      = slices.Concat(issueStates, pullStates, []Label{AutoPlan, RefreshBranch, Refreshing})
)

// Rule is the labels of one phase.
type Rule struct {
	Phase    job.Phase
	OnPull   bool
	Triggers []Label
	Working  Label
	Halted   Label
	Replaces []Label // what goes when it starts or ends
}

// Rules is in order of precedence, for an item with several triggers.
var Rules = []Rule{
	{job.Planning, false, []Label{Ready, PlanChanges}, Planning, Blocked, issueStates},
	{job.Implementing, false, []Label{PlanApproved}, InProgress, Blocked, issueStates},
	{job.Revising, true, []Label{NeedsRevision}, Revising, NeedsHuman, pullStates},
	{job.Reviewing, true, []Label{ReadyForReview}, Reviewing, NeedsHuman, pullStates},
	{job.Refreshing, true, []Label{RefreshBranch}, Refreshing, NeedsHuman, []Label{RefreshBranch, Refreshing}},
}

// RuleOf is the rule of a phase.
func RuleOf(phase job.Phase) Rule {
	return Rules[max(slices.IndexFunc(Rules, func(r Rule) bool { return r.Phase == phase }), 0)]
}

// FirstOf is the first of wanted that is among labels, or "".
func FirstOf(labels []Label, wanted ...Label) Label {
	for _, label := range wanted {
		if slices.Contains(labels, label) {
			return label
		}
	}
	return ""
}

// Names is what a repository calls the labels that it has renamed.
type Names map[Label]string

// ReadNames reads the setting label-names.
func ReadNames(pairs []string) (Names, error) {
	names := Names{}
	for _, pair := range pairs {
		ours, theirs, _ := strings.Cut(pair, "=")
		label := Label(strings.TrimSpace(ours))
		names[label] = strings.TrimSpace(theirs)
		if names[label] == "" || !slices.Contains(Labels, label) {
			all := strings.Join(Names{}.All(Labels), ", ")
			return nil, fault.Input(`write it as "ready=your name", with one of `+all, "label-names holds %q", pair)
		}
	}
	for _, label := range Labels {
		if other := names.Read([]string{names.Of(label)})[0]; other != label {
			return nil, fault.Input("give each label a name of its own", "label-names calls both %q and %q %q", other, label, names.Of(label))
		}
	}
	return names, nil
}

// Of is a label's name on GitHub.
func (n Names) Of(label Label) string { return cmp.Or(n[label], string(label)) }

// All names several.
func (n Names) All(labels []Label) (names []string) {
	for _, label := range labels {
		names = append(names, n.Of(label))
	}
	return names
}

// Read picks our labels out of an item's. GitHub ignores their case.
func (n Names) Read(names []string) []Label {
	return slices.DeleteFunc(slices.Clone(Labels), func(label Label) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, n.Of(label)) })
	})
}
