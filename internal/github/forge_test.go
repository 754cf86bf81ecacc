package github

import (
	"strings"
	"testing"

	"makegood/internal/git"
)

func TestWhichRepositoryGetsThePullRequest(t *testing.T) {
	for _, c := range []struct{ origin, other, ghHost, ghRepo, want string }{
		{origin: "https://github.com/o/r.git", want: "github.com/o/r"},
		{origin: "https://user:token@github.com/o/r.js/", want: "github.com/o/r.js"},
		{origin: "git@github.com:123/r.git", want: "github.com/123/r"},
		{origin: "ssh://git@ssh.github.com:443/o/r.git", want: "github.com/o/r"},
		{origin: "git@github-work:o/r", want: "github.com/o/r"},
		{origin: "git@github.com-work:o/r", want: "github.com/o/r"},
		{origin: "git@github.company.example:o/r", want: "github.company.example/o/r"},
		{origin: "git@code.example:o/r", ghHost: "code.example", want: "code.example/o/r"},
		{origin: "git@github.com:o/r", ghHost: "code.example", want: "github.com/o/r"},
		{origin: "git@github.com:fork/r", other: "git@github.com:o/r", want: "github.com/fork/r"},
		{origin: "/srv/r.git", other: "git@github.com:o/r", want: "github.com/o/r"},
		{origin: "/srv/r.git", ghRepo: "o/r", want: "github.com/o/r"},
		{origin: "/srv/r.git", ghRepo: "code.example/o/r", want: "code.example/o/r"},
		{origin: "git@gitlab.example:group/sub/r", other: "git@github.com:o/mirror"},
		{origin: "https://gitlab.example/github/r"},
		{origin: "github/o/r"},
	} {
		f, absent := chooseForge([]git.Remote{{Name: "other", URL: c.other}, {Name: "origin", URL: c.origin}}, c.ghHost, c.ghRepo)
		if got := strings.Trim(f.host+"/"+f.name, "/"); got != c.want || (absent == "") == (c.want == "") {
			t.Errorf("%+v: got %q (%s)", c, got, absent)
		}
	}
}
