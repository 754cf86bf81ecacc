package cli

import (
	"fmt"
	"os"
	"strings"

	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/render"
	"makegood/internal/text"
)

// tellActions adds annotations and a step summary when a gate runs under GitHub Actions.
func tellActions(repo git.Repo, stage job.Stage, v *job.Verdict) {
	if os.Getenv("GITHUB_ACTIONS") != "true" {
		return
	}
	message := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\n", "%0A", ":", "%3A", ",", "%2C")
	annotate := func(level, file, words string) {
		if file != "" {
			file = "file=" + property.Replace(repo.FromTop(file)) + ","
		}
		Say("::%s %stitle=makegood %s::%s", level, file, stage, message.Replace(words))
	}
	level := "warning"
	if !v.Status.OK() {
		level = "error"
		annotate(level, "", strings.TrimSpace(fmt.Sprintf("%s %s\n%s", v.Status, v.Reason, v.Next)))
	}
	if v.Status == job.Skip && v.Next != "" { // advice
		annotate(level, "", v.Reason+"\n"+v.Next)
	}
	for _, path := range v.Undeclared {
		annotate(level, path, "changed, but not declared")
	}
	for _, over := range v.Oversize {
		annotate(level, over.Path, fmt.Sprintf("%d lines changed, over the bound of %d", over.Lines, over.Bound))
	}
	for _, spot := range v.Spots() {
		Say("::%s file=%s,line=%d,title=makegood %s::%s",
			level, property.Replace(repo.FromTop(spot.Path)), spot.Line, stage, message.Replace(strings.TrimSpace(spot.What+"\n"+spot.Diff)))
	}
	for _, e := range v.Exceptions {
		annotate("notice", "", fmt.Sprintf("%s in %s: %s", e.Kind, e.Commit.Short(), e.Why))
	}
	for _, e := range v.Evidence {
		if e.Flaky && len(v.FlakyTests) == 0 {
			annotate("warning", "", "flaky: "+e.Run())
		}
	}
	for _, name := range v.FlakyTests[:min(len(v.FlakyTests), 10)] { // GitHub shows no more warnings than that
		annotate("warning", "", "flaky: "+text.Line(name, 200))
	}
	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" {
		summary, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
		if err == nil {
			defer summary.Close()
			_, err = summary.WriteString(render.Gate(stage, v))
		}
		if err != nil {
			Say("the step summary was not written: %v", err)
		}
	}
}
