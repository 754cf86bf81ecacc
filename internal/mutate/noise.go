package mutate

import (
	"slices"

	"makegood/internal/pick"
	"makegood/internal/text"
)

// isIdle reports whether a row does nothing that a test should hold, or is in a function that only moved.
func (p *planner) isIdle(r row) bool {
	acts := func(s *statement) bool { return !p.logsAround(p.new, s) && !p.inMovedFunction(s) }
	return !slices.ContainsFunc(p.new.statementsIn(r), acts) || p.new.isPunctuation(r)
}

func (p *planner) inMovedFunction(s *statement) bool {
	for s.above != nil {
		s = s.above
	}
	return p.functions[p.new.function(s)]
}

// logsAround reports whether the statement, or one that it is part of, only logs.
func (p *planner) logsAround(f *file, s *statement) bool {
	for ; s != nil; s = s.above {
		if s.runs && p.onlyLogs(f, s) {
			return true
		}
	}
	return false
}

// onlyLogs allows a condition around the logging. A call in that may be the real work, whose failure is logged.
func (p *planner) onlyLogs(f *file, s *statement) bool {
	return s.only(f.Log) && (p.depth == Telling || !f.callsOutsideLogs(s))
}

const harmlessCall = `(?i)^(?:len|isinstance|\w*(?:enabled|debug|verbose)\w*|is_\w+)$`

func (f *file) callsOutsideLogs(s *statement) bool {
	for i := s.first + 1; i <= s.end(); i++ {
		isCall := f.at(i) == "(" && f.isOperand(i-1) && !matches(harmlessCall, f.at(i-1))
		if isCall && !f.owner[i].within(f.Log) {
			return true
		}
	}
	return false
}

// swallowsErrors reports whether a row opens a new handler that does nothing, and so has no line to plant a fault in.
func (p *planner) swallowsErrors(h hunk, r row) bool {
	f := p.new
	catches := func(r row) bool { return slices.Contains(r.words, "catch") }
	if !catches(r) || slices.ContainsFunc(h.removed, catches) || p.removed[r.unindented()] > 0 || p.inMovedFunction(f.owner[r.first]) {
		return false
	}
	for i := r.first; i <= r.last; i++ {
		if f.at(i) != "catch" || f.at(i-1) != "}" {
			continue
		}
		open := pick.If(f.at(i+1) == "(", f.tokens[min(i+1, len(f.tokens)-1)].partner+1, i+1)
		if f.at(open) == "{" {
			body := f.owner[open+1 : max(f.tokens[open].partner, open+1)]
			return !slices.ContainsFunc(body, func(s *statement) bool { return !p.logsAround(f, s) })
		}
	}
	return false
}

// function is the words of a statement that declares one, and otherwise "".
func (f *file) function(s *statement) string {
	if !s.mayDeclare || s.above != nil || !matches(f.Signature, s.outline) {
		return ""
	}
	if s.words == "" {
		var words []string
		for i := s.first; i <= s.end(); i++ {
			words = append(words, f.wordsFor(i)...)
		}
		s.words = text.Digest(words...)
	}
	return s.words
}

// isBeyondFaults reports whether a row may fix what no fault can stand for: a race, or the order of statements or members.
func (p *planner) isBeyondFaults(h hunk, r row) bool {
	f := p.new
	s := f.owner[r.first].running()
	switch {
	case s.within(f.Import):
		return false
	case matches(synchronises, f.between(r.first, r.last)):
		return true
	case s.within(f.Type):
		holder := f.owner[r.first].above
		return p.reorders && holder != nil && holder.first < h.added[0].first && matches(f.Ordered, holder.outline)
	}
	return p.reorders && (s.above != nil || !f.declares(s))
}

func (f *file) isPunctuation(r row) bool {
	return !slices.ContainsFunc(f.tokens[r.first:r.last+1], func(t token) bool {
		namesError := f.tuned() && f.at(t.parent) == "(" && f.at(t.parent-1) == "catch" && f.at(t.parent-2) == "}"
		return !namesError && !oneOf(t.text, "( ) [ ] { } , ; : else try catch finally do fi done end then pass")
	})
}

// isHeading reports whether a row only opens a function, a class or a branch, so that the faults of its body speak for it.
func (f *file) isHeading(r row) bool {
	s := f.owner[r.first]
	isMember := !s.runs && s.above != nil && matches(f.Signature, s.above.outline) && f.assigns(s) < 0
	return f.tokens[r.first].class != directive && (isMember || s.runs && matches(f.Signature, s.outline))
}

const (
	zeroed       = `^[\w.]+ = (?:0|nil|None|null|undefined|""|'');?$`
	complains    = `^(?:raise|throw)\b|\b(?:Errorf|errors\.New|Error|Err|bail!|anyhow!|expect|warn)\(`
	tuning       = `(?i)sleep|timeout|duration|interval|capacity|\bmake\(|\btime\.`
	synchronises = `(?i)\b(?:r?(?:un)?lock|mutex|atomic|synchronized|acquire)\b`
	destroying   = `(?i)\b(?:rm|rmdir|rmtree|rm_?(?:sync|rf)|remove_?all|remove_dir_all|p?kill\w*)\b`
)

// isNoise reports whether a fault that survived in the row would hardly ever be worth a test.
func (p *planner) isNoise(r row) bool {
	if p.depth == Thorough {
		return false
	}
	f := p.new
	s := f.owner[r.first].running()
	for outer := s; outer != nil; outer = outer.above {
		if outer.runs && outer.only(f.Panic) {
			return true
		}
	}
	endsSwitch := f.at(s.first) == "break" && s.above != nil && f.at(s.above.first) == "switch" && s.last+1 == s.above.last
	return endsSwitch || matches(zeroed, s.outline) || f.tokens[r.first].class == directive
}

// isUnwise reports whether one fault is noise, or could turn the project's own code on files and processes that are not its own.
func (p *planner) isUnwise(r row, fault Fault) bool {
	f := p.new
	s := f.owner[r.first].running()
	if fault.Kind != Dropped && !matches(f.Signature, s.outline) && f.destroys(s) {
		return true
	}
	if p.depth == Thorough {
		return false
	}
	switch fault.Kind {
	case String:
		return matches(complains, s.outline) || matches(f.Signature, s.outline)
	case Number, Arithmetic:
		return matches(tuning, f.between(r.first, r.last)) || fault.Kind == Number && matches(complains, s.outline)
	}
	return false
}

// destroys keeps its answer, since a long table is asked for each of its rows.
func (f *file) destroys(s *statement) bool {
	if s.destroys == nil {
		s.destroys = new(matches(destroying, f.between(s.first, s.end())))
	}
	return *s.destroys
}
