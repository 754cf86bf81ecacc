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

// forge is one repository on GitHub.
type forge struct{ host, name, dir string }

const publicHost = "github.com"

var (
	remoteAddress = text.Pattern(`^(?:\w+://(?:[^@/]+@)?([\w.-]+)(?::\d+)?/|(?:[^@/]+@)?([\w.-]+):/?)(.*?)(?:\.git)?/?$`)
	// Names such as github-work and github.com-work are ssh aliases.
	publicAlias = text.Pattern(`^((ssh\.|www\.)?github\.com([-_][\w-]+)?|[\w-]*github[\w-]*)$`)
)

// findForge's second result says why there is none.
func findForge(ctx context.Context, repo git.Repo) (f forge, absent string, err error) {
	remotes, err := repo.Remotes(ctx)
	if f, absent = chooseForge(remotes, os.Getenv("GH_HOST"), os.Getenv("GH_REPO")); absent == "" && !proc.Found("gh") {
		absent = "gh is not installed"
	}
	f.dir = repo.Dir
	return f, absent, err
}

// chooseForge goes by GH_REPO, then origin. Other remotes count only if origin is a folder:
// beside an origin on another host they are mirrors, which lack the branch.
func chooseForge(remotes []git.Remote, ghHost, ghRepo string) (f forge, absent string) {
	origin := slices.IndexFunc(remotes, func(r git.Remote) bool { return r.Name == "origin" })
	if origin < 0 {
		return f, noOrigin
	}
	switch parts := strings.Split(ghRepo, "/"); len(parts) {
	case 2:
		return forge{host: cmp.Or(ghHost, publicHost), name: ghRepo}, ""
	case 3:
		return forge{host: parts[0], name: parts[1] + "/" + parts[2]}, ""
	}
	absent = "no remote is on GitHub"
	if remoteAddress().MatchString(remotes[origin].URL) {
		remotes, absent = remotes[origin:origin+1], "origin is not on GitHub"
	}
	for _, remote := range remotes {
		match := remoteAddress().FindStringSubmatch(remote.URL)
		if match == nil || strings.Count(match[3], "/") != 1 {
			continue
		}
		switch host := strings.ToLower(match[1] + match[2]); {
		case host != ghHost && publicAlias().MatchString(host):
			return forge{host: publicHost, name: match[3]}, ""
		case host == ghHost || strings.Contains(host, "github") || strings.HasSuffix(host, ".ghe.com"):
			return forge{host: host, name: match[3]}, ""
		}
	}
	return f, absent
}

const noOrigin = "there is no remote named origin"
