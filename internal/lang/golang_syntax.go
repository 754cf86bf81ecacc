package lang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

var goSyntax = Syntax{
	Layout:     LineEnded,
	Quotes:     `"`,
	Directive:  `^//(?:go:|export |line |extern | ?\+build)`,
	Foreign:    `(?m)^\s*(?:import\s+)?"C"\s*$`,
	Block:      `(?:^(?:if|for|switch|select)\b|\bfunc\b).* $|^$`,
	Import:     `^(?:import|package)\b`,
	Type:       `^type\b`,
	Signature:  `^func\b`,
	Definition: `^(?:var|const)\b|:=`,
	Log:        `^(?:\w+\.)*(?:s?log|klog|glog|[lL]ogger|logrus)(?:\(\))?\.(?:Print|Debug|Info|Warn|Error|Trace|Log|With|V)`,
	Panic:      `^panic\(`,
	Never:      "(%s) && false",
	Always:     "(%s) || true",
	Drop:       "if false {\n\t%s\n}",
	Crash:      "if true {\n\tpanic(0)\n}",
	ReturnZero: goReturnZero,
}

func goReturnZero(source string, at int) string {
	files := token.NewFileSet()
	file, _ := parser.ParseFile(files, "", source, parser.SkipObjectResolution) // a broken file gives what could be read
	offset := func(at token.Pos) int { return files.PositionFor(at, false).Offset }
	var results *ast.FieldList
	ast.Inspect(file, func(node ast.Node) bool {
		if node == nil || at < offset(node.Pos()) || at >= offset(node.End()) {
			return false
		}
		switch function := node.(type) {
		case *ast.FuncDecl:
			results = function.Type.Results
		case *ast.FuncLit:
			results = function.Type.Results
		}
		return true
	})
	if results.NumFields() == 0 {
		return ""
	}
	var zeros []string
	for _, field := range results.List {
		zero := "*new(" + source[offset(field.Type.Pos()):offset(field.Type.End())] + ")"
		zeros = append(zeros, slices.Repeat([]string{zero}, max(len(field.Names), 1))...)
	}
	return "if true {\n\treturn " + strings.Join(zeros, ", ") + "\n}"
}
