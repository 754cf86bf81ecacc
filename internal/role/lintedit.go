package role

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"makegood/internal/disk"
	"makegood/internal/git"
	"makegood/internal/proc"
	"makegood/internal/text"
)

// LintEdit runs the linter after an edit, and returns what it says about the
// edited file. A slow linter runs at most once in each pause.
func LintEdit(ctx context.Context, hookInput io.Reader, dir, command string, pause time.Duration) (complaints string, err error) {
	var edit struct {
		Input struct {
			Path string `json:"file_path"`
		} `json:"tool_input"`
	}
	if err := json.NewDecoder(hookInput).Decode(&edit); err != nil {
		return "", err
	}
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return "", err
	}
	lastSlowRun := repo.Private("lint-" + text.Digest(dir))
	if info, err := os.Stat(lastSlowRun); err == nil && time.Since(info.ModTime()) < pause {
		return "", nil
	}
	start := time.Now()
	lint := proc.Cmd{Args: proc.Sh(command), Dir: dir, Env: proc.UserEnv(), Timeout: 50 * time.Second, Apart: proc.OwnGroup}
	output, failed := lint.Tail(ctx, 1<<20)
	if time.Since(start) > 3*time.Second {
		err = disk.Write(lastSlowRun, nil)
	}
	if failed == nil || edit.Input.Path == "" {
		return "", err
	}
	// Most linters name the file on each line; some name it once, above its faults.
	lines := strings.Split(text.Plain(string(output)), "\n")
	for i, line := range lines {
		if strings.Contains(line, filepath.Base(edit.Input.Path)) {
			about := strings.Join(lines[max(i-1, 0):min(i+30, len(lines))], "\n")
			return "`" + command + "` says (ignore what only a red test causes):\n" + about, err
		}
	}
	return "", err
}
