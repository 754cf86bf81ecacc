package request

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/text"
)

const include = `# Adds ` + "`make implement`" + ` where makegood is installed, and nothing where it is not.
-include $(shell tdd-setup mk 2>/dev/null)
`

var includesUs = text.Pattern(`(?m)^[^#\n]*include\b.*tdd-setup mk`)

// Include adds our targets to the file that make reads here, or else at the root of the repository.
func Include(ctx context.Context, repo git.Repo) (file string, added bool, err error) {
	file = makefileIn(".", repo.Dir)
	content, err := os.ReadFile(file)
	if err != nil && !os.IsNotExist(err) {
		return file, false, err
	}
	if includesUs().Match(content) {
		return file, false, nil
	}
	const otherwise = `call makegood as make -f "$(tdd-setup mk)" implement, which needs no change to it`
	if withIncludes(file).hasRule("implement") {
		return file, false, fault.Input(otherwise, "%s has a target named implement already", file)
	}
	ignored, err := repo.Ignores(ctx, repo.Relative(file))
	if err != nil {
		return file, false, err
	}
	if ignored {
		return file, false, fault.Input(otherwise, "git ignores %s, so it is probably generated", file)
	}
	// An empty line ends whatever the last line began.
	gap := "\n\n"
	if len(content) == 0 {
		gap = ""
	} else if strings.HasSuffix(string(content), "\n") {
		gap = "\n"
	}
	return file, true, os.WriteFile(file, slices.Concat(content, []byte(gap+include)), 0o644) // in place: it may be a link
}

var includeLine = text.Pattern(`(?m)^[ \t]*[-s]?include[ \t]+([^#\n]*)`)

// withIncludes reads a makefile, and the files that it includes by a plain name or a glob.
func withIncludes(file string) makefiles {
	content, _ := os.ReadFile(file) // one that cannot be read names nothing
	own := makefiles{text: string(content)}
	for _, line := range includeLine().FindAllStringSubmatch(own.text, -1) {
		for word := range strings.FieldsSeq(line[1]) {
			names, _ := filepath.Glob(filepath.Join(filepath.Dir(file), word))
			for _, name := range names {
				content, _ := os.ReadFile(name)
				own.text += "\n" + string(content)
			}
		}
	}
	return own
}

// makefileIn reads the folders, because a file system that ignores case would find `makefile` for `Makefile`.
func makefileIn(dirs ...string) string {
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir) // writing to it reports the fault
		for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} {
			if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == name }) {
				return filepath.Join(dir, name)
			}
		}
	}
	return filepath.Join(dirs[len(dirs)-1], "Makefile")
}
