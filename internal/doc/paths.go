package doc

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"makegood/internal/text"
)

// entry is one item of a file list.
type entry struct {
	line  int
	paths []string
	rest  string
}

// What may stand before a path: a picture, git's letter or a dash, and then a verb.
const (
	changeMark = `[\x{2600}-\x{27bf}\x{1f000}-\x{1faff}\x{fe0f}]+\s*|[AMD]\s+|-`
	changeVerb = `new|add|added|create|modify|modified|edit|update|change|delete|remove|rename|move`
)

// Labels of files that are named but not changed.
const (
	notChanged = `un(?:changed|touched)|not (?:touched|changed|modified)|no changes?|do not|out of scope|read.only`
	remark     = `references?|see|notes?|total`
)

// The ways to set a path apart from the words around it.
const (
	inBackticks = "\\[?`([^`]+)`(?:\\]\\([^)]*\\))?"
	inLink      = `\[([^\]]+)\]\([^)]*\)`
	inQuotes    = `["“'‘]([^"”'’]+)["”'’]`
)

var (
	separator   = text.Pattern(`\s*[—–]\s*|\s+--?(?:\s+|$)|:(?:\s+|$)|\s+\(`)
	action      = text.Pattern(`^(?:` + changeMark + `)?(?i:[*_(\[]*(?:` + changeVerb + `)(?: file)?[*_:)\]]*\s+)?`)
	lead        = text.Pattern(`^[*_]*[\pL ]{1,30}[*_]*:[*_]*\s+|^[~+]?[\d,]+ lines?(?: in|:| [—–-])\s+`)
	leftAlone   = text.Pattern(`(?i)^[\s#*_-]*(?:files |explicitly )?(?:` + notChanged + `|` + remark + `)\b`)
	farLink     = text.Pattern("\\[`?([^\\]`/]+)`?\\]\\((?:\\.\\./){2,}([^)#]+)\\)")
	quotedPath  = text.Pattern(`^[*_]*(?:` + inBackticks + `|` + inLink + `|` + inQuotes + `)[*_]*`)
	conjunction = text.Pattern(`^\s*(?:\(\w+\)\s*)?(?:,(?: and)?|and|to|&|\+|/|→|->|=>)\s*`)
	arrowOrList = text.Pattern(`\s*(?:→|->|=>)\s*|,\s+(?:and\s+)?|\s+and\s+`)
	emphasis    = text.Pattern(`^\*\*(.+)\*\*$|^\*(\w.*\w)\*$|^_([a-zA-Z].*\.\w*[a-z])_$`)
	fileName    = text.Pattern(`^[^\s` + "`" + `]*(?:/[^\s` + "`" + `]*|\.\w*[a-zA-Z]\w*|[a-z]file|LICENSE|README|NOTICE|CODEOWNERS|VERSION)$`)
	notAFile    = text.Pattern(`(?i)^(?:n/a|e\.g|i\.e|and/or)$|\(\)$|://`)
	lineSuffix  = text.Pattern(`(?::\d[\d,:–-]*|#L\d[\dL-]*|::\w+(?:\(\))?)$`)
)

func outside(file string) bool {
	return path.IsAbs(file) || slices.Contains(strings.Split(file, "/"), "..")
}

// appendEntry adds the paths that words start with, if there are any.
func appendEntry(entries []entry, line int, words string) []entry {
	words = farLink().ReplaceAllStringFunc(words[len(action().FindString(words)):], func(link string) string {
		if match := farLink().FindStringSubmatch(link); path.Base(match[2]) == match[1] {
			return "`" + match[2] + "`"
		}
		return link
	})
	paths, rest := leadingPaths(words)
	if label := lead().FindString(words); paths == nil && label != "" && !leftAlone().MatchString(label) {
		paths, rest = leadingPaths(words[len(label):])
		paths = slices.DeleteFunc(paths, func(file string) bool { return !fileName().MatchString(file) })
		rest = label + rest
	}
	for i, file := range paths {
		file = strings.NewReplacer(`\_`, "_", `\*`, "*", `\`, "/").Replace(strings.TrimSpace(file))
		paths[i] = strings.TrimPrefix(lineSuffix().ReplaceAllString(file, ""), "./")
	}
	paths = slices.DeleteFunc(paths, func(file string) bool { return file == "" || notAFile().MatchString(file) })
	if len(paths) == 0 {
		return entries
	}
	return append(entries, entry{line, paths, rest})
}

func leadingPaths(words string) (paths []string, rest string) {
	if paths, rest = quotedPaths(words); paths == nil {
		return barePaths(words)
	}
	return paths, rest
}

func quotedPaths(words string) (paths []string, rest string) {
	for next := words; ; {
		match := quotedPath().FindStringSubmatch(next)
		if match == nil {
			return paths, rest
		}
		paths = append(paths, cmp.Or(match[1], match[2], match[3]))
		rest = next[len(match[0]):]
		joint := conjunction().FindString(rest)
		if joint == "" {
			return paths, rest
		}
		next = rest[len(joint):]
	}
}

func barePaths(words string) (paths []string, rest string) {
	left := separator().Split(words, 2)[0]
	for _, part := range arrowOrList().Split(left, -1) {
		names := strings.Fields(strings.TrimRight(emphasis().ReplaceAllString(part, "$1$2$3"), ".,;"))
		if len(names) == 0 {
			break
		}
		// "docs/user guide.md" is one path; "src/a.go holds the parser" is a path and a remark.
		last := names[len(names)-1]
		if len(names) <= 4 && path.Ext(names[0]) == "" && path.Ext(last) != "" && fileName().MatchString(last) &&
			(strings.Contains(names[0], "/") || len(names) == 2 && !strings.Contains(last, "/")) {
			paths = append(paths, strings.Join(names, " "))
			continue
		}
		if fileName().MatchString(lineSuffix().ReplaceAllString(names[0], "")) {
			paths = append(paths, names[0])
		}
		if len(names) > 1 {
			break
		}
	}
	if paths == nil {
		return nil, ""
	}
	_, rest, _ = strings.Cut(words, paths[len(paths)-1])
	return paths, rest
}
