package git

import (
	"context"
	"time"

	"makegood/internal/fault"
	"makegood/internal/text"
)

// Oldest is the first git that can merge without a checkout.
const Oldest = "2.38"

// CheckVersion fails if git is too old.
func CheckVersion(ctx context.Context) error {
	said, err := Repo{}.command(call{}, "--version").Output(ctx)
	if err == nil && text.IsOlder(string(said), Oldest) {
		return fault.Input("install git "+Oldest+" or later", "%s is too old", text.Line(string(said), 80))
	}
	return err
}

// CheckSigning signs a throwaway commit as a run would: with nobody there to type a passphrase.
func (r Repo) CheckSigning(ctx context.Context, timeout time.Duration, on Hash) error {
	h, err := r.habits(ctx)
	if err != nil || !h.signs {
		return err
	}
	_, err = r.signed(ctx, call{stdin: "trial", timeout: timeout, alone: true, env: []string{"GPG_TTY="}}, commitArgs(on+"^{tree}", nil))
	return err
}

var refusedLogin = text.Pattern(`(?i)could not read (username|password)|authentication failed|permission\b.*\bdenied|` +
	`host key verification failed|returned error: 40[13]|write access\b.*\bnot granted`)

// CheckPush fails if origin wants a password for a push, or turns the user away. Other trouble may be over by then. Nothing is sent.
func (r Repo) CheckPush(ctx context.Context, commit Hash) error {
	_, err := r.online(ctx, call{}, "push", "--dry-run", "--quiet", "--no-follow-tags", "origin", string(commit)+":refs/heads/makegood-trial")
	if fault.Next(err) == signIn {
		return err
	}
	return nil
}

const signIn = "make sure that you may push to origin, and that git needs no prompt: " +
	"`gh auth setup-git` or a credential helper for https, `ssh-add` for ssh"
