package agent

import (
	"bytes"
	"fmt"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/job"
	"makegood/internal/proc"
	"makegood/internal/text"
)

// command drives a line of shell that reads a prompt and prints a reply. It
// remembers nothing, so each turn is sent all that came before.
type command struct {
	*Conversation
	history string
	reply   bytes.Buffer
}

// tempFail is EX_TEMPFAIL, the status of a command that wants to be tried again.
const tempFail = 75

func (c *command) launch(float64) (proc.Cmd, error) {
	c.session = "in history"
	return proc.Cmd{Args: proc.Sh(c.agent.Name)}, nil
}

func (c *command) say(message string) error {
	if c.resumed {
		c.history += "\n\n## The next message to you\n\n"
	}
	c.history += message
	c.reply.Reset()
	return c.client.sendOnly(strings.TrimRight(c.history, "\n") + "\n")
}

func (*command) sift(line []byte) ([]byte, bool) {
	if len(line) == 0 {
		return nil, false
	}
	kept, _ := disk.JSON(map[string]string{"type": "output", "text": string(line)}) // strings always encode
	return kept, true
}

func (c *command) hear(line []byte) (*ending, error) {
	c.reply.Write(line)
	return nil, nil
}

func (c *command) exited(e exit) (*ending, error) {
	if e.status != 0 {
		t := &trouble{cause: job.AgentError, detail: text.Line(fmt.Sprintf("it ended with status %d. %s", e.status, e.stderr), 400)}
		if e.status == tempFail || e.status > 128 {
			t.cause = job.Transient
		}
		return &ending{trouble: t}, nil
	}
	c.history += "\n\n## Your reply\n\nWhatever you did before this reply is still in the checkout.\n\n" + text.Fence("text", c.reply.String())
	return &ending{reply: c.reply.String()}, c.charge(job.Spend{Model: c.agent.String(), Unpriced: true})
}
