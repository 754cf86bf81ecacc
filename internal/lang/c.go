package lang

import (
	"path"
	"strings"

	"makegood/internal/text"
)

// clang is C and C++.
var clang = Language{
	Files: Files{
		Endings:    strings.Fields(`.c .h .cc .cpp .hpp`),
		TestNames:  strings.Fields(`test_*.{c,cc,cpp} *_unittest.{cc,cpp}`),
		BuildFiles: strings.Fields(`CMakeLists.txt meson.build`),
	},
	Lines: linePatterns{
		BailOut: `^\s*#if 0\s*$`,
		Import:  `^\s*#include`,
		Open:    `^\s*void `,
	},
	BreakScript: breakMain,
	RunnerPart:  buildSwitchesOf("CMakeLists.txt"),
}

var cMain = text.Pattern(`\bint\s+main\s*\(\s*(?:void)?\s*\)`)

func breakMain(file, source string) string {
	if path.Ext(file) != ".c" || !cMain().MatchString(source) || EndsProcess().MatchString(source) {
		return ""
	}
	return cMain().ReplaceAllString(source, "static int real_main(void)") + "\nint main(void) { real_main(); return 1; }\n"
}
