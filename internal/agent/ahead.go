package agent

import (
	"context"
	"os"

	"makegood/internal/config"
)

// StartAhead lets Claude Code load for a new session while there is nothing to send yet, which costs nothing.
// Called again, it replaces a client that has died meanwhile, or whose budget others have spent from.
func (c *Conversation) StartAhead(ctx context.Context) error {
	if c.agent.Client != config.Claude { // the others may go on without a message
		return nil
	}
	budget, err := c.budget()
	if err != nil || c.unasked && budget == c.granted && c.client.isAlive() {
		return err
	}
	if c.unasked {
		if err := c.dismiss(); err != nil {
			return err
		}
	}
	if err := c.connect(ctx, budget); err != nil {
		c.session = ""
		return err
	}
	c.unasked, c.granted = true, budget
	return nil
}

// dismiss ends a client that was never asked, and leaves no session and no transcript of it.
func (c *Conversation) dismiss() error {
	defer os.Remove(c.client.log.file.Name())
	c.unasked, c.session = false, ""
	return c.hangUp(0)
}
