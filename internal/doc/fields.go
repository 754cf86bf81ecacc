package doc

import (
	"slices"
	"strconv"
	"strings"

	"makegood/internal/text"
)

// field is the value of a `Key: value` line, however it is dressed: bold, a bullet, a table, one of several on a line.
type field struct {
	line, at int // where the value starts
	value    string
}

type key struct {
	name, line pattern
}

func keyOf(spelling string) key {
	return key{
		text.Pattern(`(?i)^(?:` + spelling + `)$`),
		text.Pattern(`(?i)(?:^|[|·•]|\s\s)[^\pL\d|]*(?:` + spelling + ")[*_`\\s]*(?:[:：|=]|\\s[-–—]\\s)"),
	}
}

var (
	statusKey   = keyOf(`status`)
	titleKey    = keyOf(`title`)
	dependsKey  = keyOf(`depends[ _-]?(?:up)?on`)
	prdKey      = keyOf(`prd[ _-]?ref(?:erence)?s?`)
	adrKey      = keyOf(`adr[ _-]?constraints?`)
	packagesKey = keyOf(`packages`)

	anyField      = text.Pattern(`^[\s>*_+•-]*\pL[\pL _-]{1,20}[*_\s]*[:：|]`)
	headerHeading = named("metadata", "meta", "header", "status", "document info", "document information", "document control")
)

// header is everything before the first section.
func (p *page) header() span {
	title, titled := p.title()
	for _, h := range p.headings {
		if (!titled || h != title) && !headerHeading(h.name) && !statusKey.line().MatchString(h.title) {
			return span{0, h.line}
		}
	}
	return span{0, len(p.lines)}
}

// fields looks in the header, then for a section of that name, then for the first such line anywhere.
func (p *page) fields(k key) []field {
	if found := p.fieldsIn(k, p.header()); found != nil {
		return found
	}
	if section, ok := p.section(k.name().MatchString); ok {
		if found := p.fieldsIn(k, section); found != nil {
			return found[:1]
		}
		if first := slices.Index(p.prose[section.start:section.end], true); first >= 0 {
			return []field{{section.start + first, 0, p.shown(section.start + first)}}
		}
	}
	for _, f := range p.fieldsIn(k, span{p.header().end, len(p.lines)}) {
		if anyField().MatchString(p.lines[f.line]) { // not a column of some table
			return []field{f}
		}
	}
	return nil
}

func (p *page) fieldsIn(k key, within span) (found []field) {
	for line := within.start; line < within.end; line++ {
		nestedInFrontMatter := line < p.front && strings.TrimLeft(p.lines[line], " \t#") != p.lines[line]
		if !p.prose[line] || nestedInFrontMatter || !strings.ContainsAny(p.lines[line], ":：|=-–—") {
			continue
		}
		shown := p.shown(line)
		if at := k.line().FindStringIndex(shown); at != nil {
			found = append(found, p.valueAt(line, at[1], shown))
		}
	}
	return found
}

// valueAt reads to the right of a key, or else below it: in a table's column, or on the next line.
func (p *page) valueAt(line, at int, shown string) field {
	f := cell(line, at, shown)
	headsTable := line+2 < len(p.lines) && tableRule().MatchString(p.lines[line+1])
	if headsTable && !f.status().known() && !strings.ContainsAny(f.value, "0123456789") {
		below, start := p.shown(line+2), 0
		for range strings.Count(shown[:at], "|") - 1 {
			start += strings.Index(below[start:], "|") + 1
		}
		return cell(line+2, start, below)
	}
	if f.isEmpty() {
		for next := line + 1; next < min(line+3, len(p.lines)); next++ {
			if words := p.shown(next); p.prose[next] && p.headingAbove(next).line != next && !startsField(words) {
				return field{next, 0, words}
			} else if strings.TrimSpace(words) != "" {
				break
			}
		}
	}
	return f
}

func cell(line, at int, shown string) field {
	value := shown[at:]
	if end := strings.IndexAny(value, "|·"); end >= 0 {
		value = value[:end]
	}
	return field{line, at, value}
}

func (f field) isEmpty() bool { return strings.Trim(f.value, " \t*_") == "" }

func startsField(line string) bool {
	return anyField().MatchString(line) || strings.HasPrefix(strings.TrimSpace(line), "|") || strings.HasPrefix(line, "---")
}

// value joins every statement of a field, with the lines that it wraps onto or lists below it.
func (p *page) value(k key) string {
	var parts []string
	read := -1
	for _, f := range p.fields(k) {
		if f.line <= read {
			continue
		}
		parts = append(parts, f.value)
		for read = f.line; read+1 < len(p.lines) && p.prose[read+1] && !startsField(p.shown(read+1)); read++ {
			next := p.shown(read + 1)
			listed := f.at == 0 && strings.TrimSpace(listMarker().FindString(next)) != ""
			if !listed && !strings.HasPrefix(next, " ") && !isUnfinished(parts[len(parts)-1]) {
				break
			}
			parts = append(parts, next)
		}
	}
	for i, part := range parts {
		parts[i] = strings.Trim(listMarker().ReplaceAllString(part, ""), " \t*_\"'")
	}
	return strings.ReplaceAll(strings.Join(parts, "\n"), "\u2011", "-")
}

func isUnfinished(list string) bool {
	list = strings.TrimSpace(list)
	return strings.HasSuffix(list, ",") || strings.HasSuffix(list, ";") || strings.HasSuffix(list, " and")
}

var (
	aside       = text.Pattern(`\([^()]*\)`)
	linkedFile  = text.Pattern(`\[[^\]]*\]\([^()]*?(\d+-[^()/]*\.md)[^()]*\)`)
	saysNone    = text.Pattern(`(?i)^[^\pL\d]*(?:(?:none|nothing|no|n/a|null)\b|$)`)
	sentenceEnd = text.Pattern(`\.\s+\p{Lu}.*`)
	listJoint   = text.Pattern(`[,;&\n]|\band\b`)
	otherKind   = text.Pattern(`(?i)\b(adr|tdd|pr|issue|rfc)s?(?:\b|\d)`)
	// A number stands for a document if it is labelled, padded with zeros, starts a file's name or stands alone.
	reference = text.Pattern(`(?i)\b(?:tdd|adr)s?[\s:#/-]*(\d+)|(?:^|[^\w.-])(?:(0\d+)|(\d+)-\pL)`)
	bareList  = text.Pattern("^[\\s\\d#*_`\"'\\[\\]/+]*(?:$|\\.\\s*$|:|\\s[-–—])")
	digits    = text.Pattern(`\d+`)
	interval  = text.Pattern(`\b(0\d+)(?:–|-|\.\.| to | through )(0\d+)\b`)
)

// numbers reads a list of documents of one kind, "tdd" or "adr", and passes over the remarks among them.
func numbers(list, kind string) (found []string) {
	if saysNone().MatchString(list) {
		return nil
	}
	list = aside().ReplaceAllString(linkedFile().ReplaceAllString(list, " $1 "), "")
	list = interval().ReplaceAllStringFunc(sentenceEnd().ReplaceAllString(list, ""), spellOut)
	current := kind
	for _, part := range listJoint().Split(list, -1) {
		if named := otherKind().FindStringSubmatch(separator().Split(part, 2)[0]); named != nil {
			current = strings.ToLower(named[1])
		}
		if current != kind {
			continue
		}
		for _, number := range digits().FindAllString(bareList().FindString(part), -1) {
			found = append(found, Number(number))
		}
		for _, match := range reference().FindAllStringSubmatch(part, -1) {
			if match[1] == "" || strings.EqualFold(match[0][:3], kind) {
				found = append(found, Number(match[1]+match[2]+match[3]))
			}
		}
	}
	return unique(found)
}

func spellOut(span string) string {
	const longest = 20
	ends := interval().FindStringSubmatch(span)
	first, _ := strconv.Atoi(ends[1])
	last, _ := strconv.Atoi(ends[2])
	all := ends[1]
	for n := first; n < last-1 && last-first <= longest; n++ {
		all += ", 0" + strconv.Itoa(n+1)
	}
	return all + ", " + ends[2]
}
