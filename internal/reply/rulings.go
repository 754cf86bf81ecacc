package reply

import (
	"cmp"
	"strconv"

	"makegood/internal/text"
)

// Decision is what a reviewer made of an exception.
type Decision int

// The decisions.
const (
	Unclear Decision = iota // or missing
	Accepted
	Rejected
)

// Ruling is a decision, and the line that it was read from.
type Ruling struct {
	Decision Decision
	Words    string
}

var (
	// The numbers, as in "2", "#1, 3" or "exceptions 1-3", and what is said of them.
	rulingLine = text.Pattern(`(?i)^\W*(?:(?:on )?exceptions? )?((?:#?\d+(?:\s*(?:,|&|and|[-–]|to)\s*#?\d+)*)?)` +
		`(?:\s*\(.*?\))?[^\pL]*(.*)$`)
	numberSpan = text.Pattern(`(\d{1,4})(?:\s*(?:[-–]|to)\s*#?(\d{1,4}))?`)
	acceptance = text.Pattern(`(?i)^(?:(?:is|are|I) )?[*_]*accept(?:ed)?[*_]*(?:$|[^\pL?/|])`)
	rejection  = text.Pattern(`(?i)^(?:(?:is|are|I) )?[*_]*(?:reject|refuse|den(?:y|ied)|decline|(?:do |can)?not (?:be )?accept|unacceptable)`)
	// What makes an acceptance no plain one, when it comes straight after the word.
	condition = text.Pattern(`(?i)accept(?:ed)?\W*(?:not?\W*$|(?:or|only (?:if|when|once|for now|in part)|if|unless|once|until|` +
		`provided|providing|assuming|subject to|pending|conditional\w*|provisional\w*|partial\w*|partly|in part|` +
		`on (?:the )?condition|(?:as|so) long as|but|except)\b)`)
)

// Rulings gives the ruling on each of count exceptions. A rejection stands, whatever else is said; otherwise the last word does.
func Rulings(reply string, count int) []Ruling {
	rulings := make([]Ruling, count)
	for _, line := range Values(listNumber().ReplaceAllString(reply, ""), "RULING") {
		match := rulingLine().FindStringSubmatch(text.Line(line, 2000))
		numbers := match[1]
		if numbers == "" && count == 1 {
			numbers = "1"
		}
		for _, span := range numberSpan().FindAllStringSubmatch(numbers, -1) {
			first, _ := strconv.Atoi(span[1]) // they are digits
			last, _ := strconv.Atoi(cmp.Or(span[2], span[1]))
			for n := max(first, 1); n <= min(last, count); n++ {
				if rulings[n-1].Decision != Rejected {
					rulings[n-1] = Ruling{decide(match[2]), text.Line(line, 400)}
				}
			}
		}
	}
	return rulings
}

func decide(words string) Decision {
	switch {
	case rejection().MatchString(words):
		return Rejected
	case acceptance().MatchString(words) && !condition().MatchString(words):
		return Accepted
	}
	return Unclear
}
