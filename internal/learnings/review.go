package learnings

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/record"
	"makegood/internal/text"
)

// Unreviewed opens the newest run whose candidates are waiting; it is nil if there is none.
func Unreviewed(repo git.Repo) (*record.Run, error) {
	for _, dir := range slices.Backward(record.All(repo)) {
		if disk.Exists(filepath.Join(dir, waitingFile)) {
			run, err := record.Open(dir)
			if err == nil {
				run.Repo = repo
			}
			return run, err
		}
	}
	return nil, nil
}

// List numbers the candidates from 0, as Accept counts them.
func List(candidates []Candidate) string {
	var out strings.Builder
	for i, c := range candidates {
		documents := text.Line(text.List(c.TDDs), 300)
		fmt.Fprintf(&out, "%d) %s, %s in %s\n", i, text.Line(c.Class, 60), text.Count(c.Steps, "time"), documents)
		fmt.Fprintf(&out, "   %s\n", text.Line(c.Summary, 300))
	}
	return out.String()
}

// Indices reads an answer such as "0 2", "all" or "none".
func Indices(answer string, count int) (indices []int, err error) {
	for _, word := range strings.FieldsFunc(strings.ToLower(answer), func(r rune) bool { return strings.ContainsRune(", \t\r\n", r) }) {
		switch index, err := strconv.Atoi(word); {
		case word == "all":
			for i := range count {
				indices = append(indices, i)
			}
		case word == "none":
		case err != nil:
			return nil, fault.Input(`give numbers such as "0 2", or all, or none`, "%q is not the number of a candidate", word)
		default:
			indices = append(indices, index)
		}
	}
	slices.Sort(indices)
	return slices.Compact(indices), nil
}
