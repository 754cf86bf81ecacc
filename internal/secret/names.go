package secret

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/text"
)

// Shorter values, such as "true" or a port, would blank out ordinary words.
const shortestSecret = 8

var (
	credentialName = text.Pattern(`(?i)(token|secret|passw(or)?d|passphrase|credentials?|(api|access|private|secret)[_.-]?key)([_.-]|$)` +
		`|(^|[_.-])(key|pat|pass|auth|jwt|cookie)$|[_.-]pwd?$|^(ssh|pg)pass$`)
	// Such a variable only says something about a credential.
	harmlessName = text.Pattern(`(?i)public|publishable|[_.-](file|path|dir|url|uri|endpoint|id|name|arn|type|header|ttl|expiry|helper)$`)
	// As in "Server=db;Password=x" and "?token=x".
	parameter = text.Pattern(`(?i)(?:password|pwd|token|secret|api_?key|accountkey)=([^\s;&"']+)`)
)

// InEnv picks the credentials of an environment: values that are named like one, and those inside addresses.
func InEnv(env []string) (found Set) {
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		found = append(found, inVariable(name, value)...)
	}
	return found
}

func inVariable(name, value string) Set {
	if len(value) < shortestSecret {
		return nil
	}
	found := InAddress(value)
	isFile := func() bool { return filepath.IsAbs(value) && disk.Exists(value) }
	if !credentialName().MatchString(name) || harmlessName().MatchString(name) || isFile() {
		return found
	}
	if strings.Contains(value, "\n") { // a key, whose lines may be quoted one by one
		found = append(found, CredentialsInFile(value)...)
	}
	return found.with(value)
}

// InAddress picks the password of a URL or a connection string.
func InAddress(address string) (found Set) {
	for _, shape := range addressShapes {
		for _, at := range shape.find([]byte(address)) {
			password := address[at.start:at.end]
			if strings.Count(address, password) > 1 { // it is also the name of the user, or of what they open
				continue
			}
			found = found.with(password)
			if decoded, err := url.PathUnescape(password); err == nil {
				found = found.with(decoded)
			}
		}
	}
	if strings.Contains(address, "=") {
		for _, match := range parameter().FindAllStringSubmatch(address, -1) {
			found = found.with(match[1])
		}
	}
	return found
}

// InFile picks every value of a file such as .env, or the lines of a key file.
func InFile(content string) (found Set) {
	for _, entry := range entriesOf(content) {
		found = append(found, InAddress(entry.value)...).with(entry.value)
	}
	return found
}

// CredentialsInFile leaves out the values that may be mere settings, such as a host or a region.
func CredentialsInFile(content string) (found Set) {
	for _, entry := range entriesOf(content) {
		found = append(found, inVariable(entry.name, entry.value)...)
		if opaque().MatchString(entry.value) && isRandom(entry.value) && !harmlessName().MatchString(entry.name) {
			found = found.with(entry.value)
		}
	}
	return found
}

var opaque = text.Pattern(`^[\w+/=-]*[A-Za-z0-9]{20}[\w+/=-]*$`)

type entry struct{ name, value string }

func entriesOf(content string) (entries []entry) {
	const around = "\"', \t\r\n"
	for line := range strings.Lines(text.Decode([]byte(content))) {
		name := ""
		if at := strings.IndexAny(line, "=:"); at >= 0 && strings.Trim(line[at:], "=\n") != "" {
			name, line = strings.Trim(line[:at], around), line[at+1:]
		}
		uncommented, _, _ := strings.Cut(line, " #")
		for _, value := range []string{line, uncommented} {
			if value = strings.Trim(value, around); !strings.HasPrefix(value, "#") {
				entries = append(entries, entry{strings.TrimPrefix(name, "export "), value})
			}
		}
	}
	return entries
}

// with adds a value, unless it is too short or is a word that everybody knows.
func (s Set) with(value string) Set {
	if len(value) < shortestSecret || slices.Contains(s, value) || slices.Contains(stockWords, strings.ToLower(value)) {
		return s
	}
	return append(s, value)
}
