package board

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTheFailingStepIsFoundInAnyLog(t *testing.T) {
	noise := rapid.SliceOfN(rapid.SampledFrom([]string{"NOISE error", "", "\x1b[36mNOISE", "##[group]Run NOISE", "NOISE \xff"}), 0, 200)
	rapid.Check(t, func(t *rapid.T) {
		lines := append(noise.Draw(t, "before"), "##[group]Run make test", "FAIL: got 3")
		lines = append(lines, strings.Split(strings.Repeat("ok\n", rapid.IntRange(0, 200).Draw(t, "passing")), "\n")...)
		lines = append(append(lines, "##[error]Process completed with exit code 2."), noise.Draw(t, "after")...)
		const stamp = "2026-01-02T03:04:05.1234567Z "
		got := telling("\ufeff" + stamp + strings.Join(lines, rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")+stamp))
		if !strings.Contains(got, "FAIL: got 3") || strings.Contains(got, "NOISE") || strings.Contains(got, "2026") || len(got) > 1000 {
			t.Fatalf("got:\n%s", got)
		}
	})
}
