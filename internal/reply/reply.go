// Package reply reads what agents say: the verdict on a turn's last line, and
// the findings and coverage map above it.
package reply

import (
	"slices"
	"strconv"
	"strings"

	"makegood/internal/text"
)

// Key opens a verdict line.
type Key string

// The keys.
const (
	StepCommit    Key = "STEP_COMMIT"
	BatchResult   Key = "BATCH_RESULT"
	ReviewResult  Key = "REVIEW_RESULT"
	VerifyRuntime Key = "VERIFY_RUNTIME"
)

// Word is the verdict itself.
type Word string

// The words.
const (
	OK      Word = "OK"
	Pass    Word = "PASS"
	Fail    Word = "FAIL"
	Block   Word = "BLOCK"
	Blocked Word = "BLOCKED"
	Skip    Word = "SKIP"
)

var words = map[Key][]Word{BatchResult: {OK, Fail, Blocked}, ReviewResult: {Pass, Block}, VerifyRuntime: {Pass, Fail, Blocked, Skip}}

const emphasis = "*_` \t\r"

// after returns what follows "key:" at the start of a line, whatever emphasis surrounds it.
func after(line, key string) (string, bool) {
	rest, found := strings.CutPrefix(strings.TrimLeft(line, emphasis), key)
	rest, colon := strings.CutPrefix(strings.TrimLeft(rest, emphasis), ":")
	return strings.TrimLeft(rest, emphasis), found && colon
}

func lastLine(reply string) string {
	reply = strings.TrimSpace(reply)
	return reply[strings.LastIndexByte(reply, '\n')+1:]
}

var (
	verdictWord = text.Pattern("^([A-Z]+)[*_`]*(?:$|[.:,;!]|\\s|[—–])[\\s.:,;—–-]*(.*)$")
	// The agent has copied the list of choices, not made one.
	choices = text.Pattern(`^(?:\||/|or\b)\s*[A-Z]{2}`)
)

// Verdict reads the last line of a reply. The word is "" if that line is not a verdict with this key.
func Verdict(reply string, key Key) (word Word, reason string) {
	rest, found := after(lastLine(reply), string(key))
	match := verdictWord().FindStringSubmatch(rest)
	if !found || match == nil || !slices.Contains(words[key], Word(match[1])) || choices().MatchString(match[2]) {
		return "", ""
	}
	return Word(match[1]), text.Line(strings.TrimRight(match[2], "*"), 2000)
}

// Announcement is a builder's STEP_COMMIT line.
type Announcement struct {
	Step    int // 0 if the line is malformed
	Commit  string
	Skipped string // why the step has no failing test, if it says so
}

var announcement = text.Pattern("^(\\d{1,4})[*_`]*\\s+[*_`]*([0-9a-fA-F]{7,64})[*_`.]*(?:\\s+TEST_FIRST_SKIPPED:\\s*(.+))?$")

// Announced reads the last line of a reply, if it opens with STEP_COMMIT.
func Announced(reply string) (a Announcement, found bool) {
	rest, found := after(lastLine(reply), string(StepCommit))
	if match := announcement().FindStringSubmatch(rest); found && match != nil {
		a.Step, _ = strconv.Atoi(match[1])
		a.Commit, a.Skipped = match[2], strings.Trim(match[3], emphasis)
	}
	return a, found
}

// Values returns what follows key on each line that opens with it.
func Values(reply, key string) (values []string) {
	for line := range strings.Lines(reply) {
		if rest, found := after(strings.TrimPrefix(strings.TrimSpace(line), "- "), key); found {
			values = append(values, rest)
		}
	}
	return values
}

// TestFirstSkipped returns the reason that a builder gave for writing no failing test, if it gave one.
func TestFirstSkipped(reply string) string {
	for _, value := range Values(reply, "TEST_FIRST") {
		if why, found := strings.CutPrefix(value, "SKIPPED"); found {
			return strings.Trim(why, emphasis+":,—–-")
		}
	}
	return ""
}

// blocks returns the lines between each NAME_BEGIN and NAME_END. A block that
// is cut short by the next one or by the end of the reply is returned only if unfinished is set.
func blocks(reply, name string, unfinished bool) (found [][]string) {
	var current []string
	for line := range strings.Lines(reply + "\n" + name + "_BEGIN") {
		switch marker := strings.Trim(line, emphasis+"\n#-"); {
		case marker == name+"_BEGIN":
			if current != nil && unfinished {
				found = append(found, current)
			}
			current = []string{}
		case marker == name+"_END" && current != nil:
			found, current = append(found, current), nil
		case current != nil:
			current = append(current, strings.TrimRight(line, "\r\n"))
		}
	}
	return found
}

var failure = text.Pattern(`(?i)\b(?:could ?n.?o?t|can.?n?o?t|unable|not able|(?:did|would|does|wo|will|was) ?n.?o?t ` +
	`(?:able|start|run|build|compile|launch|work|get)|fail(?:s|ed|ure)?|crash\w*|timed? ?out|missing|` +
	`not (?:installed|available|found|running|reachable)|un(?:available|reachable)|denied|` +
	`no (?:access|network|permission|credentials?|way to)|lacks?)\b`)

// SpeaksOfFailure reports whether a reason says that something could not be done, rather than that nothing needed doing.
func SpeaksOfFailure(reason string) bool { return failure().MatchString(reason) }
