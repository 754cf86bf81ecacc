package lang

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var (
	rustSource = []string{
		"pub fn add(a: i32) -> i32 {\n    a + 1\n}",
		"fn first<'a>(s: &'a str) -> char { '{' }",
		"#[cfg(test)]\nuse std::fmt;",
		"#[cfg(not(test))]\nmod live {}",
		"struct S {\n    #[cfg(test)]\n    seen: bool,\n}",
		"// #[cfg(test)] mod tests {",
		"const T: &str = \"\n#[cfg(test)]\nmod tests {\\\"\";",
	}
	rustTests = []string{
		"#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() { assert!(true); }\n}",
		"#[cfg(test)] mod more;",
		"#[allow(unused)]\n#[cfg(all(test, unix))]\n// why\npub(crate) mod unix {}",
		"#[cfg(test)]\nmod raw {\n    const J: &str = r#\"{\"a\": 1\n}\n}\"#;\n    /* } */\n    const C: char = '}';\n}",
		"#[test]\n#[should_panic]\nfn alone() {\n    let _ = [0; 1];\n}",
	}
)

func TestSplitRustSortsEveryItem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := rapid.SliceOf(rapid.SampledFrom(slices.Concat(rustSource, rustTests))).Draw(t, "items")
		wanted := map[bool]string{}
		for _, item := range items {
			wanted[slices.Contains(rustTests, item)] += item + "\n"
		}
		lineEnd := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end")
		source, tests := splitRust(strings.ReplaceAll(strings.Join(items, "\n\n"), "\n", lineEnd))
		if !slices.Equal(strings.Fields(source), strings.Fields(wanted[false])) ||
			!slices.Equal(strings.Fields(tests), strings.Fields(wanted[true])) {
			t.Fatalf("source:\n%s\ntests:\n%s", source, tests)
		}
	})
}

func TestSplitRustLosesNothingOfBrokenCode(t *testing.T) {
	letters := func(s string) []byte {
		return slices.Sorted(slices.Values([]byte(strings.Join(strings.Fields(s), ""))))
	}
	pieces := []string{"#[cfg(test)]", "#[test]", " mod a", " fn a", "{", "}", ";", `"`, `'`, `r#"`, "/*", "//", "\n", `\`, "é"}
	rapid.Check(t, func(t *rapid.T) {
		whole := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		if source, tests := splitRust(whole); !slices.Equal(letters(source+tests), letters(whole)) {
			t.Fatalf("%q became %q and %q", whole, source, tests)
		}
	})
}
