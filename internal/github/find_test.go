package github

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"makegood/internal/git"
)

const (
	// It knows one alias, and answers as ssh -G does.
	ssh = "#!/bin/sh\ncase $2 in work) echo 'hostname ssh.github.com' ;; *) echo \"hostname $2\" ;; esac\n"
	gh  = "#!/bin/sh\ncase $2 in repos/me/r) echo '{\"fork\": true}' ;; *) echo '{\"fork\": false}' ;; esac\n"
)

func TestWhichRepositoryGetsThePullRequest(t *testing.T) {
	bin := t.TempDir()
	for name, script := range map[string]string{"ssh": ssh, "gh": gh} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte(script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	const upstream = "[remote \"upstream\"]\nurl = git@github.com:o/r\n"
	for _, c := range []struct{ origin, more, ghHost, ghRepo, want string }{
		{origin: "https://github.com/o/r.git", want: "github.com/o/r"},
		{origin: "https://user:token@github.com/o/r.js/", want: "github.com/o/r.js"},
		{origin: "git@github.com:123/r.git", want: "github.com/123/r"},
		{origin: "ssh://git@ssh.github.com:443/o/r.git", want: "github.com/o/r"},
		{origin: "git@github-work:o/r", want: "github.com/o/r"},
		{origin: "git@github.com-work:o/r", want: "github.com/o/r"},
		{origin: "git@work.github.com:o/r", want: "github.com/o/r"},
		{origin: "git@work:o/r", want: "github.com/o/r"},
		{origin: "hub:o/r", more: "[url \"https://github.com/\"]\ninsteadOf = hub:", want: "github.com/o/r"},
		{origin: "https://github.com/o/r", more: "[url \"/srv/\"]\ninsteadOf = https://github.com/", want: "github.com/o/r"},
		{origin: "git@github.company.example:o/r", want: "github.company.example/o/r"},
		{origin: "git@code.example:o/r", ghHost: "code.example", want: "code.example/o/r"},
		{origin: "git@github.com:o/r", ghHost: "code.example", want: "github.com/o/r"},
		{origin: "git@github.com:me/r", more: upstream, want: "github.com/o/r from me/r"},
		{origin: "git@github.com:me/r", more: "gh-resolved = o/r", want: "github.com/o/r from me/r"},
		{origin: "git@github.com:me/r", ghRepo: "o/r", want: "github.com/o/r from me/r"},
		{origin: "git@github.com:me/r", more: "gh-resolved = base\n" + upstream, want: "github.com/me/r"},
		{origin: "git@github.com:me/from-a-template", more: upstream, want: "github.com/me/from-a-template"},
		{origin: "/srv/r.git", more: upstream, want: "github.com/o/r"},
		{origin: "/srv/r.git", ghRepo: "o/r", want: "github.com/o/r"},
		{origin: "/srv/r.git", ghRepo: "code.example/o/r", want: "code.example/o/r"},
		{origin: "git@gitlab.example:group/sub/r", more: upstream, want: string(OtherOrigin)},
		{origin: "https://gitlab.example/github/r", want: string(OtherOrigin)},
		{origin: "github/o/r", want: string(NoRemote)},
	} {
		t.Setenv("GH_HOST", c.ghHost)
		t.Setenv("GH_REPO", c.ghRepo)
		client, absent, err := Find(t.Context(), repoWith(t, "[remote \"origin\"]\nurl = "+c.origin+"\n"+c.more+"\n"))
		got := string(absent)
		if client != nil {
			got = strings.TrimSuffix(client.Host+"/"+client.Name+" from "+client.Fork, " from ")
		}
		if got != c.want || err != nil {
			t.Errorf("%+v: got %q (%v)", c, got, err)
		}
	}
}

func repoWith(t *testing.T, config string) git.Repo {
	dir := t.TempDir()
	repo := git.Repo{Dir: dir, Common: filepath.Join(dir, ".git")}
	if out, err := exec.Command("git", "init", "--quiet", "--template=", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if err := os.WriteFile(filepath.Join(repo.Common, "config"), []byte(config), 0o644); err != nil {
		t.Fatal(err)
	}
	return repo
}
