package role

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/git"
	"makegood/internal/pick"
)

// cannotPublish backs up the client's deny rules, which `git -C . push` would get past.
// Only this repository's remotes are closed, since tests may push to their own.
func cannotPublish(ctx context.Context, repo git.Repo) ([]string, error) {
	remotes, err := repo.Remotes(ctx)
	var env []string
	for _, name := range []string{"GH_TOKEN", "GH_ENTERPRISE_TOKEN"} {
		// gh is also git's credential helper, so git.sh puts the user's own value back for a fetch.
		env = append(env, name+"=agents-may-not-call-gh", "MAKEGOOD_FETCH_"+name+"="+os.Getenv(name))
	}
	n, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	configure := func(key, value string) {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", n, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", n, value))
		n++
	}
	for _, remote := range remotes {
		configure("url.agents-may-not-push://."+pick.If(remote.PushOnly, "insteadOf", "pushInsteadOf"), remote.URL)
	}
	configure("maintenance.auto", "false") // a commit could start a gc in the user's repository, which would then be killed
	return append(env, "GIT_CONFIG_COUNT="+strconv.Itoa(n)), err
}

//go:embed git.sh
var gitWithoutStash []byte

// cannotStash gives a PATH on which git refuses to stash in this repository. All
// its worktrees share one stash, so an agent's `git stash pop` could take the user's.
func cannotStash(repo git.Repo, env []string) (string, error) {
	var path string
	for _, pair := range env {
		if value, found := strings.CutPrefix(pair, "PATH="); found {
			path = value
		}
	}
	wrapper := repo.Private("bin/git")
	withWrapper := "PATH=" + filepath.Dir(wrapper) + string(filepath.ListSeparator) + path
	if there, _ := os.ReadFile(wrapper); bytes.Equal(there, gitWithoutStash) {
		return withWrapper, nil
	}
	return withWrapper, disk.WriteProgram(wrapper, gitWithoutStash)
}
