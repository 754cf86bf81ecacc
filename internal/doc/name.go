package doc

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"
	"unicode"

	"makegood/internal/text"
)

// NextNumber follows the highest that these files start with, and has as many digits.
func NextNumber(files []string) string {
	highest, width := 0, 4
	for _, file := range files {
		name := path.Base(file)
		digits := name[:len(name)-len(strings.TrimLeft(name, "0123456789"))]
		if number, err := strconv.Atoi(digits); err == nil && number >= highest {
			highest, width = number, len(digits)
		}
	}
	return fmt.Sprintf("%0*d", width, highest+1)
}

// FirstWords joins the first few words of a title with dashes.
func FirstWords(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.Join(words[:min(len(words), 6)], "-")
}

// ShortName names a file after a title.
func ShortName(title string) string {
	name := text.Clip(FirstWords(title), 40)
	return cmp.Or(strings.TrimSuffix(name, "…"), "untitled")
}
