package testfirst

import (
	"strings"

	"makegood/internal/text"
)

var (
	// A lone #[cfg(test)] on a field or an import stays with the source.
	rustTestItem = text.Pattern(`^(?:#\[.*\]\s*)*?#\[(?:cfg\((?:all\()?test\b.*|(?:\w+::)?test\b.*)\]\s*(?:(?:#\[.*\]|//.*\n)\s*)*(?:pub(?:\(\w+\))? )?(?:mod|(?:async )?fn) \w+`)
	// What can hold a bracket that is none.
	rustLiteral = text.Pattern(`^(?://.*|(?s:/\*.*?(?:\*/|\z))|"(?:[^"\\]|(?s:\\.))*"|'(?:[^'\\]|\\[^u]|\\u\{\w+\})')`)
	rustRaw     = text.Pattern(`^r(#*)"`)
)

// splitRust parts a file into its source and its outermost test items. Joined in that order they still compile.
func splitRust(whole string) (source, tests string) {
	var kept strings.Builder
	for at, depth := 0, 0; at < len(whole); {
		if whole[at] == '#' && depth == 0 {
			if opening := rustTestItem().FindString(whole[at:]); opening != "" {
				end := rustItemEnd(whole, at+len(opening))
				tests += "\n" + whole[at:end] + "\n"
				at = len(whole) - len(strings.TrimLeft(whole[end:], " \t\r\n"))
				continue
			}
		}
		token := rustToken(whole[at:])
		kept.WriteString(token)
		at, depth = at+len(token), depth+nesting(token)
	}
	return strings.TrimRight(kept.String(), " \t\r\n") + "\n", tests
}

// rustItemEnd finds the semicolon or the closing brace of the item that is open at from.
func rustItemEnd(whole string, from int) int {
	for depth := 0; from < len(whole); {
		token := rustToken(whole[from:])
		if from, depth = from+len(token), depth+nesting(token); depth <= 0 && (token == "}" || token == ";") {
			break
		}
	}
	return from
}

func nesting(token string) int {
	switch token {
	case "{", "[", "(":
		return 1
	case "}", "]", ")":
		return -1
	}
	return 0
}

// rustToken is the comment or literal that rest begins with, or else its first byte.
func rustToken(rest string) string {
	switch rest[0] {
	case 'r':
		if raw := rustRaw().FindStringSubmatch(rest); raw != nil {
			if end := strings.Index(rest[len(raw[0]):], `"`+raw[1]); end >= 0 {
				return rest[:len(raw[0])+end+1+len(raw[1])]
			}
		}
	case '/', '"', '\'':
		if literal := rustLiteral().FindString(rest); literal != "" {
			return literal
		}
	}
	return rest[:1]
}
