package run

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"makegood/internal/config"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/record"
	"makegood/internal/text"
)

// allowsMore reports whether the setting that halted the job has been raised since.
func (s resumption) allowsMore(e *record.Entry) bool {
	was, now := s.Config.Rework, snapshot(s.on.Settings, s.Budget).Rework
	if e.Cause == job.Structural {
		return e.SavedRework() != "" && now.Tolerance > was.Tolerance
	}
	return (e.Cause == job.BudgetExhausted || e.Cause == job.RedChecks) && now.Max > was.Max
}

// The halts whose advice is to change a setting.
var aboutSettings = []job.Cause{job.SpendCap, job.TimedOut, job.ScopeExceeded, job.BudgetExhausted, job.RedBase, job.NothingBuilt}

// unheededSettings refuses to pay for the same halt again when the user has changed their settings where a run does not read them.
func (s resumption) unheededSettings(ctx context.Context, e *record.Entry) string {
	own := filepath.Join(s.Repo.Dir, config.FileName)
	info, absent := os.Stat(own)
	if absent != nil || s.settingsFile != "" || !slices.Contains(aboutSettings, e.Cause) || info.ModTime().Unix() < e.UpdatedAt {
		return ""
	}
	content, _ := os.ReadFile(own)                          // it has just been seen
	pulled, _ := s.Repo.MergeBase(ctx, "HEAD", s.on.Commit) // a checkout that is only behind has changed nothing
	for _, commit := range pick.If(s.Mode == job.Here, []git.Hash{e.Base}, []git.Hash{pulled, s.on.Commit}) {
		if known, err := s.Repo.File(ctx, commit, config.FileName); err != nil || text.Decode(known.Data) == text.Decode(content) {
			return ""
		}
	}
	resume := s.GoOn("implement RESUME=1 CONFIG=" + config.FileName)
	if s.Mode == job.Here {
		return "the run keeps the " + config.FileName + " that it began with, unless you name yours: " + resume
	}
	return fmt.Sprintf("your %s is not the one on %s, which counts; push it there, or name it: %s", config.FileName, s.on.Name(), resume)
}
