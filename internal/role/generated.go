package role

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"makegood/internal/git"
	"makegood/internal/project"
	"makegood/internal/text"
)

// leaveOutGenerated takes generated files out of the patch. The author could mark anything so, which is why
// the mark counts for nothing on a file that the base has without it, and a new file is shown while there is room.
func (t *Turn) leaveOutGenerated(change *Change) error {
	now, err := project.GeneratedIn(t.ctx, t.Repo, t.Head, change.Files)
	if err != nil || len(now) == 0 && !slices.ContainsFunc(change.Files, func(c git.Change) bool { return c.New.Mode == "" }) {
		return err
	}
	before, err := project.GeneratedIn(t.ctx, t.Repo, t.Trusted(), change.Files)
	patches := splitPatch(change.Patch)
	if err != nil || len(patches) != len(change.Files) {
		return err
	}
	change.generated = map[string]bool{}
	var written, claimed strings.Builder
	for i, file := range change.Files {
		switch {
		case before[file.Path] && (now[file.Path] || file.New.Mode == ""):
			change.generated[file.Path] = true
		case now[file.Path] && file.Old.Mode == "":
			change.generated[file.Path] = true
			claimed.WriteString(patches[i])
		default:
			written.WriteString(patches[i])
		}
	}
	change.Patch = written.String()
	if written.Len()+claimed.Len() <= longestQuote {
		change.Patch += claimed.String()
	}
	return nil
}

// splitPatch gives each file's part. A file that became a link has two under one heading.
func splitPatch(patch string) (parts []string) {
	const start = "\ndiff --git "
	last := ""
	for _, part := range strings.Split("\n"+patch, start)[1:] {
		if heading, _, _ := strings.Cut(part, "\n"); heading != last {
			parts = append(parts, "")
			last = heading
		}
		parts[len(parts)-1] += start[1:] + part + "\n"
	}
	return parts
}

// Generated sums up the generated files: by name while they are few, and else by as deep a folder as keeps the list short.
func (c *Change) Generated() string {
	const most = 20
	type sum struct{ files, lines int }
	sums := map[string]sum{}
	for _, file := range c.Files {
		if c.generated[file.Path] {
			sums[file.Path] = sum{1, file.Lines}
		}
	}
	for depth := most; len(sums) > most && depth >= 0; depth-- {
		for _, name := range slices.Collect(maps.Keys(sums)) {
			if file := strings.TrimSuffix(name, "/"); strings.Count(file, "/") >= depth && name != "./" {
				folder := path.Dir(file) + "/"
				sums[folder] = sum{sums[folder].files + sums[name].files, sums[folder].lines + sums[name].lines}
				delete(sums, name)
			}
		}
	}
	var list strings.Builder
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		fmt.Fprintf(&list, "%s (%s, %s)\n", name, text.Count(sums[name].files, "file"), text.Count(sums[name].lines, "line"))
	}
	return list.String()
}
