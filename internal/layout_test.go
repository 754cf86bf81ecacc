// Package internal_test holds the code to the rules of docs/architecture.md.
package internal_test

import (
	"go/ast"
	"go/types"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/packages"
)

const internal = "makegood/internal/"

var load = sync.OnceValues(func() ([]*packages.Package, error) {
	mode := packages.NeedName | packages.NeedImports | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo
	return packages.Load(&packages.Config{Mode: mode}, internal+"...", "makegood/cmd/...", "makegood/tools/...", "makegood/mk")
})

// product gives the packages of the tools by their import paths, without their tests.
func product(t *testing.T) map[string]*packages.Package {
	all, err := load()
	if err != nil || len(all) == 0 || packages.PrintErrors(all) > 0 {
		t.Fatalf("cannot load the packages: %v", err)
	}
	byPath := map[string]*packages.Package{}
	for _, p := range all {
		byPath[p.PkgPath] = p
	}
	return byPath
}

func TestPackagesKeepToTheirLayers(t *testing.T) {
	all := product(t)
	for name, above := range map[string][]string{
		"job":    {"config"},
		"cli":    {"record", "branch"},
		"record": {"branch", "checkout", "guard", "run"},
		"github": {"branch", "record"},
	} {
		for _, other := range above {
			if all[internal+name] == nil || all[internal+other] == nil {
				t.Fatalf("the rule about %s and %s names a package that is gone", name, other)
			}
			if all[internal+name].Imports[internal+other] != nil {
				t.Errorf("%s imports %s", name, other)
			}
		}
	}
}

func TestOnlyProcStartsProcesses(t *testing.T) {
	for path, p := range product(t) {
		if p.Imports["os/exec"] != nil && path != internal+"proc" && path != internal+"lang" { // lang only searches PATH
			t.Errorf("%s imports os/exec; use proc", path)
		}
	}
}

// The make files say which stages and recipes there are. Only the role table and a stage's own tool may name one.
func TestNoLibraryNamesAStageOrARecipe(t *testing.T) {
	for path, p := range product(t) {
		if !strings.HasPrefix(path, internal) || path == internal+"role" || path == internal+"ticket/board" { // the ticket stages' own tool
			continue
		}
		for _, file := range p.Syntax {
			ast.Inspect(file, func(node ast.Node) bool {
				if name := nameIn(node, p.TypesInfo); name != "" && name != `"start"` { // that stands for no stage
					t.Errorf("%s: %s names a stage or a recipe; ask for a trait or a kind", p.Fset.Position(node.Pos()), name)
				}
				return !isException(node)
			})
		}
	}
}

// nameIn gives the quoted value of a constant job.Stage or job.Recipe, and "" for any other node.
func nameIn(node ast.Node, info *types.Info) string {
	expr, _ := node.(ast.Expr)
	known := info.Types[expr]
	if known.Value == nil || known.Value.String() == `""` {
		return ""
	}
	if kind := known.Type.String(); kind != internal+"job.Stage" && kind != internal+"job.Recipe" {
		return ""
	}
	return known.Value.String()
}

// isException knows the two tables that format 1 of the record fixes, and the call that makes a job.
func isException(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.ValueSpec:
		return node.Names[0].Name == "firstRecipes" || node.Names[0].Name == "throughlineNames"
	case *ast.CallExpr:
		return types.ExprString(node.Fun) == "job.MakingOf"
	}
	return false
}
