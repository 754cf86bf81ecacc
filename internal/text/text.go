// Package text keeps words from users, documents and agents harmless where
// they are shown: in a terminal, a shell, a prompt or Markdown.
package text

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/agnivade/levenshtein"
	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Pattern compiles on first use. A run starts dozens of short-lived tools, and
// each needs only a few of the patterns linked into it.
func Pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode turns a saved file into UTF-8 with LF line ends.
func Decode(raw []byte) string {
	// The decoder replaces what it cannot read, so it has no error to give.
	decoded, _, _ := transform.Bytes(encoding.BOMOverride(encoding.UTF8.NewDecoder()), raw)
	return lineEnds.Replace(string(decoded))
}

var escapeSequence = Pattern(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(\a|\x1b\\)?)`)

// Plain drops what a terminal would obey rather than show.
func Plain(s string) string {
	if strings.Contains(s, "\x1b") {
		s = escapeSequence().ReplaceAllString(s, "")
	}
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, s)
}

// Line makes s one plain line of at most limit characters.
func Line(s string, limit int) string {
	return Clip(strings.Join(strings.Fields(Plain(s)), " "), limit)
}

// Clip shortens s to at most limit characters, marking the cut.
func Clip(s string, limit int) string {
	count, cut := 0, 0
	for i := range s {
		if count++; count == limit {
			cut = i
		} else if count > limit {
			return s[:cut] + "…"
		}
	}
	return s
}

// Indent puts prefix before every line.
func Indent(s, prefix string) string {
	return prefix + strings.ReplaceAll(strings.TrimRight(s, "\n"), "\n", "\n"+prefix)
}

// Quote makes s one word for sh.
func Quote(s string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+./:@,", r)
	}
	if s != "" && !strings.ContainsFunc(s, special) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// Count gives "1 file" or "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// List joins the first few items and counts the rest.
func List[S ~string](items []S) string {
	const most = 8
	var shown []string
	for _, item := range items[:min(len(items), most)] {
		shown = append(shown, string(item))
	}
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(items)-most)
	}
	return strings.Join(shown, ", ")
}

// Duration gives seconds as 0.4s, 3m12s or 2h05m.
func Duration(seconds float64) string {
	d := time.Duration(seconds * float64(time.Second))
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", seconds)
	case d < time.Hour:
		return fmt.Sprintf("%dm%02ds", int(d.Minutes()), int(d.Seconds())%60)
	}
	return fmt.Sprintf("%dh%02dm", int(d.Hours()), int(d.Minutes())%60)
}

// Digest names a list of strings by its content.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:16])
}

// Nearest returns the candidate that the fewest edits turn word into.
func Nearest(word string, candidates []string) string {
	best, least := "", -1
	for _, candidate := range candidates {
		if d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate)); least < 0 || d < least {
			best, least = candidate, d
		}
	}
	return best
}

// EndLinesLike gives s the line ends that an existing file has.
func EndLinesLike(file []byte, s string) string {
	if strings.Contains(string(file), "\r\n") {
		return strings.ReplaceAll(s, "\n", "\r\n")
	}
	return s
}
