package run

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/record"
	"makegood/internal/text"
)

// Offer is a job that an ended run could go on with.
type Offer struct {
	Slug  string
	Gate  string
	Cause job.Cause
	Way   record.Way
}

// The line of `status --check-paused` is a fixed format, in which throughline's scripts know some stages by other names.
var throughlineNames = map[job.Stage]string{
	"": "build", "open": "build", "baseline": "build", "step-review": "build", "sync": "build",
	"scope": "verify", "checks": "verify", "verify": "verify-runtime",
	"rework": "review", "rework-scope": "review", "discard": "review",
}

// afterFlip is what that format calls the place of a job that is done and not yet delivered.
const afterFlip = "publish"

func gateAt(stage job.Stage) string { return cmp.Or(throughlineNames[stage], string(stage)) }

func (o Offer) String() string {
	line := fmt.Sprintf("slug=%s gate=%s cause=%s", o.Slug, o.Gate, o.Cause)
	if o.Way != record.Unpause {
		line += " resumable=" + string(o.Way)
	}
	return line
}

// Offers lists what a plain run would pay for again. dead says that no process of the run is left.
func Offers(r *record.Run, dead bool) (offers []Offer, err error) {
	entries, err := r.Entries()
	unclean := dead && r.State == record.Running
	for _, e := range entries {
		if way := record.PolicyOf(e.Cause).Way; e.Halted() && way != record.Unoffered {
			offers = append(offers, Offer{e.Slug, gateAt(e.Stage), e.Cause, way})
		} else if !e.Halted() && unclean && e.Status.Active() {
			offers = append(offers, Offer{e.Slug, gateAt(e.UnderWay()), job.UncleanExit, record.Orphaned})
		}
	}
	for _, e := range entries { // it died between two jobs, or before a pull request
		if len(offers) == 0 && unclean && !e.Halted() && !e.Complete() {
			offers = append(offers, Offer{e.Slug, pick.If(e.Status == record.Done, afterFlip, gateAt("")), job.UncleanExit, record.Orphaned})
		}
	}
	return offers, err
}

// choices tells a user who gave no instruction what they can type.
func choices(r *record.Run, offers []Offer) string {
	lines := []string{"one of"}
	if slices.ContainsFunc(offers, func(o Offer) bool { return o.Way != record.RecoverOnly }) {
		lines = append(lines, r.GoOn("implement RESUME=1")+"   to go on where it stopped")
	}
	if slices.ContainsFunc(offers, func(o Offer) bool { return o.Way == record.RecoverOnly || o.Cause == job.VerifyUnobservable }) {
		lines = append(lines, r.GoOn("implement RECOVER=1")+"  if the halt was a flake or is mended: new budget, and the gates look again")
	}
	lines = append(lines, r.Command("implement FRESH=1")+"    to start again, keeping its logs and branches")
	return text.Plain(strings.Join(lines, "\n  "))
}
