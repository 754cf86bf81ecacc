package mutate

import (
	"path"
	"slices"
	"strings"

	"makegood/internal/lang"
	"makegood/internal/pick"
)

// renames reports whether two rows differ only in names, each of which is defined as the one that it replaces was.
func (c *comparison) renames(before, after row) bool {
	if len(before.words) != len(after.words) {
		return false
	}
	for i, was := range before.words {
		is := after.words[i]
		if was == is {
			continue
		}
		if shape := c.old.definition(was); shape == "" || shape != c.new.definition(is) || c.old.uses(is) && c.new.uses(was) {
			return false
		}
	}
	return true
}

// retypes reports whether two assignments differ only in an annotation. In a class, libraries act on those.
func (c *comparison) retypes(before, after row) bool {
	f, s := c.new, c.new.owner[after.first]
	annotates := f.Nothing != "" && (s.above == nil || f.at(s.above.first) != "class")
	isPlain := s.runs && s.first == after.first && !f.is(s.first, control) && !matches(f.Signature, s.outline)
	was, is := before.code(), after.code()
	if !annotates || !isPlain || s.depth != c.old.owner[before.first].depth || !slices.Contains(was, "=") || !slices.Contains(is, "=") {
		return false
	}
	target := func(words []string) row {
		return row{words: words[:slices.IndexFunc(words, func(word string) bool { return oneOf(word, ": =") })]}
	}
	return slices.Equal(valueOf(was), valueOf(is)) && target(was).key() == target(is).key() && openness(target(is)) == 0
}

// definition is the line that gives a name its meaning, with its words left out. It is "" for a name from elsewhere, like min.
func (f *file) definition(name string) (shape string) {
	for i, t := range f.tokens {
		if t.text != name || t.class != word || f.at(i-1) == "." && !f.is(i-2, "self this") || opposites[name] != "" {
			continue
		}
		s := f.owner[i].running()
		if !f.is(i+1, "= :=") && !f.is(i-1, "for let const var as") && !matches(f.Signature, s.outline) && !s.within(f.Type) {
			continue
		}
		if f.isUsedInHeading(s, i) {
			continue
		}
		for at := s.first; at <= s.last && f.tokens[at].line <= t.line; at++ {
			shape += pick.If(f.tokens[at].class == word, "_", f.plain(f.tokens[at]))
		}
		return shape
	}
	return ""
}

// isUsedInHeading is true of a modifier, a default and a base class, which a signature holds and does not define.
func (f *file) isUsedInHeading(s *statement, i int) bool {
	isBase := f.at(s.first) == "class" && i > s.first+1 && f.Layout == lang.Indented || f.at(i-1) == "extends"
	return matches(f.Signature, s.outline) && (f.is(i, "export async") || f.at(i-1) == "=" || isBase)
}

// needsLostName reports whether an old row could not work in the new file.
func (c *comparison) needsLostName(before row) bool {
	return slices.ContainsFunc(before.words, func(name string) bool { return !c.new.uses(name) && c.old.definition(name) != "" })
}

// needsLostImport reports whether old rows use something that the file no longer imports.
func (c *comparison) needsLostImport(before []row) bool {
	if c.lostImports == nil {
		c.lostImports = map[string]bool{}
		for i, t := range c.old.tokens {
			name := path.Base(strings.Trim(t.text, `"`))
			c.lostImports[name] = c.lostImports[name] || !c.new.uses(name) && c.old.owner[i].within(c.old.Import)
		}
	}
	return slices.ContainsFunc(joined(before), func(word string) bool { return c.lostImports[word] })
}

func (f *file) uses(name string) bool {
	if f.used == nil {
		f.used = map[string]bool{}
		for _, t := range f.tokens {
			f.used[t.text] = true
		}
	}
	return f.used[name]
}

// tweaks reports whether a row only gained words, lost words, or had them exchanged one for one. A fix looks like that.
// A row that was written anew is more often a refactoring, which no test can tell from what it replaced.
func (c *comparison) tweaks(before, after row) bool {
	was, is := before.code(), after.code()
	s := c.new.owner[after.first]
	otherLiterals := !slices.Equal(c.old.literals(before), c.new.literals(after))
	switch {
	case c.needsLostName(before):
		return false
	case s.within(c.new.Type): // only a compiler keeps types, and with them tags and sizes
		return c.new.Nothing == "" && otherLiterals
	case s.within(c.new.Import):
		return len(was) == len(is) && otherLiterals
	case matches(c.new.Signature, s.running().outline):
		return len(was) == len(is) && otherLiterals || c.changesCalls(before, after)
	case len(was) == len(is):
		return differences(was, is) <= 2
	}
	annotated := slices.Contains(is, ":") != slices.Contains(was, ":") && slices.Equal(valueOf(was), valueOf(is))
	return !annotated && (holds(was, is) || holds(is, was))
}

// changesCalls reports whether an edit to a signature changes what the same calls do.
func (c *comparison) changesCalls(before, after row) bool {
	was, is := before.code(), after.code()
	lost := func(word string) bool { return slices.Contains(was, word) && !slices.Contains(is, word) }
	gained := func(word string) bool { return !slices.Contains(was, word) && slices.Contains(is, word) }
	old, now := c.old.parameters(before), c.new.parameters(after)
	reordered := !slices.Equal(old, now) && slices.Equal(slices.Sorted(slices.Values(old)), slices.Sorted(slices.Values(now)))
	isGeneric := slices.Contains(is, "[") || slices.Contains(is, "<")
	otherBase := slices.Contains(is, "class") && !isGeneric && len(was) == len(is) && differences(was, is) == 1
	return lost("export") || lost("async") || gained("async") || reordered || otherBase ||
		c.old.hasPointerReceiver(before) != c.new.hasPointerReceiver(after) ||
		!slices.Equal(c.old.defaults(before), c.new.defaults(after))
}

// parameters lists the first word of each item in a signature's parentheses.
func (f *file) parameters(r row) (names []string) {
	for i := r.first; i <= r.last; i++ {
		if s := f.owner[i]; s.first == i && f.at(f.tokens[i].parent) == "(" && s.above.runs {
			names = append(names, f.at(i))
		}
	}
	return names
}

func (f *file) hasPointerReceiver(r row) bool {
	return f.Layout == lang.LineEnded && matches(`^func \(\w* ?\*`, f.between(r.first, r.last))
}

// defaults lists the words of the values that a row gives to parameters.
func (f *file) defaults(r row) (words []string) {
	for i := r.first; i <= r.last; i++ {
		if f.at(i) != "=" || f.tokens[i].parent < 0 || f.Nothing == "" {
			continue
		}
		for last := min(f.owner[i].last, r.last); i < last; i++ {
			if f.at(i+1) != "," {
				words = append(words, f.plain(f.tokens[i+1]))
			}
		}
	}
	return words
}

func differences(a, b []string) (n int) {
	for i := range a {
		if a[i] != b[i] {
			n++
		}
	}
	return n
}

// valueOf gives the words from the sign of an assignment on, or all of them.
func valueOf(words []string) []string { return words[max(slices.Index(words, "="), 0):] }

// holds reports whether all the words of part are in whole, in order.
func holds(whole, part []string) bool {
	for _, word := range whole {
		if len(part) > 0 && part[0] == word {
			part = part[1:]
		}
	}
	return len(part) == 0
}

func (f *file) literals(r row) (values []string) {
	for _, t := range f.tokens[r.first : r.last+1] {
		if t.class == number || t.class == quoted || opposites[t.text] != "" {
			values = append(values, f.plain(t))
		}
	}
	return values
}
