package main

import (
	"strings"
	"testing"
)

// expect runs tab, and compares the words it prints, or its error, with want.
func expect(t *testing.T, args, want string) {
	t.Helper()
	var out strings.Builder
	if err := run(strings.Fields(args), &out); err != nil {
		out.WriteString(err.Error())
	}
	if got := strings.Join(strings.Fields(out.String()), " "); got != want {
		t.Errorf("tab %s printed %q, want %q", args, got, want)
	}
}

func TestTotal(t *testing.T) {
	expect(t, "1250 899", "21.49")
	expect(t, "soup", `"soup" is not a price in cents`)
}
