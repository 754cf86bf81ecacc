package ticket

import (
	"flag"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"makegood/internal/doc"
)

// The seed is fixed so that a failure repeats; -rapid.seed=0 explores.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the flag exists
	os.Exit(m.Run())
}

// Whatever people wrote, even an open code block or half of our marks, a revision keeps it and the marker is seen.
func TestARevisionReplacesOnlyThePlan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := func(name string, more ...string) string {
			line := rapid.SampledFrom(append(more, "words", "", "```", "<!--", "---", "Closes #4"))
			return strings.Join(rapid.SliceOfN(line, 0, 5).Draw(t, name), "\n")
		}
		above, below := words("above", planOpening), words("below", planOpening)
		marker := doc.MarkerOpening + " why"
		first := WithPlan(above, "## Overview\nfirst") + below
		second := WithPlan(first, marker+"\n\n## Overview\nsecond")

		before, plan, after := Split(second)
		if strings.TrimRight(before, "\n") != strings.TrimRight(above, "\n") || after != below || plan != marker+"\n\n## Overview\nsecond" {
			t.Fatalf("the revision is %q", second)
		}
		if MarkerOf(first) != "" || MarkerOf(second) != marker {
			t.Fatalf("the markers are %q and %q", MarkerOf(first), MarkerOf(second))
		}
	})
}
