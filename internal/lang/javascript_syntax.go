package lang

var javascriptSyntax = Syntax{
	// The lexer for TypeScript takes comparisons and generics for tags.
	Lexers:    map[string]string{".ts": "javascript", ".mts": "javascript", ".cts": "javascript", ".cjs": "javascript"},
	Layout:    LineEnded,
	Quotes:    `"'`,
	Directive: `^/// *<|@jsx|@ts-nocheck|@flow\b|[#@]__[A-Z_]+__|\bwebpack[A-Z]\w+:|@vite-ignore`,
	Block:     `(?:\)|=>|\b(?:else|try|catch|finally|do)|\) ?:[^=]*[\w\]>}]) ?$|^(?:case\b.*|default): ?$`,
	NotBlock:  `^(?:export )?(?:default )?(?:abstract )?class\b`,
	Import:    `^import\b[^(]|^export (?:\*|\{\})|^(?:const|let|var) [^=]*= require\(\);?$|^['"]use \w+['"]`,
	Type:      `^(?:export )?(?:default )?(?:declare |interface |type [\w{*])|^import type\b`,
	Signature: `^(?:export )?(?:default )?(?:abstract )?(?:async )?(?:function|class|namespace)\b|` +
		`^(?:export )?(?:const |let |var )?[\w.]+(?::.*)? = (?:async )?(?:function\b.*|(?:<.*>)?\(\)(?::.*)? => |\w+ => )\{\};?$`,
	Definition: `^(?:export|const|let|var|using|super)\b`,
	Log:        `^(?:\w+\.)*(?:console\.(?:debug|info|warn|error|trace)|_?(?:log|logger)\.\w+|debug)\(`,
	Panic:      `^(?:assert|invariant)\b`,
	Never:      "(%s) && false",
	Always:     "(%s) || true",
	Drop:       "if (false) { %s }",
	Crash:      "if (Date) throw new Error();",
	Nothing:    "undefined",
}
