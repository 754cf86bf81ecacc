package config_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"makegood/internal/config"
)

func init() {
	_ = flag.Set("rapid.seed", "1") // the flag exists, and the command line may still override it
}

func TestBadFilesNameTheLine(t *testing.T) {
	for content, want := range map[string]string{
		"rework_max = 1":           `:1: unknown setting "rework_max"`,
		"\n[gates]\ntest = 'a'":    `:2: unknown table "gates"`,
		"test = 'a'\ntest = 'b'":   ":2: test is set twice",
		"test = “a”":               ":1: TOML does not take U+201C",
		"tries\u00a0= 1":           ":1: TOML does not take U+00A0",
		"test.cmd = 'a'":           ":1: test must be text in quotes",
		"gate-timeout = '10m'":     ":1: gate-timeout must be a whole number of seconds",
		"copy = '.env'":            ":1: copy must be a list",
		"# a\r\n'TRIES' = 0":       ":2: tries: it must be from 1 to 10",
		"spend-cap = nan":          ":1: spend-cap: it must be from 0",
		"permission-mode = 'plan'": ":1: permission-mode: it must be one of",
	} {
		if _, err := (config.Overrides{}).Apply([]byte(content)); err == nil || !strings.HasPrefix(err.Error(), config.FileName+want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestFlagThenEnvironmentThenFile(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		given := func(name string) int { return rapid.IntRange(0, 10).Draw(t, name) } // 0 is not given
		var overrides config.Overrides
		file, want := "", 3
		if n := given("file"); n > 0 {
			spelling := rapid.SampledFrom([]string{"tries = %d\n", "\ufeff# a\r\n  \"tries\"=%d # b\r\n", "Tries\t=\t+%d"}).Draw(t, "spelling")
			file, want = fmt.Sprintf(spelling, n), n
		}
		outer.Setenv("THROUGHLINE_GATE_RETRIES", "")
		if n := given("environment"); n > 0 {
			outer.Setenv("THROUGHLINE_GATE_RETRIES", fmt.Sprint(" ", n))
			want = n
		}
		if n := given("flag"); n > 0 {
			overrides.Flags, want = map[string][]string{"tries": {fmt.Sprint(n)}}, n
		}
		if s, err := overrides.Apply([]byte(file)); err != nil || s.Tries != want {
			t.Fatalf("got %+v, %v; want %d tries", s, err, want)
		}
	})
}

func TestAnyFileIsReadOrRefused(t *testing.T) {
	punctuation := []string{"\n", " ", "=", " = ", "[", "]", "{", "}", ".", ",", `"`, `"""`, "'", "#", `\`, "“", "\xff"}
	values := []string{"0", "5", "-1", "1.5", "inf", "true", "1979-05-27"}
	scraps := slices.Concat(punctuation, values, []string{"tries = ", "test", "copy", "fetch", "spend-cap"})
	rapid.Check(t, func(t *rapid.T) {
		content := strings.Join(rapid.SliceOfN(rapid.SampledFrom(scraps), 0, 12).Draw(t, "scraps"), "")
		if s, err := (config.Overrides{}).Apply([]byte(content)); err != nil && !strings.HasPrefix(err.Error(), config.FileName) {
			t.Fatalf("the error does not name the file: %v", err)
		} else if err == nil && (s.Tries < 1 || s.Tries > 10 || s.SpendCap < 0) {
			t.Fatalf("out of bounds: %+v", s)
		}
	})
}

func TestEverySettingHasHelp(t *testing.T) {
	for _, setting := range config.All() {
		if !strings.HasSuffix(setting.Help(), ".") {
			t.Errorf("%s needs a sentence of help above its field, and has %q", setting.Key, setting.Help())
		}
	}
}
