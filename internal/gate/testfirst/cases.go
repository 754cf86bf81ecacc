package testfirst

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"makegood/internal/text"
)

// A language is how its tests open and end, and how to make one fail once it has run.
type language struct {
	endings []string
	opening func() *regexp.Regexp // up to the body; the first group is the name
	end     func(source string, opening, body int) int
	doom    func(opening, body string) string
}

var languages = []language{
	{
		[]string{".go"},
		text.Pattern(`(?m)^func (?:\(.*\) )?((?:Test|Fuzz|Example)\w*)\((?:\w+ \*testing\.[TF])?\) ?\{`),
		closingBrace, doomGo,
	},
	{
		[]string{".py"},
		text.Pattern(`(?m)^[ \t]*(?:async )?def (test\w*)\((?:[^()]|\([^()]*\))*\)(?: *->[^:\n]*)?:`),
		dedent, doomPython,
	},
	{
		[]string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"},
		text.Pattern(`(?m)^[ \t]*(?:await )?x?(?:it|test)(?:\.(?:skip|todo|only|serial|concurrent))?\(("[^"\n]*"|'[^'\n]*'|[^,\n]*).*?,\s*(?:async\s*)?(?:\([^()]*\)\s*=>|\w+\s*=>|function\s*\w*\s*\([^()]*\))\s*\{`),
		closingBrace, doomScript,
	},
	{
		[]string{".rs"},
		text.Pattern(`[ \t]*#\[(?:\w+::)?test\b.*?\]\s*(?:#\[.*?\]\s*)*(?:pub )?(?:async )?fn (\w+)\(\)[^{;]*\{`),
		closingBrace, doomRust,
	},
}

// testCase is one test function in a file.
type testCase struct {
	name               string
	opening, body, end int    // offsets in the file
	whole              string // with the decorators and comments right above it
}

// casesIn finds the tests of a file, as far as its language is known.
func casesIn(file, source string) (cases []testCase, lang language) {
	at := slices.IndexFunc(languages, func(l language) bool { return slices.Contains(l.endings, path.Ext(file)) })
	if at < 0 {
		return nil, lang
	}
	lang, previous := languages[at], 0
	for _, match := range lang.opening().FindAllStringSubmatchIndex(source, -1) {
		if match[0] < previous {
			continue // nested in the last one
		}
		end, above := lang.end(source, match[0], match[1]), source[previous:match[0]]
		start := previous + max(strings.LastIndex(above, "\n\n"), strings.LastIndex(above, "\n\r\n"), 0)
		if lead := strings.TrimSpace(source[start:match[0]]); !strings.HasPrefix(lead, "@") && !strings.HasPrefix(lead, "#[") {
			start = match[0] - len(decorators().FindString(above))
		}
		cases = append(cases, testCase{strings.Trim(source[match[2]:match[3]], "'\"`"), match[0], match[1], end, strings.TrimSpace(source[start:end])})
		previous = end
	}
	return cases, lang
}

var decorators = text.Pattern(`(?:[ \t]*(?:@|#\[).*\n)+\z`)

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// closingBrace trusts the layout: the brace is on the opening line, or starts a line that is no deeper.
func closingBrace(source string, opening, body int) int {
	first, _, _ := strings.Cut(source[body:], "\n")
	if strings.Count(first, "}") > strings.Count(first, "{") {
		return body + strings.LastIndex(first, "}")
	}
	depth, at := len(indentOf(source[opening:])), body+len(first)
	for line := range strings.Lines(source[at:]) {
		if indent := len(indentOf(line)); indent <= depth && strings.HasPrefix(line[indent:], "}") {
			return at + indent
		}
		at += len(line)
	}
	return body
}

// dedent finds the end of the last line of a Python body.
func dedent(source string, opening, body int) (end int) {
	depth, at, quoted := len(indentOf(source[opening:])), body, false
	for line := range strings.Lines(source[body:]) {
		words := strings.TrimSpace(line)
		if at == body || quoted || words != "" && words[0] != '#' {
			if at > body && !quoted && len(indentOf(line)) <= depth && !strings.ContainsAny(words[:1], ")]}") {
				break
			}
			end = at + len(strings.TrimRight(line, "\r\n"))
			quoted = quoted != ((strings.Count(line, `"""`)+strings.Count(line, `'''`))%2 == 1)
		}
		at += len(line)
	}
	return max(end, body)
}

var (
	goHandle   = text.Pattern(`\(([a-zA-Z]\w*) \*testing\.[TF]\) ?\{$`)
	returns    = text.Pattern(`\breturn\b`)
	pythonLine = text.Pattern(`\n([ \t]+)[^\s#]`)
)

func doomGo(opening, body string) string {
	if handle := goHandle().FindStringSubmatch(opening); handle != nil {
		return ` defer func() { if !` + handle[1] + `.Skipped() { panic("broken on purpose") } }();` + body
	}
	return ` defer panic("broken on purpose");` + body
}

func doomPython(_, body string) string {
	const failure = "raise AssertionError('broken on purpose')"
	first, _, _ := strings.Cut(body, "\n")
	line := pythonLine().FindStringSubmatch(body)
	switch words := strings.TrimSpace(first); {
	case words != "" && words[0] != '#' || line == nil:
		if strings.Contains(body, "#") || returns().MatchString(body) {
			return " " + failure + ";" + body
		}
		return body + "; " + failure
	case returns().MatchString(body): // it may pass without reaching its last line
		return "\n" + line[1] + failure + body
	}
	return body + "\n" + line[1] + failure
}

func doomScript(_, body string) string {
	const failure = `throw new Error("broken on purpose");`
	if returns().MatchString(body) {
		return " try {" + body + "} finally { " + failure + " } "
	}
	return " {" + body + "} " + failure + " "
}

func doomRust(_, body string) string {
	return ` struct Doom; impl Drop for Doom { fn drop(&mut self) { ::std::process::exit(1) } } let _doom = Doom;` + body
}
