// Package secret recognises credentials, by their names and by their shapes, so that they reach no log, commit or pull request.
package secret

import (
	"bytes"
	"errors"
	"slices"
	"strings"
)

// Set is values that must not reach a log or a pull request.
type Set []string

const hidden = "[hidden]"

// Except drops the values that the user's own text holds: those are no secret from whoever is shown that text.
func (s Set) Except(text string) Set {
	return slices.DeleteFunc(slices.Clone(s), func(value string) bool { return strings.Contains(text, value) })
}

// Hide replaces every value of the set in data, and whatever has the shape of a credential.
func (s Set) Hide(data []byte) []byte {
	var present []string
	for _, value := range s {
		if bytes.Contains(data, []byte(value)) {
			present = append(present, value)
		}
	}
	slices.SortFunc(present, func(a, b string) int { return len(b) - len(a) }) // one may be part of another
	for _, value := range present {
		data = bytes.ReplaceAll(data, []byte(value), []byte(hidden))
	}
	for _, shape := range shapes {
		data = shape.hide(data)
	}
	return data
}

// HideText is Hide for a string.
func (s Set) HideText(words string) string { return string(s.Hide([]byte(words))) }

// HideError is Hide for what a program printed when it failed. An error that holds no secret is returned as it is.
func (s Set) HideError(err error) error {
	if err == nil {
		return nil
	}
	if words := s.HideText(err.Error()); words != err.Error() {
		return errors.New(words)
	}
	return err
}

// Leak is a credential in a file or a message.
type Leak struct {
	What  string // such as "a GitHub token"
	Value string // one line
}

// Leaks lists what is reason enough to keep a file from others. Hiding a word by mistake costs little, and refusing
// work costs much, so this passes over placeholders, and over plain words unless they are given as a password.
func (s Set) Leaks(path string, data []byte) (leaks []Leak) {
	for _, value := range s {
		if !bytes.Contains(data, []byte(value)) || isPlaceholder(value) {
			continue
		}
		if !plainWords().MatchString(value) || givenAsPassword(value, data) {
			leaks = append(leaks, Leak{"one of your credentials", value})
		}
	}
	for _, shape := range shapes {
		leaks = append(leaks, shape.leaks(path, data)...)
	}
	return leaks
}
