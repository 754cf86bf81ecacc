package mutate

import (
	"slices"

	"makegood/internal/text"
)

// isIdle reports whether a row does nothing that a test should hold, or is in a function that only moved.
func (p *planner) isIdle(r row) bool {
	for s := p.new.owner[r.first]; s != nil; s = s.above {
		if s.runs && s.only(p.new.Log) || p.functions[p.new.function(s)] {
			return true
		}
	}
	return p.new.isPunctuation(r)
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

// isBeyondFaults reports whether a row may fix what no fault can stand for: a race, or the order of statements.
func (p *planner) isBeyondFaults(r row) bool {
	s := p.new.owner[r.first].running()
	return matches(synchronises, p.new.between(r.first, r.last)) && !s.within(p.new.Import) ||
		p.reorders && !s.within(p.new.Import) && !s.within(p.new.Type) && (s.above != nil || !p.new.declares(s))
}

func (f *file) isPunctuation(r row) bool {
	return !slices.ContainsFunc(f.tokens[r.first:r.last+1], func(t token) bool {
		return !oneOf(t.text, "( ) [ ] { } , ; : else try catch finally do fi done end then pass")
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
	destroys     = `(?i)\b(?:rm|rmdir|rmtree|rm_?(?:sync|rf)|remove_?all|remove_dir_all|p?kill\w*)\b`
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
	if fault.Kind != Dropped && !matches(f.Signature, s.outline) && matches(destroys, f.between(s.first, s.end())) {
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
