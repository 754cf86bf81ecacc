package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// The agent takes 2 s for each of three steps, 1 s for each of four reviews, and 2 s to verify.
const (
	agentSeconds = 12
	slowAgent    = `red() { append "$TEST" "expect add${N}_$1 \"\$(add${N}_$1 0)\" $1"; save "test(failing): $1"; }
build() { if [ "$TURN" -gt 3 ]; then finish; else sleep 2; step "$TURN" && announce "$TURN"; fi; }
step_review() { sleep 1; approve; }
review() { sleep 1; approve; }
verify() { sleep 2; observe; }`
)

// The whole suite is slow, and is counted. Single files take no time.
const countedSuite = `[ $# != 0 ] || { echo >>"$WORK/suites"; sleep %g; set -- tests/*.sh; }
status=0
expect() { [ "$2" = "$3" ] || status=1; }
for file in src/*.sh "$@"; do . "./$file"; done
exit $status
`

var schedules = []struct {
	documents    int
	words        string
	suiteSeconds float64
}{
	{3, "PACE=lockstep", 0.25},
	{3, "PACE=lockstep", 2},
	{6, "PACE=ahead", 0.25},
	{6, "PACE=ahead", 2},
	{6, "MODE=parallel PACE=ahead JOBS=6", 0.25},
}

// timeSchedules holds whole runs against doing every stage in turn, with one suite for each document and no overhead.
func timeSchedules(lab *lab) {
	fmt.Println("| Run | The suite takes | Share of the baseline | Suites for each document |\n|---|---|---|---|")
	for _, s := range schedules {
		w := lab.newWorld()
		w.write("agent.sh", slowAgent)
		w.write("repo/run-tests.sh", fmt.Sprintf(countedSuite, s.suiteSeconds))
		w.write("repo/makegood.toml", `test-only = "sh run-tests.sh {files}"`)
		for n := 1; n <= s.documents; n++ {
			w.write(fmt.Sprintf("repo/docs/tdd/%d-add.md", n), document(3)+fmt.Sprintf("\n## Touched files\n- `*/add%d.sh`\n", n))
		}
		w.sh("new-repo")
		start := time.Now()
		w.sh("implement " + s.words)
		each := time.Since(start).Seconds() / float64(s.documents)
		suites := strings.Count(string(must(os.ReadFile(filepath.Join(w.dir, "suites")))), "\n")
		fmt.Printf("| %d documents, `%s` | %g s ", s.documents, s.words, s.suiteSeconds)
		fmt.Printf("| %.2f | %.1f |\n", each/(agentSeconds+s.suiteSeconds), float64(suites)/float64(s.documents))
		w.remove()
	}
	fmt.Println()
}
