package github

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"makegood/internal/git"
	"makegood/internal/proc"
	"makegood/internal/text"
)

// Absent says why there is no GitHub to talk to.
type Absent string

// The reasons.
const (
	NoOrigin    Absent = "there is no remote named origin"
	NoRemote    Absent = "no remote is on GitHub"
	OtherOrigin Absent = "origin is not on GitHub"
	NoGH        Absent = "gh is not installed"
)

// Repository is one repository on one host.
type Repository struct{ Host, Name string }

func (r Repository) owner() string {
	owner, _, _ := strings.Cut(r.Name, "/")
	return owner
}

const publicHost = "github.com"

var (
	remoteAddress = text.Pattern(`^(?:([\w+]+)://(?:[^/]+@)?(\w[\w.-]*)(?::\d+)?/|(?:[^@/]+@)?(\w[\w.-]*):/?)(.*?)(?:\.git)?/?$`)
	// The last two are ssh aliases, such as github.com-work and github-work, which ssh may know only under core.sshCommand.
	publicAlias = text.Pattern(`^(([\w.-]+\.)?github\.com|github\.com[-_][\w-]+|[\w-]*github[\w-]*)$`)
	sshHostname = text.Pattern(`(?m)^hostname (\S+)`)
)

// Find gives the client for a checkout. With NoGH it still names the repository.
func Find(ctx context.Context, repo git.Repo) (*Client, Absent, error) {
	configured, err := repo.Remotes(ctx)
	if err != nil {
		return nil, "", err
	}
	if !slices.ContainsFunc(configured, func(r git.Remote) bool { return r.Name == "origin" }) {
		return nil, NoOrigin, nil
	}
	// An address counts as insteadOf rewrites it, as with gh. If that leads to a mirror, it counts as it is written.
	rewritten, err := repo.RewrittenRemotes(ctx)
	if err != nil {
		return nil, "", err
	}
	remotes := slices.DeleteFunc(slices.Concat(rewritten, configured), func(r git.Remote) bool { return r.PushOnly })
	hosted := hostedRemotes(ctx, remotes)
	origin := originOf(remotes, hosted)
	base, chosen := named(os.Getenv("GH_REPO"), cmp.Or(os.Getenv("GH_HOST"), publicHost))
	if !chosen && origin == (Repository{}) {
		return nil, absence(remotes), nil
	}
	if !chosen {
		if base, chosen, err = setAsDefault(ctx, repo, hosted); err != nil {
			return nil, "", err
		}
	}
	c := &Client{Repository: cmp.Or(base, hosted["upstream"], origin), repo: repo}
	if origin.Host == c.Host && !strings.EqualFold(origin.Name, c.Name) {
		c.Fork = origin.Name
	} else if !chosen {
		c.Repository = origin
	}
	if !proc.Found("gh") {
		return c, NoGH, nil
	}
	return c, "", c.confirmFork(ctx, chosen)
}

// hostedRemotes gives the repository of each remote that is on GitHub.
func hostedRemotes(ctx context.Context, remotes []git.Remote) map[string]Repository {
	hosted := map[string]Repository{}
	for _, remote := range remotes {
		if _, known := hosted[remote.Name]; known {
			continue
		}
		if r, found := repositoryAt(ctx, remote.URL); found {
			hosted[remote.Name] = r
		}
	}
	return hosted
}

// originOf lets another remote stand for an origin that is a folder. Beside one on another host they are mirrors, which lack the branch.
func originOf(remotes []git.Remote, hosted map[string]Repository) Repository {
	if r, found := hosted["origin"]; found || absence(remotes) == OtherOrigin {
		return r
	}
	for _, remote := range remotes {
		if r, found := hosted[remote.Name]; found {
			return r
		}
	}
	return Repository{}
}

func absence(remotes []git.Remote) Absent {
	if slices.ContainsFunc(remotes, func(r git.Remote) bool { return r.Name == "origin" && remoteAddress().MatchString(r.URL) }) {
		return OtherOrigin
	}
	return NoRemote
}

func repositoryAt(ctx context.Context, address string) (Repository, bool) {
	match := remoteAddress().FindStringSubmatch(address)
	if match == nil || strings.Count(match[4], "/") != 1 {
		return Repository{}, false
	}
	scheme, host, name := match[1], strings.ToLower(match[2]+match[3]), match[4]
	if host != publicHost && (scheme == "" || strings.Contains(scheme, "ssh")) {
		host = behindAlias(ctx, host)
	}
	ghHost := strings.ToLower(os.Getenv("GH_HOST"))
	if host != ghHost && publicAlias().MatchString(host) {
		host = publicHost
	}
	return Repository{host, name}, host == ghHost || strings.Contains(host, "github") || strings.HasSuffix(host, ".ghe.com")
}

// behindAlias asks ssh which host a name stands for. That only reads its settings.
func behindAlias(ctx context.Context, host string) string {
	out, _ := proc.Cmd{Args: []string{"ssh", "-G", host}}.Output(ctx) // without ssh there is no alias
	if match := sshHostname().FindSubmatch(out); match != nil {
		return strings.ToLower(string(match[1]))
	}
	return host
}

// named reads [HOST/]OWNER/NAME.
func named(name, host string) (Repository, bool) {
	switch parts := strings.Split(name, "/"); len(parts) {
	case 2:
		return Repository{host, name}, true
	case 3:
		return Repository{parts[0], parts[1] + "/" + parts[2]}, true
	}
	return Repository{}, false
}

// setAsDefault is the repository that `gh repo set-default` chose.
func setAsDefault(ctx context.Context, repo git.Repo, hosted map[string]Repository) (r Repository, chosen bool, err error) {
	settings, err := repo.RemoteSettings(ctx, "gh-resolved")
	for remote, value := range settings {
		if r, chosen = hosted[remote]; chosen && value != "base" {
			r, chosen = named(value, r.Host)
		}
		if chosen {
			break
		}
	}
	return r, chosen, err
}

// confirmFork asks, because a remote named upstream may be a template, and a chosen repository may be origin under a new name.
func (c *Client) confirmFork(ctx context.Context, chosen bool) error {
	if c.Fork == "" {
		return nil
	}
	origin := struct{ Fork bool }{true}
	if err := c.request(ctx, "GET", "repos/"+c.Fork, nil, &origin); err != nil || origin.Fork {
		return err
	}
	if !chosen {
		c.Name = c.Fork
	}
	c.Fork = ""
	return nil
}
