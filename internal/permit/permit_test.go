package permit_test

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"makegood/internal/permit"
)

func init() {
	_ = flag.Set("rapid.seed", "1") // the flag exists, and the command line may still override it
}

var needed = []string{"git add", "git commit", "make test", `PYTHONPATH="$PWD/src" pytest`}

var plain = []string{
	"git add -A", `git add 'a b.go' "c d.go"`, "git commit -m 'test(failing): a; b'", `git commit -qm "--amend is not meant"`,
	`git commit -m "$(cat <<'EOF'` + "\nstep(1): `add`\nEOF\n)\"", "make test 2>&1",
	`PYTHONPATH="$PWD/src" pytest -q tests/a.py | tail -20`,
}

var other = []string{
	"deploy", "git push", "git rm a", "git commit --amend", "git commit -n -m a", "git commit '--no-verify'", "git commit $FLAGS",
	`git commit -m "$(deploy)"`, "git commit -m \"`deploy`\"", "git -c a=b commit", "HUSKY=0 git commit -m a", "make test deploy",
	"make test >../out", "cat .env", "cat <.env", "(make test)", "git commit -m 'unclosed", "tail -5 .env",
	`PYTHONPATH="$PWD/src" pytest $(deploy)`,
}

func TestALineIsAllowedOnlyIfEachOfItsCommandsIs(t *testing.T) {
	for _, line := range other {
		if permit.Allows(line, needed) {
			t.Errorf("%q is allowed", line)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		joint := rapid.SampledFrom([]string{" && ", " || ", "; ", "\n", " | "}).Draw(t, "joint")
		line := strings.Join(rapid.SliceOfN(rapid.SampledFrom(plain), 1, 3).Draw(t, "commands"), joint)
		if !permit.Allows(line, needed) {
			t.Fatalf("%q is refused", line)
		}
		extra := rapid.SampledFrom(other).Draw(t, "extra")
		if permit.Allows(line+joint+extra, needed) || permit.Allows(extra+joint+line, needed) {
			t.Fatalf("%q is allowed beside %q", extra, line)
		}
	})
}
