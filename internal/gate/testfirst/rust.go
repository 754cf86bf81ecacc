package testfirst

import (
	"strings"

	"makegood/internal/text"
)

// A test module runs from its attribute to a closing brace in the first
// column, or is one line. A lone #[cfg(test)] on a field or an import stays with the source.
var rustTests = text.Pattern(`(?m)^#\[cfg\((?:all\()?test\b.*\]\s*(?:#\[.*\]\s*)*(?:pub(?:\(\w+\))? )?mod \w+(?:;|\s*\{(?:.*\}[ \t\r]*$|(?s:.*?)(?:^\}|\z)))[ \t\r]*\n?`)

// splitRust parts a file into its source and its test modules. Joined in that order they still compile.
func splitRust(whole string) (source, tests string) {
	source = rustTests().ReplaceAllStringFunc(whole, func(module string) string {
		tests += "\n" + strings.TrimRight(module, "\r\n") + "\n"
		return ""
	})
	return strings.TrimRight(source, "\r\n") + "\n", tests
}
