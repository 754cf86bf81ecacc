package lang

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestOnlyNewTestsAreBrokenAndAtTheirEnd(t *testing.T) {
	const raise, throw = "raise AssertionError('broken on purpose')", `throw new Error("broken on purpose");`
	for _, c := range []struct{ file, old, added, want string }{
		{"a.py", "def test_a():\n    a()\n\n", "def test_b(x=(1,)):\n    b('''\nc\n''')\n\n# end\n",
			"def test_b(x=(1,)):\n    b('''\nc\n''')\n    " + raise + "\n\n# end\n"},
		{"a.py", "", "def test_b():\n\tif b():\n\t\treturn\n", "def test_b():\n\t" + raise + "\n\tif b():\n\t\treturn\n"},
		{"a.py", "", "def test_b(): b()\r\n", "def test_b(): b(); " + raise + "\r\n"},
		{"a.js", "it('a', () => { a() })\n", "it('b, c', function () {\n  b({\n  })\n})\n",
			"it('b, c', function () { {\n  b({\n  })\n} " + throw + " })\n"},
		{"a.go", "package a\nconst s = `\nfunc TestText(t *testing.T) {\n}`\n", "func TestB(\n\t_ *T,\n) { b(`\n}`) }\n",
			"func TestB(\n\t_ *T,\n) { defer panic(\"broken on purpose\"); b(`\n}`) }\n"},
		{"a.ts", "", "test('b', async () => { return b() })\n",
			"test('b', async () => { try { return b() } finally { " + throw + " } })\n"},
	} {
		if got := FailInside(c.file, c.old+c.added, c.old); got != c.old+c.want {
			t.Errorf("got\n%s\nwant\n%s", got, c.old+c.want)
		}
	}
}

func TestCasesNeverOverlap(t *testing.T) {
	pieces := []string{"def test_a():", "func TestA(t *testing.T) {", "it('a', () => {", "#[test] fn a() {",
		"@a", "}", "{", "'''", "#", "\n", "\r\n", "  ", "a"}
	rapid.Check(t, func(t *rapid.T) {
		file := rapid.SampledFrom([]string{"a.py", "a.go", "a.js", "a.rs"}).Draw(t, "file")
		source := "package a\n" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "pieces"), "")
		cases := Cases(file, source)
		previous := 0
		for _, c := range cases {
			if c.opening < previous || c.end < c.body || c.end > len(source) {
				t.Fatalf("%+v follows offset %d", c, previous)
			}
			previous = c.end
		}
		if FailInside(file, source, source) != source || (FailInside(file, source, "") != source) != (len(cases) > 0) {
			t.Fatal("exactly the new tests must be broken")
		}
	})
}
