package publish

import (
	"context"
	"slices"
	"strings"

	"makegood/internal/doc"
	"makegood/internal/job"
	"makegood/internal/text"
)

var (
	templateName = text.Pattern(`(?i)^(\.github/|docs/)?pull_request_template\.(md|txt)$`)
	heading      = text.Pattern(`^ {0,3}(#{1,6}\s|\*\*[^*]+\*\*:?\s*$)`)
	describing   = text.Pattern(`(?i)descri|summary|overview|\bwhat\b.*\b(do|does|did|chang)|^\W*(what|(proposed )?changes)\W*$`)
)

// Template is the repository's template for pull requests, with the place for our account marked. It is "" if there is none.
func Template(ctx context.Context, j *job.Job) (string, error) {
	whole := j.Repo.Whole()
	paths, err := whole.FilesIn(ctx, j.Integration.Commit, ".", ".github/", "docs/")
	paths = slices.DeleteFunc(paths, func(path string) bool { return !templateName().MatchString(path) })
	if err != nil || len(paths) == 0 {
		return "", err
	}
	slices.Sort(paths) // .github comes first, as on GitHub
	files, err := whole.Files(ctx, j.Integration.Commit, paths...)
	for _, path := range paths {
		if template := text.Decode(files[path].Data); len(template) < longestBody/2 {
			return marked(template), err
		}
	}
	return "", err
}

// marked puts our marks at the end of the section that asks for a description, or else on top. Boxes are left for a person to tick.
func marked(template string) string {
	const marks = opening + "\n" + closing
	lines, isProse := strings.Split(template, "\n"), doc.Prose([]byte(template))
	var headings []int
	for i, line := range lines {
		if i < len(isProse) && isProse[i] && heading().MatchString(line) {
			headings = append(headings, i)
		}
	}
	at := slices.IndexFunc(headings, func(i int) bool { return describing().MatchString(lines[i]) })
	if at < 0 {
		return marks + "\n\n" + template
	}
	end := append(headings, len(lines))[at+1]
	return strings.TrimSpace(strings.Join(lines[:end], "\n")) + "\n\n" + marks + "\n\n" + strings.Join(lines[end:], "\n")
}
