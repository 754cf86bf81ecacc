// Command tools is every tool of this folder in one program, which is the tool whose name it is called by.
// Installed with a link for each name, the tools share one copy of their libraries.
//
// The gates that read source with a lexer are only in cmd/, since loading the lexers would slow each start of every tool.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	agentcoproc "makegood/tools/agent-coproc"
	gatechecks "makegood/tools/gate-checks"
	gatescope "makegood/tools/gate-scope"
	"makegood/tools/learnings"
	runguard "makegood/tools/run-guard"
	runstate "makegood/tools/run-state"
	tddbranch "makegood/tools/tdd-branch"
	tddgithub "makegood/tools/tdd-github"
	tddqueue "makegood/tools/tdd-queue"
	tddsetup "makegood/tools/tdd-setup"
)

var tools = map[string]func(){
	"agent-coproc": agentcoproc.Main,
	"gate-checks":  gatechecks.Main,
	"gate-scope":   gatescope.Main,
	"learnings":    learnings.Main,
	"run-guard":    runguard.Main,
	"run-state":    runstate.Main,
	"tdd-branch":   tddbranch.Main,
	"tdd-github":   tddgithub.Main,
	"tdd-queue":    tddqueue.Main,
	"tdd-setup":    tddsetup.Main,
}

func main() {
	name := filepath.Base(os.Args[0])
	tool, known := tools[name]
	if !known {
		fmt.Fprintf(os.Stderr, "%s: call this program through a link that has a tool's name\nnext: tdd-setup --help\n", name)
		os.Exit(2)
	}
	tool()
}
