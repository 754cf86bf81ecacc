package doc

import (
	"slices"
	"strings"

	"makegood/internal/text"
)

var leadingID = text.Pattern(`^[\s>|#*_+\[-]*([A-Z]{1,5}-\d+[a-z]?|\d+(?:\.\d+)+)\b`)

// Prose says, for each line, whether it is text rather than code or a comment. It is nil for a file that cannot be read.
func Prose(raw []byte) []bool {
	p, err := readPage("", raw)
	if err != nil {
		return nil
	}
	return p.prose
}

// Excerpts returns the sections, items and paragraphs of a requirements document that define the ids.
func Excerpts(name string, raw []byte, ids []string) ([]string, error) {
	p, err := readPage(name, raw)
	if err != nil {
		return nil, err
	}
	ends := map[int]int{}
	var note func([]item)
	note = func(items []item) {
		for _, it := range items {
			note(it.children)
			ends[it.line] = it.end
		}
	}
	note(p.items)
	for i, h := range p.headings {
		ends[h.line] = p.endOf(i)
	}
	var excerpts []string
	for line := 0; line < len(p.lines); line++ {
		match := leadingID().FindStringSubmatch(p.lines[line])
		if !p.prose[line] || match == nil || !slices.Contains(ids, match[1]) {
			continue
		}
		end, known := ends[line]
		if !known {
			for end = line + 1; end < len(p.lines) && strings.TrimSpace(p.lines[end]) != "" && !leadingID().MatchString(p.lines[end]); {
				end++
			}
		}
		excerpts = append(excerpts, p.text(span{line, end}))
		line = end - 1
	}
	return excerpts, nil
}
