package project

import "makegood/internal/config"

var (
	prose    = []string{"*.{md,mdx,rst,adoc,txt}"}
	pictures = []string{"*.{png,jpg,jpeg,gif,svg,pdf}"}
	manuals  = []string{"doc/", "docs/", "/*", "changelog.d/", ".changeset/", "{README,CHANGELOG,CHANGES,NEWS,HISTORY,CONTRIBUTING}*"}
	notices  = []string{"{README,CHANGELOG,CHANGES,NEWS,HISTORY,NOTICE,AUTHORS}"}
)

// IsDocs reports whether file is words for people.
func IsDocs(globs config.Files, file string) bool {
	illustrates := Matches(docPackages, file) && Matches(pictures, file)
	return KindOf(globs, file) == Other && (Matches(prose, file) || Matches(notices, file) || illustrates)
}

// IsManual reports whether file is docs that the product does not read, as it may a prompt or a template among its source.
func IsManual(globs config.Files, file string) bool {
	return IsDocs(globs, file) && Matches(manuals, file)
}
