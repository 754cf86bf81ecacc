package role

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"makegood/internal/doc"
	"makegood/internal/text"
)

const (
	adrFolder = "docs/adr"
	// Past this, an agent reads what it needs for less than it costs to send it all.
	longestQuote = 32 << 10
)

// CitedRequirements quotes the requirements that the document cites.
func (t *Turn) CitedRequirements() (string, error) {
	if len(t.PRDRefs) == 0 {
		return "", nil
	}
	files, err := t.Repo.Files(t.ctx, t.Trusted(), doc.PRDPaths...)
	for name, prd := range files {
		excerpts, _ := doc.Excerpts(name, prd.Data, t.PRDRefs) // the builder can still open it
		return "From " + name + ":\n\n" + text.Clip(strings.Join(excerpts, "\n\n"), longestQuote), err
	}
	return "", err
}

// Decisions quotes the accepted decisions: in full those that the document names, the others by title.
func (t *Turn) Decisions() (string, error) {
	tree, err := t.Repo.Tree(t.ctx, t.Trusted(), adrFolder)
	if err != nil {
		return "", err
	}
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(tree)), func(file string) bool { return !strings.EqualFold(path.Ext(file), ".md") })
	files, err := t.Repo.Files(t.ctx, t.Trusted(), paths...)
	var titles, whole strings.Builder
	for _, name := range paths {
		adr, unreadable := doc.Peek(name, files[name].Data)
		if unreadable != nil || adr.Status != doc.Accepted {
			continue
		}
		fmt.Fprintf(&titles, "%s: %s\n", name, adr.Title)
		content := text.Decode(files[name].Data)
		if slices.Contains(t.ADRs, doc.Number(adr.Slug)) && whole.Len()+len(content) < longestQuote {
			whole.WriteString("\n" + content)
		}
	}
	return titles.String() + whole.String(), err
}
