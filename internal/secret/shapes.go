package secret

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"makegood/internal/text"
)

// shape is the form of one kind of credential. Every line of every transcript is searched for each,
// so a pattern is neither compiled nor run until its hint has been seen.
type shape struct {
	what     string
	hint     []byte
	pattern  func() *regexp.Regexp // its first group is the credential
	genuine  func(value string) bool
	prefixed bool // it begins with its issuer's prefix
	fixture  bool // tests commonly hold one that was made for them
}

// token is a credential that begins with its issuer's prefix.
func token(what, prefix, rest string) shape {
	pattern := text.Pattern("(" + regexp.QuoteMeta(prefix) + rest + ")")
	return shape{what: what, hint: []byte(prefix), pattern: pattern, genuine: isUnmarked, prefixed: true}
}

// after is a credential that is known by what stands around it.
func after(what, opening, rest string, genuine func(string) bool) shape {
	return shape{what: what, hint: []byte(opening), pattern: text.Pattern(regexp.QuoteMeta(opening) + rest), genuine: genuine}
}

// inURL is a credential before the host. Most URLs have none, and then no "@".
func inURL(what, login string, genuine func(string) bool) shape {
	return shape{what: what, hint: []byte("@"), pattern: text.Pattern("://" + login), genuine: genuine}
}

func (s shape) inFixtures() shape {
	s.fixture = true
	return s
}

var addressShapes = []shape{
	inURL("a password in a URL", `[^\s:/@"'\\]*:([^\s/?#"'\\]+)@[\w[]`, func(value string) bool { return !isPlaceholder(value) }),
	inURL("a token in a URL", `([\w-]{16,})(?::x-oauth-basic|:)?@`, isOpaque),
}

var shapes = append([]shape{
	token("a GitHub token", "ghp_", `[A-Za-z0-9]{36,}`),
	token("a GitHub token", "gho_", `[A-Za-z0-9]{36,}`),
	token("a GitHub token", "ghu_", `[A-Za-z0-9]{36,}`),
	token("a GitHub token", "ghs_", `[A-Za-z0-9]{36,}`),
	token("a GitHub token", "github_pat_", `\w{60,}`),
	token("a GitLab token", "glpat-", `[\w.-]{19,}\w`),
	token("an API key", "sk-", `(?:(?:ant|proj|svcacct|admin|or)-[\w-]{40,}|[A-Za-z0-9]{32,})`),
	token("a Stripe key", "sk_live_", `[A-Za-z0-9]{20,}`),
	token("a Stripe key", "rk_live_", `[A-Za-z0-9]{20,}`),
	token("an AWS key", "AKIA", `[A-Z2-7]{16}\b`),
	token("a Google API key", "AIza", `[\w-]{34,35}\b`),
	token("a Slack token", "xox", `[abeprs]-\d+-[\w-]{20,}`),
	token("an npm token", "npm_", `[A-Za-z0-9]{36}\b`),
	token("a PyPI token", "pypi-AgE", `[\w-]{50,}`),
	token("a Hugging Face token", "hf_", `[A-Za-z0-9]{34}\b`),
	token("a SendGrid key", "SG.", `[\w-]{22}\.[\w-]{43}`),
	token("a signed token", "eyJ", `[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}`).inFixtures(),
	after("a Slack webhook", "hooks.slack.com/services/", `\w+/\w+/(\w{20,})`, isRandom),
	after("a bearer token", "Bearer ", `([\w.+/=-]{24,})`, isRandom).inFixtures(),
	after("a login", ": basic ", `([\w+/=]{24,})`, isRandom).inFixtures(), // as a CI checkout leaves in git's settings
	after("a private key", "PRIVATE KEY-----", `(?:\s|\\[nr])+((?:[A-Za-z0-9+/=\s]|\\[nr]){60,})`, isKeyBody).inFixtures(),
}, addressShapes...)

type span struct{ start, end int }

func (s shape) find(data []byte) (found []span) {
	if !bytes.Contains(data, s.hint) {
		return nil
	}
	for _, match := range s.pattern().FindAllSubmatchIndex(data, -1) {
		at := span{match[2], match[3]}
		if s.genuine(string(data[at.start:at.end])) && (!s.prefixed || beginsWord(data, at.start)) {
			found = append(found, at)
		}
	}
	return found
}

// A word may also begin after an escaped line break, a colour or a URL's escape.
var wordBreak = text.Pattern(`(^|[^A-Za-z0-9]|\\[nrt]|[\[;]\d*m|%\w\w)$`)

// beginsWord tells "sk-" from "task-", and a prefix from a piece of base64.
func beginsWord(data []byte, at int) bool { return wordBreak().Match(data[max(0, at-8):at]) }

func (s shape) hide(data []byte) []byte {
	found := s.find(data)
	if found == nil {
		return data
	}
	var out []byte
	done := 0
	for _, at := range found {
		out = append(append(out, data[done:at.start]...), hidden...)
		done = at.end
	}
	return append(out, data[done:]...)
}

// The scope gate rules on files that are named as keys.
var fixturePath = text.Pattern(`(?i)(^|[/_.-])(tests?|testdata|specs?|fixtures?|examples?|samples?|mocks?|docs?|md)([/_.-]|$)|\.(pem|key)$`)

// leaks passes over what a person seems to have typed, unless it has an issuer's prefix and stands outside tests and examples.
func (s shape) leaks(path string, data []byte) (leaks []Leak) {
	found := s.find(data)
	if found == nil {
		return nil
	}
	inFixture := fixturePath().MatchString(path) || bytes.Contains(data, []byte("#[cfg(test)]"))
	if inFixture && s.fixture {
		return nil
	}
	for _, at := range found {
		lines := strings.Fields(strings.ReplaceAll(string(data[at.start:at.end]), `\n`, " "))
		if s.prefixed && !inFixture || slices.ContainsFunc(lines, isRandom) {
			leaks = append(leaks, Leak{s.what, lines[len(lines)/2]}) // keys of one kind begin alike
		}
	}
	return leaks
}

func isKeyBody(body string) bool { return slices.ContainsFunc(strings.Fields(body), isRandom) }
