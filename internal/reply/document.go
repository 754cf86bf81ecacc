package reply

import (
	"strings"

	"makegood/internal/text"
)

var (
	firstHeading = text.Pattern(`(?m)^# `)
	openFence    = text.Pattern("(?:^|\n)(```+|~~~+)[a-zA-Z]*\\s*$")
)

// Document is the Markdown file in a reply, without the words before its title or a fence around it.
func Document(said string) string {
	at := firstHeading().FindStringIndex(said)
	if at == nil {
		return strings.TrimSpace(said) + "\n"
	}
	before, document := said[:at[0]], said[at[0]:]
	if fence := openFence().FindStringSubmatch(before); fence != nil {
		document, _, _ = strings.CutLast(document, "\n"+fence[1])
	}
	return strings.TrimSpace(document) + "\n"
}
