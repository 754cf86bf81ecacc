package mutate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"makegood/internal/lang"
)

// Plan is the faults that can be planted in a change.
type Plan struct {
	// Sites holds, for each thing to be tried, the faults that could stand for it, the most telling first.
	Sites [][]Fault
	// Bare are the changed lines that do something and take no fault. Line is 0 for a whole file. Only Thorough gives them.
	Bare []Place
	// Unread are the files that no lexer knows, or that are too large.
	Unread []string
}

// Depth says how much of a change gets faults.
type Depth int

// The depths.
const (
	Telling  Depth = iota // leave out the lines whose survivors are mostly noise
	Thorough              // every line that does something must be accounted for
)

type planner struct {
	Plan
	*comparison
	depth          Depth
	removed, added map[string]int  // the rows of the whole change, to know those that only moved
	functions      map[string]bool // those that there were before
	reorders       bool            // every row only moved
}

// Faults plans for changes to source files.
func Faults(changes []Change, depth Depth) Plan {
	p := planner{depth: depth, removed: map[string]int{}, added: map[string]int{}, functions: map[string]bool{}}
	var all []*comparison
	for _, change := range changes {
		if depth == Telling && matches(generated, change.After[:min(len(change.After), 1000)]) {
			continue
		}
		c := compare(change)
		if c == nil {
			p.Unread = append(p.Unread, change.Path)
			continue
		}
		all = append(all, c)
		for _, s := range c.old.statements {
			p.functions[c.old.function(s)] = true
		}
		for _, h := range c.hunks {
			count(p.removed, h.removed)
			count(p.added, h.added)
		}
	}
	delete(p.functions, "")
	p.reorders = maps.Equal(p.removed, p.added)
	for _, p.comparison = range all {
		for _, h := range p.hunks {
			p.planHunk(h)
		}
	}
	slices.SortStableFunc(p.Sites, func(a, b []Fault) int { return cmp.Compare(a[0].Kind, b[0].Kind) })
	return p.Plan
}

const generated = `(?i)\bgenerated\b.*\bdo not (?:edit|modify)|@generated\b`

// unindented is the same for a row wherever it has moved to, also to the end of a list.
func (r row) unindented() string { return strings.TrimSuffix(strings.Join(r.code(), "\x00"), "\x00,") }

func count(counts map[string]int, rows []row) {
	for _, r := range rows {
		counts[r.unindented()]++
	}
}

func (p *planner) planHunk(h hunk) {
	if len(h.added) == 0 {
		p.planRemoval(h)
	} else if p.depth == Thorough && len(h.removed) > 0 {
		p.planReplacement(h)
	}
	paired := len(h.added) == len(h.removed)
	for i, r := range h.added {
		harmless := p.isIdle(r) || paired && (p.renames(h.removed[i], r) || p.retypes(h.removed[i], r))
		if p.depth == Thorough && (p.swallowsErrors(h, r) || !harmless && p.isBeyondFaults(h, r)) {
			p.Bare = append(p.Bare, Place{p.new.path, r.line})
			continue
		}
		if harmless {
			continue
		}
		// A fix that was made in several places is often tested in one.
		revertible := paired && (len(h.added) == 1 || p.depth == Thorough) && openness(r) == openness(h.removed[i])
		if revertible && p.tweaks(h.removed[i], r) && !p.isNoise(r) {
			p.Sites = append(p.Sites, []Fault{p.reverted(h.removed[i], r)})
		}
		if p.depth == Telling && p.moved(r) {
			continue
		}
		if !p.isNoise(r) {
			p.planRow(r, len(h.removed) == 0 && len(h.added) == 1)
		}
	}
}

// planReplacement accounts for the old rows of a hunk, where the faults in its new rows cannot.
func (p *planner) planReplacement(h hunk) {
	if acts := slices.ContainsFunc(h.added, func(r row) bool { return !p.isIdle(r) }); !acts {
		p.planRemoval(h)
	} else if len(h.added) != len(h.removed) {
		p.planRewrapping(h)
	}
}

// planRewrapping undoes a fix that made its statement take more lines, or fewer.
func (p *planner) planRewrapping(h hunk) {
	before, wasOne := p.old.asOneRow(h.removed)
	after, isOne := p.new.asOneRow(h.added)
	if wasOne && isOne && openness(before) == openness(after) && !p.retypes(before, after) && p.tweaks(before, after) {
		p.Sites = append(p.Sites, []Fault{p.reverted(before, after)})
	}
}

func (p *planner) moved(r row) bool {
	p.removed[r.unindented()]--
	return p.removed[r.unindented()] >= 0
}

const calledUnseen = `^func (?:\(|init\(|main\()|^impl\b`

// planRemoval puts statements back.
func (p *planner) planRemoval(h hunk) {
	acts := slices.ContainsFunc(h.removed, func(r row) bool {
		missed := func(s *statement) bool { return p.isMissed(s, h) }
		return p.added[r.unindented()] == 0 && !p.old.isPunctuation(r) && slices.ContainsFunc(p.old.statementsIn(r), missed)
	})
	whole := p.old.owner[h.removed[0].first].first == h.removed[0].first && openness(h.removed...) == 0
	switch {
	case !acts:
	case p.depth == Thorough && p.needsLostImport(h.removed): // it would not build, which shows nothing
		p.Bare = append(p.Bare, p.restored(h).Place)
	case whole && p.new.source != "" && (p.depth == Thorough || len(h.removed) == 1):
		p.Sites = append(p.Sites, []Fault{p.restored(h)})
	case p.depth == Thorough:
		p.Bare = append(p.Bare, p.restored(h).Place)
	}
}

// isMissed reports whether a removed statement did something. Nothing can call a function that is gone,
// so that needs no test; a method may have overridden another.
func (p *planner) isMissed(s *statement, h hunk) bool {
	f := p.old
	s = s.running()
	for outer := s; outer != nil && outer.first >= h.removed[0].first; outer = outer.above {
		isFunction := outer.above == nil && matches(f.Signature, outer.outline) && !matches(calledUnseen, outer.outline)
		isConstant := outer.above == nil && f.Layout == lang.Indented && f.at(outer.first+1) == "="
		if isFunction || isConstant && !p.new.uses(f.at(outer.first)) || matches(f.Definition, outer.outline) || p.onlyLogs(f, outer) {
			return false
		}
	}
	return !s.within(f.Import) && !s.within(f.Type) && !p.logsAround(f, s)
}

func (p *planner) planRow(r row, alone bool) {
	f := p.new
	s := f.owner[r.first]
	if s.within(f.Import) || s.within(f.Type) {
		return
	}
	var faults []Fault
	for i := r.first; i <= r.last; i++ {
		faults = append(faults, f.faultsAt(i)...)
	}
	isEntry := !s.runs && s.first == r.first && s.last == r.last && f.at(r.last) == "," && !f.is(f.tokens[r.first].parent, "(")
	if alone && isEntry && f.Nothing != "" {
		faults = append(faults, f.replace(Dropped, r.first, r.last, ""))
	}
	faults = slices.DeleteFunc(faults, func(fault Fault) bool { return p.isUnwise(r, fault) })
	slices.SortStableFunc(faults, func(a, b Fault) int { return cmp.Compare(a.Kind, b.Kind) })
	if len(faults) == 0 && p.depth == Thorough && !f.isHeading(r) {
		if faults = f.crash(s.running()); faults == nil {
			p.Bare = append(p.Bare, Place{f.path, r.line})
		} else if p.isPlanned(faults[0]) {
			return
		}
	}
	// A test that takes a branch seldom stands on its edge, so that is tried as well.
	if edge := slices.IndexFunc(faults, func(fault Fault) bool { return fault.Kind == Boundary }); edge > 0 && p.depth == Telling {
		p.Sites = append(p.Sites, []Fault{faults[edge]})
		faults = slices.Delete(faults, edge, edge+1)
	}
	if len(faults) > 0 {
		p.Sites = append(p.Sites, faults)
	}
}

// isPlanned reports whether a line above has a fault for the same statement.
func (p *planner) isPlanned(fault Fault) bool {
	return slices.ContainsFunc(p.Sites, func(site []Fault) bool { return site[0].Place == fault.Place })
}
