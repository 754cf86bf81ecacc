package testfirst

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"makegood/internal/text"
)

// A trap is how a language opens a test, and what makes that test fail at once.
var traps = []struct {
	endings []string
	opening func() *regexp.Regexp
	failure string
}{
	{
		[]string{".go"},
		text.Pattern(`(?m)^func (?:\(.*\) )?(?:Test|Fuzz)\w*\((?:\w+ \*testing\.[TF])?\) \{|^func Example\w*\(\) \{`),
		`$0 panic("broken on purpose");`,
	},
	{
		[]string{".py"},
		text.Pattern(`(?m)^[ \t]*(?:async )?def test\w*\((?:.*|[^)]*)\)(?: *->.*)?:[ \t]*(?:#.*)?\r?\n(?:[ \t]*(?:#.*)?\r?\n)*([ \t]+)`),
		"${0}raise AssertionError('broken on purpose')\n$1",
	},
	{
		[]string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"},
		text.Pattern(`(?m)^[ \t]*(?:await )?(?:it|test)(?:\.(?:skip|todo|only|serial|concurrent))?\(.*,\s*(?:async\s*)?(?:\([^()]*\)\s*=>|\w+\s*=>|function\s*\w*\s*\([^()]*\))\s*\{`),
		`$0 throw new Error("broken on purpose");`,
	},
	{
		[]string{".rs"},
		text.Pattern(`#\[(?:\w+::)?test\b.*\]\s*(?:#\[.*\]\s*)*(?:pub )?(?:async )?fn \w+\(\)[^{;]*\{`),
		`$0 ::std::process::exit(1);`,
	},
}

// failInside makes every test in a file fail as it starts. It is "" if it recognises none.
func failInside(file, source string) string {
	for _, trap := range traps {
		if slices.Contains(trap.endings, path.Ext(file)) && trap.opening().MatchString(source) {
			return trap.opening().ReplaceAllString(source, trap.failure)
		}
	}
	return ""
}

// garble makes a file fail in any language: a shell obeys the first line, and nothing parses the second.
func garble(source string) string {
	const nonsense = "exit 1\n)( broken on purpose\n"
	shebang := ""
	if first, rest, _ := strings.Cut(source, "\n"); strings.HasPrefix(first, "#!") {
		shebang, source = first+"\n", rest
	}
	return shebang + nonsense + source + "\n" + nonsense
}
