// Package secret recognises credentials, so that they reach no log, prompt, commit or pull request.
package secret

import (
	"bytes"
	"slices"
	"strings"

	"makegood/internal/text"
)

// Set is values that must not reach a log, a prompt or a pull request.
type Set []string

// Shorter values, such as "true" or a port, would blank out ordinary words.
const shortestSecret = 8

var secretName = text.Pattern(`(?i)(^|_)(KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?)$`)

// InEnv picks the values of variables that are named like credentials.
func InEnv(env []string) (found Set) {
	for _, pair := range env {
		if name, value, _ := strings.Cut(pair, "="); len(value) >= shortestSecret && secretName().MatchString(name) {
			found = append(found, value)
		}
	}
	return found
}

// InFile picks the values of a file such as .env, or the lines of a key file.
func InFile(content string) (found Set) {
	for line := range strings.Lines(content) {
		if at := strings.IndexAny(line, "=:"); at >= 0 && strings.Trim(line[at:], "=\r\n") != "" {
			line = line[at+1:]
		}
		uncommented, _, _ := strings.Cut(line, " #")
		for _, value := range slices.Compact([]string{line, uncommented}) {
			if value = strings.Trim(value, "\"', \t\r\n"); len(value) >= shortestSecret && value[0] != '#' {
				found = append(found, value)
			}
		}
	}
	return found
}

// Except drops the values that the user's own text holds: those are no secret from whoever is shown that text.
func (s Set) Except(text string) Set {
	return slices.DeleteFunc(slices.Clone(s), func(value string) bool { return strings.Contains(text, value) })
}

// Hide replaces every secret in data.
func (s Set) Hide(data []byte) []byte {
	var present []string
	for _, secret := range s {
		if bytes.Contains(data, []byte(secret)) {
			present = append(present, secret)
		}
	}
	slices.SortFunc(present, func(a, b string) int { return len(b) - len(a) }) // one may be part of another
	for _, secret := range present {
		data = bytes.ReplaceAll(data, []byte(secret), []byte("[hidden]"))
	}
	return data
}

// HideText is Hide for a string.
func (s Set) HideText(words string) string { return string(s.Hide([]byte(words))) }
