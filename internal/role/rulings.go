package role

import (
	"fmt"
	"strconv"
	"strings"

	"makegood/internal/job"
	"makegood/internal/reply"
	"makegood/internal/text"
)

// rulingOn names all that a ruling rests on. A waiver that has come to cover more commits is a new one.
func (t *Turn) rulingOn(e job.Exception) string {
	where := string(e.Commit + e.Through)
	if e.Kind == job.BuildChanged && !strings.Contains(e.Diff, "…") { // its commit is only the head, and its whole diff was seen
		where = ""
	}
	return text.Digest(t.Design(), string(e.Kind), where, e.Why, e.Diff)
}

// ExceptionList numbers what the reviewer is to rule on.
func (t *Turn) ExceptionList() string { return t.listExceptions(false) }

// AcceptedList numbers what an earlier review has accepted.
func (t *Turn) AcceptedList() string { return t.listExceptions(true) }

func (t *Turn) listExceptions(accepted bool) string {
	var list strings.Builder
	for i, e := range t.Exceptions() {
		if t.Rulings[t.rulingOn(e)] != accepted {
			continue
		}
		fmt.Fprintf(&list, "%d. %s in %s: %s\n", i+1, e.Kind, e.Commit.Short(), e.Why)
		if !accepted {
			list.WriteString(e.Diff + "\n")
		}
	}
	return list.String()
}

// noteRulings puts the reviewer's rulings in the verdict, and returns the numbers of the exceptions that nobody has ruled on.
func (t *Turn) noteRulings(verdict *job.Verdict, rulings []reply.Ruling) (open []string) {
	verdict.Rulings = job.Rulings{}
	for i, e := range t.Exceptions() {
		switch subject := t.rulingOn(e); {
		case rulings[i].Decision != reply.Unclear:
			verdict.Rulings[subject] = rulings[i].Decision == reply.Accepted
		case t.Rulings[subject] && rulings[i].Words == "":
			verdict.Notes = append(verdict.Notes, fmt.Sprintf("ruling on exception %d accepted in an earlier review", i+1))
		default:
			open = append(open, strconv.Itoa(i+1))
		}
	}
	return open
}
