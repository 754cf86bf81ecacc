package reply

import (
	"strconv"
	"strings"

	"makegood/internal/pick"
	"makegood/internal/text"
)

var (
	// What people and models put before the first word of a line: bullets, numbers, bars, brackets, emoji.
	dress     = text.Pattern(`^(?:[^\pL\d]|\d{1,3}\W|(?i:gap|severity|priority)\s*\d*\W)*`)
	separator = text.Pattern(`^(?i:\s+(?:gaps?|issues?|questions?))?(?:\s*#?\d+)?[\s*_` + "`" + `]*(?:$|[:|\])—–.]|-\s)[\s*_:|\])—–-]*`)
	nothing   = text.Pattern(`(?i)^\W*(?:$|(?:none|n/a|nil|null|nothing|no|0)\W*$|none\s*[.,;:(—–-]|` +
		`none (?:found|identified|that|so far|remain|at|were|here)|nothing (?:critical|found|to ask|that)|` +
		`(?:there (?:are|were|is) )?no (?:(?:critical|open|such|further|blocking) )*(?:gaps?|questions?|issues?|ones?)\b)`)
	negated = text.Pattern(`(?i)\b(?:no|not|none|nothing|non|neither|zero|without)\b`)
	bullet  = text.Pattern(`^\s*(?:[-*+•]|\d+[.)])\s+`)
)

// Flagged returns what a report marks with a word such as CRITICAL, however its Markdown is dressed,
// unless it says that there is nothing. Unclear is the lines that shout the word in some other way.
func Flagged(report, word string) (flagged, unclear []string) {
	lines := strings.Split(strings.ReplaceAll(report, "\r", ""), "\n")
	tagged := text.Pattern(`[\[(][*_]*(?i:` + word + `)[*_]*[\])]|\|[\s*_]*(?i:` + word + `)[\s*_]*\|`)()
	shouted := text.Pattern(`\b` + word + `\b`)()
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		rest, labelled := afterLabel(line, word)
		var found []string
		switch {
		case labelled && rest == "":
			found, i = itemsAfter(lines, i)
		case labelled:
			found = []string{rest + continuation(lines[i+1:])}
		case tagged.MatchString(line):
			found = []string{strings.Trim(bullet().ReplaceAllString(tagged.ReplaceAllString(line, " "), ""), emphasis+"|")}
		case shouted.MatchString(line) && !negated().MatchString(line):
			unclear = append(unclear, text.Line(line, 1000))
		}
		for _, words := range found {
			if !nothing().MatchString(strings.Trim(words, emphasis)) {
				flagged = append(flagged, text.Line(words, 20000))
			}
		}
	}
	return flagged, unclear
}

func afterLabel(line, word string) (rest string, labelled bool) {
	line = dress().ReplaceAllString(line, "")
	if len(line) < len(word) || !strings.EqualFold(line[:len(word)], word) {
		return "", false
	}
	end := separator().FindStringIndex(line[len(word):])
	if end == nil {
		return "", false
	}
	return strings.Trim(line[len(word)+end[1]:], "*| \t"), true
}

// itemsAfter reads what stands under a heading or a bare label, and returns the last line that it took.
func itemsAfter(lines []string, at int) (items []string, last int) {
	depth := pick.If(bullet().MatchString(lines[at]), indent(lines[at]), -1)
	for last = at; last+1 < len(lines); last++ {
		line := lines[last+1]
		_, otherLabel := afterLabel(line, "ADVISORY")
		switch blank := strings.TrimSpace(line) == ""; {
		case strings.HasPrefix(line, "#"), otherLabel, blank && len(items) > 0 && depth >= 0, !blank && indent(line) <= depth:
			return items, last
		case blank:
		case bullet().MatchString(line) || len(items) == 0:
			items = append(items, bullet().ReplaceAllString(line, ""))
		default:
			items[len(items)-1] += " " + line
		}
	}
	return items, last
}

// continuation is the indented lines that a wrapped item goes on in.
func continuation(lines []string) (words string) {
	for _, line := range lines {
		if indent(line) == 0 || strings.TrimSpace(line) == "" || bullet().MatchString(line) {
			break
		}
		words += " " + line
	}
	return words
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// Place is where a reviewer found a task of a plan to be built, or what it found lacking.
type Place struct {
	Missing bool
	Where   string
}

var taskLine = text.Pattern(`^#?(\d{1,5})[^\pL/.` + "`" + `]*(?:\. )?((?:MISSING|NOT BUILT)\b\W*)?(.*)$`)

// TaskPlaces reads the TASK lines of a review, by the number of the task.
func TaskPlaces(reply string) map[int]Place {
	places := map[int]Place{}
	for _, line := range Values(reply, "TASK") {
		if match := taskLine().FindStringSubmatch(line); match != nil {
			number, _ := strconv.Atoi(match[1]) // they are digits
			places[number] = Place{match[2] != "", text.Line(match[3], 400)}
		}
	}
	return places
}
