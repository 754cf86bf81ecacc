package lang

import (
	"strings"

	"makegood/internal/text"
)

var rust = Language{
	Files: Files{
		Endings:        []string{".rs"},
		TestNames:      strings.Fields(`test{,s}.rs *_tests.rs`),
		RunnerSettings: strings.Fields(`nextest.toml`),
		Lockfiles:      strings.Fields(`Cargo.lock`),
		Manifests:      strings.Fields(`Cargo.toml`),
		BuildFiles:     strings.Fields(`rust-toolchain{,.toml}`),
		Others:         strings.Fields(`benches/** {bors,rustfmt,clippy,deny,release}.toml`),
	},
	Syntax: rustSyntax,
	Lines: linePatterns{
		Skip:    `#\[ignore|#\[should_panic`,
		BailOut: `^\s*#!?\[cfg\(.*\s*$`,
		Import:  `^\s*use `,
		Open:    `^\s*(?:pub |async )*fn `,
		Test:    `^\s*#\[(?:\w+::)?\w*test`,
	},
	Markers:    []string{"Cargo.toml"},
	Detect:     detectRust,
	Cases:      rustCases,
	Runners:    runners{hookRust, readRust},
	Break:      breakRust,
	Split:      splitRust,
	InlineMark: "#[test]",
	RunnerPart: cargoRunnerPart,
	SteeredAs:  cargoSteeredAs,
}

var rustCases = casesBy(`[ \t]*#\[(?:\w+::)?test\b.*?\]\s*(?:#\[.*?\]\s*)*(?:pub )?(?:async )?fn (\w+)\(\)[^{;]*\{`, closingBrace)

func detectRust(r Root, _ bool) *Stack {
	if !r.has("Cargo.toml") {
		return nil
	}
	alone := !r.mentions("[workspace", "Cargo.toml")
	return &Stack{
		runner: cargoTest,
		runsAll: func(line string) bool {
			return cargoTest().MatchString(line) && !cargoTestsSome().MatchString(line) && (alone || strings.Contains(line, "--workspace"))
		},
		Marker:    "Cargo.toml",
		Test:      Tool{Line: "cargo test --quiet --workspace"},
		Typecheck: Tool{Line: "cargo check --quiet --workspace"},
		Lint:      optional("cargo-clippy", "cargo clippy --quiet --workspace"),
		Caches:    []string{"target"},
	}
}

var (
	cargoTest      = text.Pattern(`\bcargo (?:\+\S+ )?(?:test|nextest)\b`)
	cargoTestsSome = text.Pattern(`\s(?:-p|--(?:package|lib|bins?|tests?|doc|exclude|skip|no-default-features))\b|\bcd `)
)

var cargoSwitch = text.Pattern(`(?m)^\s*(?:autotests|test|doctest|harness|default-members)\s*=.*\n?`)

func cargoRunnerPart(name, manifest string) string {
	if name != "Cargo.toml" {
		return ""
	}
	return strings.Join(cargoSwitch().FindAllString(manifest, -1), "")
}

func cargoSteeredAs(name string, manifest, old []byte) []byte {
	if name != "Cargo.toml" || cargoSwitch().Match(old) {
		return nil
	}
	return cargoSwitch().ReplaceAll(manifest, nil)
}

func breakRust(_, body string) string {
	return ` struct Broken; impl Drop for Broken { fn drop(&mut self) { ::std::process::exit(1) } } let _broken = Broken;` + body
}

var (
	// A lone #[cfg(test)] on a field or an import stays with the source.
	rustTestItem = text.Pattern(`^(?:#\[.*\]\s*)*?#\[(?:cfg\((?:all\()?test\b.*|(?:\w+::)?test\b.*)\]\s*` +
		`(?:(?:#\[.*\]|//.*\n)\s*)*(?:pub(?:\(\w+\))? )?(?:mod|(?:async )?fn) \w+`)
	// What can hold a bracket that is none.
	rustLiteral = text.Pattern(`^(?://.*|(?s:/\*.*?(?:\*/|\z))|"(?:[^"\\]|(?s:\\.))*"|'(?:[^'\\]|\\[^u]|\\u\{\w+\})')`)
	rustRaw     = text.Pattern(`^r(#*)"`)
)

// splitRust parts a file into its source and its outermost test items. Joined in that order they still compile.
func splitRust(whole string) (source, tests string) {
	var kept strings.Builder
	for at, depth := 0, 0; at < len(whole); {
		if whole[at] == '#' && depth == 0 {
			if opening := rustTestItem().FindString(whole[at:]); opening != "" {
				end := rustItemEnd(whole, at+len(opening))
				tests += "\n" + whole[at:end] + "\n"
				at = len(whole) - len(strings.TrimLeft(whole[end:], " \t\r\n"))
				continue
			}
		}
		token := rustToken(whole[at:])
		kept.WriteString(token)
		at, depth = at+len(token), depth+nesting(token)
	}
	return strings.TrimRight(kept.String(), " \t\r\n") + "\n", tests
}

// rustItemEnd finds the semicolon or the closing brace of the item that is open at from.
func rustItemEnd(whole string, from int) int {
	for depth := 0; from < len(whole); {
		token := rustToken(whole[from:])
		from += len(token)
		depth += nesting(token)
		if depth <= 0 && (token == "}" || token == ";") {
			break
		}
	}
	return from
}

func nesting(token string) int {
	switch token {
	case "{", "[", "(":
		return 1
	case "}", "]", ")":
		return -1
	}
	return 0
}

// rustToken is the comment or literal that rest begins with, or else its first byte.
func rustToken(rest string) string {
	switch rest[0] {
	case 'r':
		if raw := rustRaw().FindStringSubmatch(rest); raw != nil {
			if end := strings.Index(rest[len(raw[0]):], `"`+raw[1]); end >= 0 {
				return rest[:len(raw[0])+end+1+len(raw[1])]
			}
		}
	case '/', '"', '\'':
		if literal := rustLiteral().FindString(rest); literal != "" {
			return literal
		}
	}
	return rest[:1]
}
