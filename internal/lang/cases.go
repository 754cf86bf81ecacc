package lang

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"makegood/internal/text"
)

// Case is one test function in a file.
type Case struct {
	Name               string
	Whole              string // its text, with the decorators right above it
	opening, body, end int    // offsets in the file
}

// Cases finds the tests of a file, as far as its language is known.
func Cases(file, source string) []Case {
	if find := Of(file).Cases; find != nil {
		return find(source)
	}
	return nil
}

// casesBy finds tests by a pattern that reaches up to the body. Its first group is the name.
func casesBy(pattern string, findEnd func(source string, opening, body int) int) func(string) []Case {
	opening := text.Pattern(pattern)
	return func(source string) (cases []Case) {
		previous := 0
		for _, match := range opening().FindAllStringSubmatchIndex(source, -1) {
			if match[0] < previous {
				continue // nested in the last one
			}
			end, above := findEnd(source, match[0], match[1]), source[previous:match[0]]
			start := previous + max(strings.LastIndex(above, "\n\n"), strings.LastIndex(above, "\n\r\n"), 0)
			if lead := strings.TrimSpace(source[start:match[0]]); !Decorator().MatchString(lead) {
				start = match[0] - len(decorators().FindString(above))
			}
			name := strings.Trim(source[match[2]:match[3]], "'\"`")
			cases = append(cases, Case{name, strings.TrimSpace(source[start:end]), match[0], match[1], end})
			previous = end
		}
		return cases
	}
}

var (
	// Decorator matches a line that belongs to the function below it.
	Decorator  = text.Pattern(`^\s*(?:@|#\[)`)
	decorators = text.Pattern(`(?:[ \t]*(?:@|#\[).*\n)+\z`)
	returns    = text.Pattern(`\breturn\b`)
)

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

// FailInside makes each test of a file fail once it has run, except those that old has word for word.
func FailInside(file, source, old string) string {
	for _, c := range slices.Backward(Cases(file, source)) {
		if !strings.Contains(old, c.Whole) {
			source = source[:c.body] + Of(file).Break(source[c.opening:c.body], source[c.body:c.end]) + source[c.end:]
		}
	}
	return source
}

// FailAtEnd makes a test that is a plain script fail after its last line, which code that ends the process would prevent.
func FailAtEnd(file, source string) string {
	if breakScript := Of(file).BreakScript; breakScript != nil {
		return cmp.Or(breakScript(file, source), Garble(source))
	}
	return Garble(source)
}

// A script that can end well before its last line.
var endsItself = text.Pattern(`(?m)(?:\b_?exit\b *(?:$|[^ 1-9(]|\([^1-9])|^exec |^return\b|\bmain\(|shunit|done_testing|test_done|` +
	`^\w+_(?:end|finish|summary|report)\b|^(?:finish|summary|report)\b)`)

// endingWith breaks the scripts that have one of these endings by adding a last line.
func endingWith(last string, endings ...string) func(file, source string) string {
	return func(file, source string) string {
		if !slices.Contains(endings, path.Ext(file)) || endsItself().MatchString(source) {
			return ""
		}
		return source + "\n" + last + "\n"
	}
}

// Garble makes a file fail in any language: a shell obeys the first line, and nothing parses the second.
func Garble(source string) string {
	const nonsense = "exit 1\n)( broken on purpose\n"
	shebang := ""
	if first, rest, _ := strings.Cut(source, "\n"); strings.HasPrefix(first, "#!") {
		shebang, source = first+"\n", rest
	}
	return shebang + nonsense + source + "\n" + nonsense
}
