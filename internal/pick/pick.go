// Package pick chooses between two values where an if statement would bury the point.
package pick

// If returns yes or no. Both are evaluated.
func If[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
