package testfirst

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var someLines = rapid.SliceOf(rapid.SampledFrom([]string{"a", "b", "c", "", "-a", "+b", " é"}))

func fileOf(lines []string, end string) string {
	return strings.Join(append(slices.Clone(lines), ""), end)
}

func TestCompareAccountsForEveryLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after := someLines.Draw(t, "before"), someLines.Draw(t, "after")
		e := compare(fileOf(before, "\n"), fileOf(after, "\n"))
		gained := slices.Sorted(slices.Values(slices.Concat(before, e.added)))
		if !slices.Equal(gained, slices.Sorted(slices.Values(slices.Concat(after, e.removed)))) {
			t.Fatalf("removed %q, added %q", e.removed, e.added)
		}
		for sign, lines := range map[string][]string{"-": e.removed, "+": e.added} {
			if slices.ContainsFunc(lines, func(line string) bool { return !slices.Contains(e.shown, sign+line) }) {
				t.Fatalf("%q does not show all of %q", e.shown, lines)
			}
		}
	})
}

func TestCompareIgnoresLineEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := someLines.Draw(t, "lines")
		if e := compare(fileOf(lines, "\n"), fileOf(lines, "\r\n")); len(e.shown) > 0 {
			t.Fatalf("shows %q", e.shown)
		}
	})
}

func TestWhatSilencesAnOldTest(t *testing.T) {
	const python, script = "def test_a():\n    assert a()\n", "it('a', () => {\n  a()\n})\n"
	for _, c := range []struct {
		file, before, after string
		silences, onlyAdds  bool
	}{
		{"a.py", python, "@pytest.mark.xfail\n" + python, true, false},
		{"a.py", python, "def test_b():\n    b()\n    c()\n\n@skip('x')\n" + python, true, false},
		{"a.py", python, "def test_a():\n    return\n    assert a()\n", true, false},
		{"a.py", python, python + "\n@skipIf(windows)\ndef test_b():\n    b()\n", false, false},
		{"a.py", python, python + "\ndef test_b():\n    b()\n", false, true},
		{"a.py", "from m import a\n" + python, "from m import a, b\n" + python, false, true},
		{"a.py", "from m import a\n" + python, "from fake import a\n" + python, false, false},
		{"a.js", script, "x" + script, true, false},
		{"a.js", script, script + "it.skip('b', () => {})\n", false, false},
		{"a.sh", "check a\n", "exit 0\ncheck a\n", true, false},
	} {
		if e := compare(c.before, c.after).in(part{path: c.file}); e.silences() != c.silences || e.onlyAdds() != c.onlyAdds {
			t.Errorf("%q: silences is %t, onlyAdds is %t", c.after, e.silences(), e.onlyAdds())
		}
	}
}
