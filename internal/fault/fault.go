// Package fault gives errors the two things a person needs from them: whether
// the input was wrong, and what to type next.
package fault

import (
	"errors"
	"fmt"
)

type advised struct {
	error
	next     string
	badInput bool
}

func (a advised) Unwrap() error { return a.error }

// Input reports input that must be corrected; next says how.
func Input(next, format string, args ...any) error {
	return advised{fmt.Errorf(format, args...), next, true}
}

// New reports trouble in the surroundings; next says how to mend it.
func New(next, format string, args ...any) error {
	return advised{error: fmt.Errorf(format, args...), next: next}
}

// IsInput reports whether err came from Input.
func IsInput(err error) bool {
	a, _ := errors.AsType[advised](err)
	return a.badInput
}

// Next returns the advice that err carries, if any.
func Next(err error) string {
	a, _ := errors.AsType[advised](err)
	return a.next
}
