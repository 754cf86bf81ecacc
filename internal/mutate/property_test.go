package mutate

import (
	"go/format"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var (
	anyName = rapid.SampledFrom(strings.Fields("a.go a.py a.js a.ts a.tsx a.rs a.c a.sh a.rb"))
	anyText = rapid.Map(rapid.SliceOfN(rapid.SampledFrom(append(
		strings.Fields("if while else return def func fn let a b 2 0.5 true ( ) [ ] { } , ; : = => < + * && 's' \" ` # // /* \\ #[test] é"),
		" ", " ", " ", "\n", "\n", "\n    ", "\r\n")), 0, 40), func(words []string) string { return strings.Join(words, "") })
)

func TestAnyTextGivesFaultsInsideIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		change := Change{anyName.Draw(t, "name"), anyText.Draw(t, "before"), anyText.Draw(t, "after")}
		Suspects([]Change{change}, []Change{change})
		for _, depth := range []Depth{Telling, Thorough} {
			for _, site := range Faults([]Change{change}, depth).Sites {
				for _, fault := range site {
					files, _ := Plant(fault)
					if files[change.Path] == change.After || fault.Line < 1 || fault.Line > strings.Count(change.After, "\n")+1 {
						t.Fatalf("line %d: %s", fault.Line, fault.Diff())
					}
				}
			}
		}
	})
}

func goStatements(depth int) *rapid.Generator[string] {
	value := rapid.SampledFrom([]string{"a", "a + b*2", "g(a, \"s\")", "len([]int{1, 2})", "-a", "m[a-1]", "func() int { return b }()"})
	test := rapid.SampledFrom([]string{"a < b", "a+1 == b || ok", "!ok", "v := g(); v >= 3", "ok &&\nb > a"})
	one := rapid.Custom(func(t *rapid.T) string {
		forms := []string{"b = V", "c := V", "g(V)", "a++", "defer g(V)", "return V", "var d = T{K: V}", "// if a < b {"}
		if depth > 0 {
			forms = append(forms, "if C {\nB\n}", "if C {\nB\n} else {\nB\n}", "for a < b {\nB\nbreak\n}", "switch a {\ncase 1:\nB\n}")
		}
		form := rapid.SampledFrom(forms).Draw(t, "form")
		if strings.Contains(form, "B") {
			return strings.NewReplacer("C", test.Draw(t, "test"), "B", goStatements(depth-1).Draw(t, "body")).Replace(form)
		}
		return strings.ReplaceAll(form, "V", value.Draw(t, "value"))
	})
	return rapid.Map(rapid.SliceOfN(one, 1, 3), func(lines []string) string { return strings.Join(lines, "\n") })
}

func TestFaultsInGoParseAndAreNoMereLayout(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		raw := "package p\nfunc f(a, b int) int {\n" + goStatements(2).Draw(t, "body") + "\n}\n"
		source, err := format.Source([]byte(raw))
		if err != nil || !SameCode("a.go", raw, Disarranged(string(source))) {
			t.Fatalf("formatting changed the code (%v):\n%s", err, source)
		}
		for _, site := range Faults([]Change{{"a.go", "", string(source)}}, Thorough).Sites {
			for _, fault := range site {
				files, _ := Plant(fault)
				if _, err := format.Source([]byte(files["a.go"])); err != nil || SameCode("a.go", raw, files["a.go"]) {
					t.Fatalf("%v:\n%s", err, files["a.go"])
				}
			}
		}
	})
}
