package text

import "strings"

// ticks returns a run of backticks longer than any in s.
func ticks(s string, least int) string {
	longest, run := 0, 0
	for i := range len(s) {
		if run++; s[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", max(least, longest+1))
}

// Fence puts s in a code block that nothing in s can close.
func Fence(language, s string) string {
	fence := ticks(s, 3)
	return fence + language + "\n" + strings.TrimRight(s, "\n") + "\n" + fence
}

// Code makes s a code span that is safe in a table cell.
func Code(s string) string {
	s = strings.ReplaceAll(Line(s, 300), "|", `\|`)
	if fence := ticks(s, 1); len(fence) > 1 {
		return fence + " " + s + " " + fence
	}
	return "`" + s + "`"
}

// GitHub finds mentions and issue references after it has undone backslash
// escapes, so those are broken up with a zero-width space.
var inert = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;",
	"@", "@\u200b", "#", "#\u200b", "://", ":\u200b//", "GH-", "GH\u200b-", "gh-", "gh\u200b-",
)

// Inline makes s one line of Markdown that formats, links, mentions and closes nothing.
func Inline(s string) string { return inert.Replace(Line(s, 600)) }
