package ticket

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"makegood/internal/disk"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
)

// Claim says that this repository put a ticket in flight. It tells work that
// was interrupted here from work that is going on somewhere else.
type Claim struct {
	Job      *job.Job `json:"job"`
	Unposted bool     `json:"unposted,omitempty"` // the work is done, and GitHub has not taken all of it
}

func claimPath(repo git.Repo, issue int) string {
	return repo.Private(fmt.Sprintf("tickets/claim-%d.json", issue))
}

// Save remembers the claim.
func (c Claim) Save() error { return disk.WriteJSON(claimPath(c.Job.Repo, c.Job.Ticket.Issue), c) }

// Forget ends the claim on an issue.
func Forget(repo git.Repo, issue int) error { return os.RemoveAll(claimPath(repo, issue)) }

// Claims lists the repository's claims. A damaged one is left out, which leaves its ticket to a person.
func Claims(repo git.Repo) (claims []Claim) {
	files, _ := os.ReadDir(repo.Private("tickets")) // none before the first claim
	for _, file := range files {
		var c Claim
		if disk.ReadJSON(repo.Private(filepath.Join("tickets", file.Name())), &c) == nil && c.Job != nil && c.Job.Ticket != nil {
			c.Job.FillTraits()
			claims = append(claims, c)
		}
	}
	return claims
}

// ClaimOn is the claim on an issue or pull request, if its labels show that it is still in flight.
func ClaimOn(repo git.Repo, number int, labels []Label) (Claim, bool) {
	for _, c := range Claims(repo) {
		if rule := RuleOf(c.Job.Ticket.Phase); c.Job.Ticket.Number == number {
			return c, slices.Contains(labels, rule.Working) && FirstOf(labels, rule.Triggers...) == ""
		}
	}
	return Claim{}, false
}

// Wait is an issue or a pull request that waits for a person.
type Wait struct {
	Number    int      `json:"number"`
	Title     string   `json:"title"`
	Label     string   `json:"label"`
	Marker    string   `json:"marker,omitempty"`
	Next      []string `json:"next"`
	Announced bool     `json:"announced,omitempty"`
}

func (w Wait) String() string {
	out := fmt.Sprintf("#%d %s (%s)", w.Number, w.Title, w.Label)
	if w.Marker != "" {
		out += "\n  " + w.Marker
	}
	for i, step := range w.Next {
		out += pick.If(i == 0, "\n  next: ", "\n  then: ") + step
	}
	return out
}

const waitingFile = "tickets-waiting.json"

// Waiting is what waited for a person at the last look.
func Waiting(repo git.Repo) (waits []Wait, err error) {
	if err = disk.ReadJSON(repo.Private(waitingFile), &waits); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return waits, err
}

// SaveWaiting replaces it.
func SaveWaiting(repo git.Repo, waits []Wait) error {
	return disk.WriteJSON(repo.Private(waitingFile), waits)
}
