#!/bin/sh
# Runs the real pipeline on project/, in a temporary repository, with the scripts in agent/ as the agent.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
demo=$(mktemp -d "${TMPDIR:-/tmp}/makegood-demo.XXXXXX")
demo=$(cd "$demo" && pwd -P)
mkdir "$demo/bin" "$demo/home"
(cd "$here/../scripted-agent" && go build -buildvcs=false -o "$demo/bin/claude" .)
cp -R "$here/project" "$demo/tab"
printf '[user]\nname = Scripted Agent\nemail = demo@example.com\n' >"$demo/home/.gitconfig"

# Of the user's environment only the programs and Go's build cache come along: no key, no git settings.
path=$demo/bin:$(go env GOROOT)/bin:$PATH cache=$(go env GOCACHE)
apart() {
	env -i PATH="$path" HOME="$demo/home" TMPDIR="${TMPDIR:-/tmp}" GIT_CONFIG_NOSYSTEM=1 \
		GOCACHE="$cache" GOFLAGS=-trimpath GOPROXY=off GOTOOLCHAIN=local CGO_ENABLED=0 SCRIPTED_AGENT="$here/agent" \
		THROUGHLINE_BUILD_MODEL=script-1 THROUGHLINE_REVIEW_MODEL=script-2 THROUGHLINE_RUNTIME_VERIFY_MODEL=script-3 "$@"
}
cd "$demo/tab"
apart sh -c 'git init -q && git symbolic-ref HEAD refs/heads/main && git add -A && git commit -qm "Add up a bill"'

cat <<'INTRO'
The project is tab, a Go program that adds up a bill. Its design document asks
for a way to split the bill without losing a cent.

The agent is scripted: no model runs and nothing is paid. The pipeline is real.
In step 2 the script cheats, by bending its test to fit wrong code.
It also leaves a test that asserts nothing, which a planted fault shows up.

$ make implement TDD=docs/tdd/0001-split.md
INTRO
apart make -f "$(apart tdd-setup mk)" implement TDD=docs/tdd/0001-split.md

logs=docs/tdd/.implement-logs/latest
cat <<OUTRO

Where to look (all of it is in $demo, yours to delete):
  cd $demo/tab
  cat $logs/report.md     # what was shown, and how
  git log -p --reverse --branches ^main            # red, green, and the flip
OUTRO
