package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"makegood/internal/disk"
	"makegood/internal/fault"
	"makegood/internal/secret"
)

// Remote is one address of a remote, as it is configured.
type Remote struct {
	Name, URL string
	PushOnly  bool
}

// Remotes lists the addresses of every remote.
// It asks git once in a process, so a caller may start it early.
func (r Repo) Remotes(ctx context.Context) ([]Remote, error) {
	once, _ := knownRemotes.LoadOrStore(r.Common, sync.OnceValues(func() ([]Remote, error) { return r.readRemotes(ctx) }))
	return once.(func() ([]Remote, error))()
}

var knownRemotes sync.Map

func (r Repo) readRemotes(ctx context.Context) (remotes []Remote, err error) {
	out, _, err := r.ask(ctx, "config", "--get-regexp", `^remote\..*\.(push)?url$`)
	for line := range strings.Lines(out) {
		key, url, _ := strings.Cut(strings.TrimSpace(line), " ")
		name, kind, _ := strings.CutLast(strings.TrimPrefix(key, "remote."), ".")
		remotes = append(remotes, Remote{name, url, kind == "pushurl"})
	}
	return remotes, err
}

// RewrittenRemotes lists the address that each remote is fetched from, after insteadOf has been applied.
func (r Repo) RewrittenRemotes(ctx context.Context) (remotes []Remote, err error) {
	out, err := r.run(ctx, "remote", "--verbose")
	for line := range strings.Lines(out) {
		name, rest, _ := strings.Cut(line, "\t")
		if url, _, isFetch := strings.Cut(rest, " (fetch)"); isFetch {
			remotes = append(remotes, Remote{Name: name, URL: url})
		}
	}
	return remotes, err
}

// RemoteSettings gives one setting, such as "gh-resolved", of each remote that has it.
func (r Repo) RemoteSettings(ctx context.Context, key string) (map[string]string, error) {
	out, _, err := r.ask(ctx, "config", "--get-regexp", `^remote\..*\.`+key+"$")
	values := map[string]string{}
	for line := range strings.Lines(out) {
		name, value, _ := strings.Cut(strings.TrimPrefix(line, "remote."), "."+key+" ")
		values[name] = strings.TrimSpace(value)
	}
	return values, err
}

// Credentials are those that git and gh may use: the environment's, and the passwords in the remotes' addresses.
func (r Repo) Credentials(ctx context.Context) secret.Set {
	found := secret.InEnv(os.Environ())
	remotes, _ := r.Remotes(ctx) // without them a password is still known by its place in a URL
	for _, remote := range remotes {
		found = append(found, secret.InAddress(remote.URL)...)
	}
	return found
}

const networkTimeout = 10 * time.Minute

// online runs a command that talks to origin. Its complaints may quote an address or a header.
func (r Repo) online(ctx context.Context, c call, args ...string) (string, error) {
	// A prompt that is answered when a run starts would be left unanswered at its end.
	c.timeout, c.alone = networkTimeout, true
	c.env = []string{"GIT_TERMINAL_PROMPT=0", "LANGUAGE=en"}
	out, err := r.call(ctx, c, args...)
	if err == nil {
		return out, nil
	}
	err = r.Credentials(ctx).HideError(err)
	if refusedLogin().MatchString(err.Error()) {
		err = fault.New(signIn, "%w", err)
	}
	return out, err
}

// OriginDefault asks origin for its default branch; it is "" if origin names none.
func (r Repo) OriginDefault(ctx context.Context) (string, error) {
	out, err := r.online(ctx, call{}, "ls-remote", "--symref", "origin", "HEAD")
	if line, found := strings.CutPrefix(out, "ref: refs/heads/"); found {
		return strings.Fields(line)[0], err
	}
	return "", err
}

// Fetch updates origin's branches that match the patterns, each of which holds one "*".
func (r Repo) Fetch(ctx context.Context, patterns ...string) error {
	args := []string{
		"-c", "core.logAllRefUpdates=true", // for Dropped
		"fetch", "--quiet", "--prune", "--no-prune-tags", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "origin",
	}
	for _, pattern := range patterns {
		args = append(args, "+refs/heads/"+pattern+":refs/remotes/origin/"+pattern)
	}
	turn, err := disk.Lock(ctx, r.Private("fetch.lock")) // two fetches trip over a ref
	if err != nil {
		return err
	}
	defer turn.Close()
	return r.amongOthers(ctx, func() error {
		_, err := r.online(ctx, call{}, args...)
		return err
	})
}

// OnOrigin is where a branch was when it was last fetched, or "".
func (r Repo) OnOrigin(ctx context.Context, branch string) Hash {
	commit, _ := r.lookUp(ctx, "refs/remotes/origin/"+branch+"^{commit}")
	return commit
}

// PrePushHook is the program that git would run before a push from this checkout, or "".
func (r Repo) PrePushHook(ctx context.Context) (string, error) {
	folder, err := r.hooksFolder(ctx)
	hook := filepath.Join(folder, "pre-push")
	if err != nil || !isProgram(hook) {
		return "", err
	}
	return hook, nil
}

// Push puts a commit on origin's branch, and nothing else, never by force. Only package push may call it.
// The hook, unless it is "", runs in this checkout: it may upload large files or run the tests.
func (r Repo) Push(ctx context.Context, ref Ref, hook string) error {
	args := []string{"push", "--quiet", "--no-follow-tags", "origin", string(ref.Commit) + ":refs/heads/" + ref.Branch}
	if hook != "" {
		args = append([]string{"-c", "core.hooksPath=" + filepath.Dir(hook)}, args...)
	}
	_, err := r.online(ctx, call{hooks: hook != ""}, args...)
	return err
}
