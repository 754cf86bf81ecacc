package git

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// One reader serves a whole process, which may live as long as a builder, so it must never answer from the past, nor be missed.
func TestAnOpenReaderSeesWhatHasChanged(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", "/dev/null")
	t.Cleanup(CloseReaders)
	repo := Repo{Dir: t.TempDir()}
	const commit = "git -c user.name=dev -c user.email=dev@example.com commit -q --allow-empty -m next"
	for _, change := range []string{
		"git init -q -b main",
		commit + " && git branch work",
		"git pack-refs --all",
		commit + " && git branch -f work",
		commit + " && git branch -f work && git gc -q --prune=now",
		"git branch -q -D work",
		"kill $READER",
	} {
		sh := exec.Command("sh", "-ec", change)
		if open := readers.at[repo.Dir]; open != nil {
			sh.Env = append(os.Environ(), fmt.Sprint("READER=", open.process.Pid))
		}
		sh.Dir = repo.Dir
		if out, err := sh.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", change, err, out)
		}
		want, err := repo.Resolve(t.Context(), "refs/heads/work")
		if err != nil {
			t.Fatal(err)
		}
		found, err := repo.Objects(t.Context(), "work:no\nsuch file", "refs/heads/work")
		if err != nil || found[0].Hash != "" || found[1].Hash != want {
			t.Fatalf("after %s: got %v and %v, want nothing and %s", change, found, err, want)
		}
	}
}
