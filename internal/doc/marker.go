package doc

import (
	"strings"

	"makegood/internal/text"
)

// MarkerOpening starts the line that keeps work from unattended agents. A reason follows it.
const MarkerOpening = "> **SESSION REQUIRED:**"

// Marker finds the first marker that is a line of its own, outside code and comments. rest is the text without any.
func Marker(markdown string) (marker, rest string) {
	p, unreadable := readPage("the text", []byte(markdown)) // in doubt, every line counts
	var kept []string
	for i, line := range strings.Split(text.Decode([]byte(markdown)), "\n") {
		switch words := strings.TrimSpace(line); {
		case !strings.HasPrefix(words, MarkerOpening) || unreadable == nil && !p.prose[i]:
			kept = append(kept, line)
		case marker == "":
			marker = words
		}
	}
	return marker, strings.Join(kept, "\n")
}
