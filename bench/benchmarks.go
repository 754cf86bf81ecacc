package main

import (
	"fmt"
	"strings"
)

const (
	addWorktree  = `git worktree add -q --detach "$WORK/copy"`
	dropCopy     = `git worktree remove --force "$WORK/copy" 2>/dev/null || :`
	readDocs     = `git ls-files -s docs/tdd | cut -d' ' -f2 | git cat-file --batch >/dev/null`
	readRecord   = `cat docs/tdd/.implement-logs/latest/state.d/* >/dev/null`
	listRuns     = `ls docs/tdd/.implement-logs/* >/dev/null`
	dropBranches = `git for-each-ref --format='delete %(refname)' refs/heads/build | git update-ref --stdin; git worktree prune`
	newRun       = dropBranches + `; rm -rf "$WORK"/.step-* "$WORK/alone" .agents`
)

var benchmarks = []benchmark{
	{"tdd-queue", "documents", "git reading them", 100, func(w *world, size int) (string, string) {
		w.sh("new-repo " + upTo(size))
		return "tdd-queue >/dev/null", readDocs
	}},
	{"tdd-queue parse", "steps", "cat", 500, func(w *world, size int) (string, string) {
		w.write("repo/long.md", document(size))
		return "tdd-queue parse long.md >/dev/null", "cat long.md >/dev/null"
	}},
	{"agent-coproc", "events", "cat to a file", 20_000, func(w *world, size int) (string, string) {
		const event = `{"type":"user","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"t","content":"ok"}]}}`
		// Made by the shell, since a child's peak memory starts from this process's own.
		w.sh(fmt.Sprintf(`{ yes '%s' | head -n %d; echo '{"type":"result","result":"VERIFY_RUNTIME: PASS"}'; } >"$WORK/events"`, event, size))
		w.write("bin/claude", "#!/bin/sh\nread -r prompt\ncat \"$WORK/events\"\ncat >/dev/null\n")
		w.sh(`new-repo 1; tdd-queue | tdd-branch open >"$WORK/job"`)
		return `agent-coproc verify <"$WORK/job" >/dev/null`, `cat "$WORK/events" | cat >"$WORK/copy"`
	}},
	{"gate-testfirst", "files", "git worktree add", 2000, func(w *world, size int) (string, string) {
		cycle(w, size)
		return "gate-testfirst --base main --no-cache >/dev/null", addWorktree
	}},
	{"gate-checks", "files", "git worktree add", 2000, func(w *world, size int) (string, string) {
		cycle(w, size)
		return "gate-checks --base main --no-cache >/dev/null", addWorktree
	}},
	{"gate-mutants", "files", "git worktree add", 2000, func(w *world, size int) (string, string) {
		cycle(w, size)
		return "gate-mutants --base main --no-cache >/dev/null", addWorktree
	}},
	{"gate-scope", "changed files", "git diff --numstat", 200, func(w *world, size int) (string, string) {
		w.sh("new-repo 1; git switch -qc work")
		fill(w, size)
		w.sh("commit 'many files'")
		return "gate-scope --base main --tdd docs/tdd/1-add.md --advisory >/dev/null 2>&1", "git diff --numstat main >/dev/null"
	}},
	{"tdd-branch open", "files", "git worktree add", 2000, func(w *world, size int) (string, string) {
		fill(w, size)
		w.sh(`new-repo 1; tdd-queue >"$WORK/job"`)
		w.reset = "tdd-branch clean; " + newRun + "; " + dropCopy
		return `tdd-branch open <"$WORK/job" >/dev/null`, addWorktree
	}},
	{"tdd-github publish", "jobs", "one gh call and push each", 2, func(w *world, size int) (string, string) {
		w.sh("new-repo " + upTo(size) + `; on-github; implement; run-state jobs >"$WORK/jobs"`)
		byHand := "for n in " + upTo(size) + "; do gh pr list --repo o/r --json number; git push -q origin main; done"
		return `tdd-github publish <"$WORK/jobs" >/dev/null`, byHand
	}},
	{"tdd-setup doctor", "documents", "git reading them", 100, func(w *world, size int) (string, string) {
		w.write("bin/claude", "#!/bin/sh\necho 2.1.358\n")
		w.sh("new-repo " + upTo(size))
		return "tdd-setup doctor >/dev/null", readDocs
	}},
	{"run-state status", "jobs", "cat of the record", 20, func(w *world, size int) (string, string) {
		w.sh("new-repo " + upTo(size) + "; tdd-queue | run-state start")
		return "run-state status >/dev/null", readRecord
	}},
	{"run-state report", "jobs", "cat of the record", 20, func(w *world, size int) (string, string) {
		w.sh("new-repo " + upTo(size) + "; tdd-queue | run-state start")
		return "run-state report >/dev/null", readRecord
	}},
	{"learnings review", "past runs", "ls of them", 100, func(w *world, size int) (string, string) {
		pastRuns(w, size)
		return "learnings review", listRuns
	}},
	{"run-guard", "children", "sh alone", 10, func(w *world, size int) (string, string) {
		w.sh("new-repo")
		children := fmt.Sprintf("sh -c 'for n in %s; do sh -c : & done; wait'", upTo(size))
		return "run-guard -- " + children, children
	}},
	{"TDD= stack", "documents", "the agent and one test run", 2, func(w *world, size int) (string, string) {
		w.sh("new-repo " + upTo(size))
		w.reset = newRun
		return "implement >/dev/null", alone(upTo(size), "build:1 step-review build:2 step-review build:3 verify review")
	}},
	{"TDD= steps", "steps", "the agent and one test run", 3, func(w *world, size int) (string, string) {
		w.write("repo/docs/tdd/1-add.md", document(size))
		w.write("agent.sh", fmt.Sprintf(`red() { append "$TEST" "expect add${N}_$1 \"\$(add${N}_$1 0)\" $1"; save "test(failing): $1"; }
build() { if [ "$TURN" -gt %d ]; then finish; else step "$TURN" && announce "$TURN"; fi; }`, size))
		w.sh("new-repo")
		w.reset = newRun
		var turns strings.Builder
		for step := range size {
			fmt.Fprintf(&turns, "build:%d step-review ", step+1)
		}
		return "implement >/dev/null", alone("1", turns.String()+"verify review")
	}},
	{"PLAN=", "phases", "the agent and one test run", 1, func(w *world, size int) (string, string) {
		overview := "# Adders\n\n## Phases\n\n| # | File |\n|---|---|\n"
		for n := 1; n <= size; n++ {
			overview += fmt.Sprintf("| %d | `%[1]d-add.md` |\n", n)
			w.write(fmt.Sprintf("plan/%d-add.md", n), fmt.Sprintf("# Add %d\n", n))
		}
		w.write("plan/overview.md", overview)
		w.write("agent.sh", `k=${MAKEGOOD_SLUG#1-}; k=${k%%-*}
implement() { code "$k" && report; }
write_tests() { append "$TEST" "expect add1_$k \"\$(add1_$k 0)\" $k" && report; }`)
		w.sh("new-repo")
		w.reset = newRun
		return `implement PLAN="$WORK/plan" >/dev/null`, alone(upTo(size), "implement write-tests refactor")
	}},
	{"TASK=", "files", "the agent and one test run", 200, func(w *world, size int) (string, string) {
		fill(w, size)
		w.sh("new-repo")
		w.reset = newRun
		return "implement 'TASK=add one' >/dev/null", alone("1", "criteria investigate challenge plan generate evaluate")
	}},
	{"implement-draft", "files", "git worktree add", 200, func(w *world, size int) (string, string) {
		fill(w, size)
		w.write("agent.sh", `draft() { sed s/@/1/g "$FIXTURES/tdd.md"; }`)
		w.sh("new-repo")
		w.reset = dropCopy
		return "implement implement-draft 'TASK=add one' >/dev/null", addWorktree
	}},
	{"implement-revise", "documents", "the agent and one test run", 1, func(w *world, size int) (string, string) {
		w.sh("new-repo " + upTo(size) + "; implement")
		w.reset = `rm -rf "$WORK/alone"`
		return "implement implement-revise TDD=docs/tdd/1-add.md NOTE=check >/dev/null", alone("1", "rework verify review")
	}},
	{"implement-status", "built branches", "git listing them", 2, func(w *world, size int) (string, string) {
		w.sh("new-repo " + upTo(size) + "; implement")
		return "implement implement-status >/dev/null", "git log --branches --no-walk >/dev/null"
	}},
	{"implement-clean", "built branches", "git listing them", 2, func(w *world, size int) (string, string) {
		w.sh("new-repo " + upTo(size) + "; implement")
		return "implement implement-clean DRY_RUN=1 >/dev/null", "git log --branches --no-walk >/dev/null"
	}},
	{"implement-stop, with none going", "past runs", "ls of them", 20, func(w *world, size int) (string, string) {
		pastRuns(w, size)
		return "implement implement-stop >/dev/null", listRuns
	}},
	{"implement-help", "files", "make alone", 200, func(w *world, size int) (string, string) {
		fill(w, size)
		w.sh("new-repo")
		return "implement implement-help >/dev/null", "make -n test >/dev/null"
	}},
	{"tdd-setup init", "files", "git status", 200, func(w *world, size int) (string, string) {
		fill(w, size)
		w.sh("new-repo")
		w.reset = "git checkout -q Makefile"
		return "tdd-setup init >/dev/null", "git status >/dev/null"
	}},
	{"ISSUE= tick", "tickets", "the agent and one test run", 2, func(w *world, size int) (string, string) {
		w.sh("new-repo; on-github; for n in " + upTo(size) + "; do issue new 'Add one'; done")
		w.reset = newRun + "; for n in " + upTo(size) + "; do issue $n unlabel 'plan review' || :; issue $n label ready; done"
		return "implement implement-tick >/dev/null", alone(upTo(size), "ticket-plan")
	}},
}

func upTo(n int) string {
	var numbers strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprint(&numbers, i, " ")
	}
	return strings.TrimSpace(numbers.String())
}

func document(steps int) string {
	var d strings.Builder
	d.WriteString("# TDD 1: Adders\nStatus: draft\n\n## Sequencing / implementation plan\n")
	for step := 1; step <= steps; step++ {
		fmt.Fprintf(&d, "%d. `add1_%[1]d` prints its argument plus %[1]d.\n", step)
	}
	return d.String()
}

func fill(w *world, files int) {
	for n := range files {
		w.write(fmt.Sprintf("repo/data/%d/%d.txt", n/100, n), strings.Repeat(fmt.Sprintln("line of file", n), 20))
	}
}

func pastRuns(w *world, runs int) {
	w.sh("new-repo 1; run=$(tdd-queue | run-state start); for n in " + upTo(runs) + `; do cp -R "$run" "$run-$n"; done`)
}

// cycle is one honest red and green, in a repository of that many files whose tests take no time.
func cycle(w *world, files int) {
	fill(w, files)
	w.sh(`new-repo; git switch -qc work
		echo 'expect triple "$(triple 4)" 12' >tests/triple.sh; commit 'test(failing): triple'
		echo 'triple() { echo $(($1 * 3)); }' >src/triple.sh; commit 'triple'`)
	w.reset = dropCopy
}

// alone plays the scripted agent's turns, given as role or role:turn, with no makegood around them.
func alone(jobs, turns string) string {
	return fmt.Sprintf(`git clone -q . "$WORK/alone"; cd "$WORK/alone"
		export MAKEGOOD_BASE=HEAD MAKEGOOD_HEAD=HEAD MAKEGOOD_STEP=1
		for n in %s; do
			for turn in %s; do
				case $turn in *:*) ;; *) turn=$turn:1 ;; esac
				echo 'STEP_REVIEW: PASS' | TURN=${turn#*:} MAKEGOOD_ROLE=${turn%%:*} MAKEGOOD_SLUG=$n-add sh "$SCRIPTED_AGENT/${turn%%:*}.sh" >/dev/null
			done
			make -s test
		done`, jobs, turns)
}
