package lang

import (
	"fmt"
	"path"
	"strings"

	"makegood/internal/pick"
	"makegood/internal/proc"
	"makegood/internal/text"
)

// clang is C and C++.
var clang = Language{
	Files: Files{
		Endings:    strings.Fields(`.c .h .cc .cpp .hpp`),
		TestNames:  strings.Fields(`test_*.{c,cc,cpp} *_unittest.{cc,cpp}`),
		BuildFiles: strings.Fields(`CMakeLists.txt *.cmake CMakePresets.json meson.build`),
		Others:     strings.Fields(`.clang-format .clang-tidy`),
	},
	Syntax: Syntax{Layout: Terminated},
	Lines: linePatterns{
		BailOut: `^\s*#if 0\s*$`,
		Import:  `^\s*#include`,
		Open:    `^\s*void `,
	},
	Markers:     []string{"CMakeLists.txt", "build"},
	Detect:      detectCMake,
	BreakScript: breakMain,
	RunnerPart:  buildSwitchesOf("CMakeLists.txt", "*.cmake"),
}

var (
	cmakeHasTests = text.Pattern(`(?im)^[^#\n]*\b(?:enable_testing\s*\(|include\s*\(\s*CTest\b|add_test\s*\()`)
	cmakeRuns     = text.Pattern(`\b(?:ctest|cmake)\b`)
)

// detectCMake leaves a project to its Makefile if that drives CMake itself, and so knows the options.
func detectCMake(r Root, tested bool) *Stack {
	if tested || !cmakeHasTests().Match(r.Files["CMakeLists.txt"]) {
		return nil
	}
	if recipe, found := r.testRecipe(); found && (cmakeRuns().MatchString(recipe) || !proc.Found("cmake")) {
		return nil
	}
	build := pick.If(r.has("build"), "cmake-build", "build")
	line := fmt.Sprintf("cmake -S . -B %s && cmake --build %[1]s -j 4 && ctest --test-dir %[1]s --output-on-failure --no-tests=error", build)
	return &Stack{Marker: "CMakeLists.txt", Test: Tool{Line: line}, runner: cmakeRuns}
}

var cMain = text.Pattern(`\bint\s+main\s*\(\s*(?:void)?\s*\)`)

func breakMain(file, source string) string {
	if path.Ext(file) != ".c" || !cMain().MatchString(source) || EndsProcess().MatchString(source) {
		return ""
	}
	return cMain().ReplaceAllString(source, "static int real_main(void)") + "\nint main(void) { real_main(); return 1; }\n"
}
