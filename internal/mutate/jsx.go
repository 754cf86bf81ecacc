package mutate

import "makegood/internal/lang"

// findShownSpaces notes the tokens of JSX that have a space before them which is shown on the page.
func (f *file) findShownSpaces() {
	if f.Layout != lang.LineEnded {
		return
	}
	f.shownSpaces = map[int]bool{}
	type element struct {
		name    string
		bracket int
		first   int
	}
	var open []element // a comparison or a generic gets in too, and is never closed
	for i, t := range f.tokens {
		switch {
		case t.text != "<":
		case f.at(i+1) != "/":
			open = append(open, element{f.at(i + 1), t.parent, i})
		default:
			for n := len(open) - 1; n >= 0; n-- {
				if e := open[n]; e.name == f.at(i+2) && e.bracket == t.parent {
					f.noteSpaces(e.first, i)
					open = open[:n]
					break
				}
			}
		}
	}
}

// noteSpaces goes from an element's opening tag to its closing one. Beside a tag or a brace, a line break is no space.
func (f *file) noteSpaces(first, last int) {
	inTag := true
	for i := first + 1; i <= last; i = f.skipBraces(i) + 1 {
		if inTag {
			inTag = f.at(i) != ">"
			continue
		}
		besideMarkup := f.is(i, "< {") || f.is(i-1, "> }")
		trimmed := besideMarkup && f.startsLine(i)
		f.shownSpaces[i] = f.spaced(i) && !trimmed
		inTag = f.at(i) == "<"
	}
}

func (f *file) skipBraces(i int) int {
	if f.at(i) == "{" {
		return f.tokens[i].partner
	}
	return i
}
