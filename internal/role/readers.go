package role

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"makegood/internal/disk"
	"makegood/internal/doc"
	"makegood/internal/job"
	"makegood/internal/reply"
	"makegood/internal/text"
)

// Correction is a message that goes back to the agent in place of a verdict.
type Correction struct {
	Message   string
	About     string      // corrections about the same thing are counted together
	Most      int         // and after this many
	Otherwise job.Verdict // this is the verdict. With no status, there is no limit
}

func (c *Correction) Error() string { return c.Message }

// An agent that ends a turn in the wrong form is told so this many times.
const maxCorrections = 2

func unreadable(format string, args ...any) job.Verdict {
	return job.Say(job.Fail, format, args...).Because(job.UnreadableVerdict)
}

// verdictLine reads the last line of the reply.
func (t *Turn) verdictLine(key reply.Key) (reply.Word, string, error) {
	word, reason := reply.Verdict(t.said, key)
	if word != "" && (word != reply.Skip || reason != "") {
		return word, reason, nil
	}
	return "", "", &Correction{
		Message: fmt.Sprintf("Your reply did not end with a %s line in the form you were given. Finish the work if it is unfinished, "+
			"then end with that line, its reason if it takes one, and nothing after it.", key),
		About: string(key), Most: maxCorrections,
		Otherwise: unreadable("the %s agent gave no readable %s line, though asked again", t.Role.Name, key),
	}
}

// authorsLine reads how an agent that commits has ended. The verdict has a status only if it gave up.
func (t *Turn) authorsLine() (job.Verdict, error) {
	word, reason, err := t.verdictLine(reply.BatchResult)
	if err != nil || word == reply.OK {
		return job.Verdict{}, err
	}
	return gaveUp(word, reason), nil
}

// report reads the JSON object that the reply ends with.
func (t *Turn) report() (reply.Report, error) {
	report, problem := reply.ReadReport(t.agent.Secrets.HideText(t.said))
	return report, t.restate(problem)
}

// sections requires the reply to have these headings.
func (t *Turn) sections(names ...string) error {
	for _, name := range names {
		if doc.Sections(t.said, name) == "" {
			return t.restate(fmt.Errorf("it has no section %q", name))
		}
	}
	return nil
}

// restate keeps a reply that has a problem, and asks for it once more.
func (t *Turn) restate(problem error) error {
	if problem == nil {
		return nil
	}
	t.rejected++
	dir := filepath.Join(t.Dir(), "agents")
	earlier, _ := os.ReadDir(dir) // it holds this agent's transcript
	kept := filepath.Join(dir, fmt.Sprintf("rejected-%02d-%s-attempt%d.txt", len(earlier), t.Role.Name, t.rejected))
	content := fmt.Appendf(nil, "# %s, attempt %d\n# %v\n\n%s", t.Role.Name, t.rejected, problem, t.said)
	if err := disk.Write(kept, t.agent.Secrets.Hide(content)); err != nil {
		return err
	}
	return &Correction{
		Message: fmt.Sprintf("Your reply could not be read: %v. Do no more work. Restate the whole of it in the form you were given.", problem),
		About:   "form", Most: 1,
		Otherwise: unreadable("the %s agent's reply could not be read, even restated: %v", t.Role.Name, problem).Then("read %s", kept),
	}
}

// gaveUp is the verdict of an author that ended with BLOCKED or FAIL.
func gaveUp(word reply.Word, reason string) job.Verdict {
	reason = cmp.Or(reason, "no reason given")
	if word == reply.Blocked {
		return job.Say(job.Blocked, "%s", reason).Because(job.DesignBlocker)
	}
	return job.Say(job.Fail, "the agent gave up: %s", reason).Because(job.BuildFailed)
}

// refusals is a clause about the tools that the agent was denied, or "".
func (t *Turn) refusals() string {
	if len(t.agent.Denied) == 0 {
		return ""
	}
	return "; it was refused the use of " + text.List(t.agent.Denied)
}
