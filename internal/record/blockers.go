package record

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"makegood/internal/disk"
	"makegood/internal/doc"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/text"
)

// BlockersFile lists what only a change of design can resolve. It is left uncommitted in the user's checkout.
const BlockersFile = doc.Folder + "/BLOCKERS.md"

func (r *Run) noteBlocker(ctx context.Context, e *Entry) error {
	lock, err := disk.Lock(ctx, r.Repo.Private("ledgers.lock"))
	if err != nil {
		return err
	}
	defer lock.Close()
	file := filepath.Join(r.Repo.Dir, BlockersFile)
	ledger, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		ledger, err = []byte("# Implementation blockers\n\n"), nil
	}
	if err != nil {
		return err
	}
	words := strings.ReplaceAll(text.Line(e.Detail, 1000), "<", "&lt;")
	if e.Cause != job.DesignBlocker {
		words = fmt.Sprintf("%s %s — %s", pick.If(e.Cause == job.VerifyUnobservable, "verify", budgetKey), e.Cause, words)
	}
	opening := "- [ ] **" + path.Base(e.Path) + "**"
	for line := range strings.Lines(text.Decode(ledger)) {
		if strings.HasPrefix(line, opening) && strings.HasSuffix(strings.TrimSpace(line), words) {
			return nil // it is still open from an earlier halt
		}
	}
	if len(ledger) > 0 && !bytes.HasSuffix(ledger, []byte("\n")) {
		opening = "\n" + opening
	}
	entry := fmt.Sprintf("%s (%s): %s\n", opening, time.Now().Format(time.DateOnly), words)
	return disk.Write(file, append(ledger, text.EndLinesLike(ledger, entry)...))
}

var openBlocker = text.Pattern(`(?m)^(\s*[-*+] )\[ \]( \*\*(.+?)\*\*)`)

// TickBlockers ticks the entries of the documents that are settled, and returns their names.
func TickBlockers(ctx context.Context, repo git.Repo, settled func(name string) bool, dryRun bool) (names []string, err error) {
	lock, err := disk.Lock(ctx, repo.Private("ledgers.lock"))
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	file := filepath.Join(repo.Dir, BlockersFile)
	ledger, _ := os.ReadFile(file) // there may be none
	ticked := openBlocker().ReplaceAllFunc(ledger, func(entry []byte) []byte {
		name := string(openBlocker().FindSubmatch(entry)[3])
		if !settled(name) {
			return entry
		}
		names = append(names, name)
		return openBlocker().ReplaceAll(entry, []byte("${1}[x]${2}"))
	})
	if len(names) == 0 || dryRun {
		return names, nil
	}
	return names, disk.Write(file, ticked)
}
