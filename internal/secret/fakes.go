package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"makegood/internal/text"
)

// Default passwords, and the words of which people make up keys.
var stockWords = []string{
	"a", "abc", "access", "admin", "api", "app", "auth", "bar", "change", "changeit", "changeme", "db", "default", "demo", "dev",
	"development", "dummy", "example", "fake", "foo", "guest", "here", "hidden", "in", "insecure", "jwt", "key", "local", "localhost", "me",
	"minioadmin", "mock", "mongodb", "my", "mypassword", "mysecret", "mysecretpassword", "mysql", "not", "only", "pass", "passwd",
	"password", "placeholder", "postgres", "postgresql", "production", "pw", "pwd", "rabbitmq", "real", "redacted", "redis", "root",
	"sample", "secret", "sk", "super", "supersecret", "test", "testing", "testpass", "testpassword", "token", "user", "your",
}

var (
	template   = text.Pattern(`^(\$[A-Z_]+|\$?\{.*\}|\$\(.*\)|<.*>|%[sv]|%\(\w+\)s|\*+|[xX]+|\.+)$`)
	plainWords = text.Pattern(`^([A-Z]?[a-z]+([ _./-][a-z]+)*|\d+)$`)
	fakeMark   = text.Pattern(`(?i)example|sample|dummy|fake|placeholder|redacted|notreal|your|[_-]test|test[_-]|x{6}|0{8}|a{8}`)
	sequence   = text.Pattern(`(?i)12345|abcdef`)
)

// isPlaceholder reports whether a value only stands where a credential would, as "test-api-key" and "${PASSWORD}" do.
func isPlaceholder(value string) bool {
	if template().MatchString(value) {
		return true
	}
	const counting = "1234567890"
	words := strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return !slices.ContainsFunc(words, func(word string) bool {
		letters := strings.TrimRight(word, "0123456789")
		digits := word[len(letters):]
		return !strings.HasPrefix(counting, digits) || letters != "" && !slices.Contains(stockWords, letters)
	})
}

// isUnmarked reports whether nothing in a value says that it is fake.
func isUnmarked(value string) bool { return !fakeMark().MatchString(value) }

// isOpaque tells a token from a user's name.
func isOpaque(value string) bool {
	return strings.ContainsAny(value, "0123456789") && !isPlaceholder(value)
}

// isRandom reports whether a machine, rather than a person, seems to have made a value.
func isRandom(value string) bool {
	const shortest, fewestCharacters, fewestChanges = 12, 10, 5
	if len(value) < shortest || !isUnmarked(value) || sequence().MatchString(value) {
		return false
	}
	// Words run on in one case, while a generator keeps changing between digits, capitals and small letters.
	seen, changes, last := map[rune]bool{}, 0, -1
	for _, r := range value {
		seen[r] = true
		class := slices.Index([]bool{unicode.IsDigit(r), unicode.IsUpper(r), unicode.IsLower(r)}, true)
		if class >= 0 && class != last {
			changes++
			last = class
		}
	}
	isAWS := strings.HasPrefix(value, "AKIA") // many of those are all capitals
	return len(seen) >= fewestCharacters && (changes > fewestChanges || isAWS)
}

// givenAsPassword tells `password = "swordfish"` from a sentence about swordfish.
func givenAsPassword(value string, data []byte) bool {
	quoted := regexp.QuoteMeta(value)
	pattern, err := regexp.Compile(`(?i:pass(word|wd|phrase)?|pwd|secret|token|api_?key)\W{1,5}` + quoted + `\b|:` + quoted + `@`)
	return err != nil || pattern.Match(data)
}
