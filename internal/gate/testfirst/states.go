package testfirst

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"

	"makegood/internal/git"
	"makegood/internal/lang"
	"makegood/internal/project"
)

// part is a file, or the tests inside a source file.
type part struct {
	path   string
	inline bool
}

// content is one version of a part. The zero content is absent.
type content struct {
	git.Entry
	text string // used when there is no Blob
}

func (c content) exists() bool { return c.Mode != "" }

// state is a tree, held as how it differs from the base, so its size is that of the change.
type state map[part]content

// trees mixes the tests of one commit with the source of another.
type trees struct {
	*project.Project
	base      git.Revision
	original  map[part]content // the base's version of every part that some state changes
	of        map[git.Hash]state
	revisions []git.Revision           // commits that need no composing
	joined    map[[2]content]git.Entry // the files that pairs of parts came from
	texts     map[content]string       // all that has been read
	compared  map[[2]content]edit
}

func newTrees(p *project.Project, base git.Revision) *trees {
	return &trees{
		Project: p, base: base, revisions: []git.Revision{base}, original: map[part]content{}, of: map[git.Hash]state{},
		joined: map[[2]content]git.Entry{}, texts: map[content]string{}, compared: map[[2]content]edit{},
	}
}

func (t *trees) kind(p part) project.Kind {
	if p.inline {
		return project.TestCode
	}
	return t.Kind(p.path)
}

func (t *trees) splits(file string) bool {
	return lang.Of(file).Split != nil && t.Kind(file) == project.Source
}

// load reads the states of commits.
func (t *trees) load(ctx context.Context, commits ...git.Hash) error {
	diffs, err := t.Repo.DiffEach(ctx, t.base.Commit, commits)
	if err != nil {
		return err
	}
	var mixed []content
	for _, changes := range diffs {
		for _, change := range changes {
			if t.splits(change.Path) {
				mixed = append(mixed, content{Entry: change.Old}, content{Entry: change.New})
			}
		}
	}
	texts, err := t.read(ctx, mixed...)
	for _, commit := range commits {
		s := state{}
		for _, change := range diffs[commit] {
			was, is := [2]content{{Entry: change.Old}}, [2]content{{Entry: change.New}}
			if t.splits(change.Path) {
				was, is = t.split(change.Path, change.Old, texts[was[0]]), t.split(change.Path, change.New, texts[is[0]])
			}
			for i, p := range []part{{change.Path, false}, {change.Path, true}} {
				t.original[p] = was[i]
				t.set(s, p, is[i])
			}
		}
		t.of[commit] = s
	}
	return err
}

func (t *trees) split(name string, file git.Entry, whole string) (parts [2]content) {
	if !file.IsRegular() {
		return [2]content{{Entry: file}}
	}
	source, tests := lang.Of(name).Split(whole)
	parts[0] = content{git.Entry{Mode: file.Mode}, source}
	if tests != "" {
		parts[1] = content{git.Entry{Mode: file.Mode}, tests}
	}
	t.joined[parts] = file
	return parts
}

// read returns the text of each content.
func (t *trees) read(ctx context.Context, contents ...content) (map[content]string, error) {
	texts := t.texts
	var stored []content
	var names []string
	for _, c := range contents {
		if _, seen := texts[c]; seen {
			continue
		}
		texts[c] = c.text
		if c.Blob != "" {
			stored = append(stored, c)
			names = append(names, string(c.Blob))
		}
	}
	objects, err := t.Repo.Objects(ctx, names...)
	for i, object := range objects {
		texts[stored[i]] = string(object.Data)
	}
	return texts, err
}

func (t *trees) get(s state, p part) content {
	if c, changed := s[p]; changed {
		return c
	}
	return t.original[p]
}

func (t *trees) set(s state, p part, c content) {
	if original, known := t.original[p]; known && c == original {
		delete(s, p)
	} else {
		s[p] = c
	}
}

// differing lists, by path, the parts of the wanted kinds in which a and b differ.
func (t *trees) differing(a, b state, wanted func(project.Kind) bool) (parts []part) {
	either := maps.Clone(a)
	if either == nil {
		either = state{}
	}
	maps.Copy(either, b)
	for p := range either {
		if t.get(a, p) != t.get(b, p) && wanted(t.kind(p)) {
			parts = append(parts, p)
		}
	}
	slices.SortFunc(parts, byName)
	return parts
}

func byName(x, y part) int { return cmp.Compare(x.name(), y.name()) }

func (p part) name() string {
	if p.inline {
		return p.path + " (tests)"
	}
	return p.path
}

func (t *trees) changedTests(a, b state) []part { return t.differing(a, b, project.Kind.IsTest) }

// with returns s with the given parts as they are in from.
func (t *trees) with(s, from state, parts []part) state {
	mixed := state{}
	maps.Copy(mixed, s)
	for _, p := range parts {
		t.set(mixed, p, t.get(from, p))
	}
	return mixed
}

// withTestsOf puts the tests of an earlier state on later source. Test code
// that was added since is left out; data that was added since is kept.
func (t *trees) withTestsOf(earlier, source state) state {
	return t.with(source, earlier, slices.DeleteFunc(t.changedTests(earlier, source), func(p part) bool {
		return t.kind(p) == project.TestData && !t.get(earlier, p).exists()
	}))
}

// revision finds or makes a commit for s. A real commit is preferred, since its result may be cached.
func (t *trees) revision(ctx context.Context, s state, description string) (git.Revision, error) {
	for _, known := range t.revisions {
		if maps.Equal(s, t.of[known.Commit]) {
			return known, nil
		}
	}
	files := map[string]bool{}
	for p := range s {
		files[p.path] = true
	}
	var edits []git.Edit
	for file := range files {
		parts := [2]content{t.get(s, part{file, false}), t.get(s, part{file, true})}
		entry := git.Entry{Mode: cmp.Or(parts[0].Mode, parts[1].Mode), Blob: parts[0].Blob}
		edit := git.Edit{Path: file, Entry: entry, Data: []byte(parts[0].text + parts[1].text)}
		if whole, found := t.joined[parts]; found {
			edit.Entry = whole
		}
		edits = append(edits, edit)
	}
	return t.Repo.Compose(ctx, t.base.Commit, description, edits)
}

func is(kind project.Kind) func(project.Kind) bool {
	return func(k project.Kind) bool { return k == kind }
}

// before is the state that a commit was made on.
func (t *trees) before(commit git.Commit) state {
	if len(commit.Parents) == 0 {
		return nil
	}
	return t.of[commit.Parents[0]]
}

// newTests lists the tests that to adds or changes.
func (t *trees) newTests(from, to state) []part {
	return slices.DeleteFunc(t.changedTests(from, to), func(test part) bool { return !t.get(to, test).exists() })
}

// code lists the source files in a programming language in which a and b differ.
func (t *trees) code(a, b state) []part {
	return slices.DeleteFunc(t.differing(a, b, is(project.Source)), func(file part) bool {
		return !slices.Contains(lang.AllFiles().Endings, path.Ext(file.path))
	})
}
