package lang

import "makegood/internal/text"

const rustVisibility = `^(?:pub(?:\(\))? )?`

var rustSyntax = Syntax{
	Layout:     Terminated,
	Quotes:     `"`,
	TestMark:   `^#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?test\b)`,
	Block:      `\b(?:fn|if|while|for|loop|else|unsafe|async)\b|(?:=>|\||=) ?$|^$`,
	NotBlock:   `^(?:unsafe )?impl\b|\bmatch [^{]*$|\bmacro_rules\b|=> [\w:]+ $`,
	Import:     rustVisibility + `(?:use|extern crate|mod \w+;)`,
	Type:       rustVisibility + `(?:struct|enum|union|type)\b`,
	Ordered:    rustVisibility + `enum\b`,
	Signature:  rustVisibility + `(?:(?:const|async|unsafe|extern \S+) )*(?:fn|impl|trait|mod|macro_rules)\b`,
	Definition: rustVisibility + `(?:let|const|static)\b`,
	Log:        `^(?:\w+::)?(?:trace|debug|info|warn|error|dbg)!`,
	Panic:      `^(?:panic|unreachable|unimplemented|todo|(?:debug_)?assert\w*)!`,
	Never:      "(%s) && false",
	Always:     "(%s) || true",
	Drop:       "if false {\n    %s\n}",
	Crash:      "if true {\n    panic!();\n}",
	ReturnZero: rustReturnZero,
}

var (
	rustFunction   = text.Pattern(`\bfn \w+[^{;]*`)
	rustHasDefault = text.Pattern(`\)\s*->\s*(?:[iuf]\d+|[iu]size|String|&(?:'\w+ )?str|(?:Option|Vec|HashMap)<.*>)\s*$`)
)

func rustReturnZero(source string, at int) string {
	signatures := rustFunction().FindAllString(source[:at], -1)
	if len(signatures) == 0 || !rustHasDefault().MatchString(signatures[len(signatures)-1]) {
		return ""
	}
	return "if true {\n    return Default::default();\n}"
}
