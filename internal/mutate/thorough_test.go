package mutate

import (
	"slices"
	"testing"
)

// needsNewTest reports whether the old tests could not vouch for a change: it is undone, or no fault can stand for it.
func needsNewTest(plan Plan) bool {
	return len(plan.Bare) > 0 || slices.ContainsFunc(plan.Sites, func(site []Fault) bool { return site[0].Kind == Reverted })
}

func inGo(imports, body string) string {
	return "package p\n\nimport (\n" + imports + "\n)\n\nfunc f(a int) error {\n" + body + "\n\treturn nil\n}\n"
}

func TestBehaviourIsNotTakenForLoggingOrDeclarations(t *testing.T) {
	for name, c := range map[string]Change{
		"an error becomes a log": {"a.py", "if a:\n    raise E('b')\n", "if a:\n    log.warning('b')\n"},
		"an error is swallowed":  {"a.py", "try:\n    f()\nexcept E:\n    raise\n", "try:\n    f()\nexcept E:\n    pass\n"},
		"an empty handler":       {"a.js", "f();\n", "try {\n  f();\n} catch {}\n"},
		"a handler that logs":    {"a.js", "f();\n", "try {\n  f();\n} catch (e) {\n  console.error(e);\n}\n"},
		"a log with an else": {
			"a.py", "if a > 9:\n    log.info(a)\nelse:\n    f()\n", "if a > 5:\n    log.info(a)\nelse:\n    f()\n",
		},
		"a call that is logged": {
			"a.go", inGo("", "\tif err := g(1); err != nil {\n\t\tlog.Print(err)\n\t}"),
			inGo("", "\tif err := g(2); err != nil {\n\t\tlog.Print(err)\n\t}"),
		},
		"code after a log":   {"a.js", "console.error('a'); exit(0);\n", "console.error('a'); exit(2);\n"},
		"a removed init":     {"a.go", "package p\n\nfunc init() {\n\tg()\n}\n\nvar a int\n", "package p\n\nvar a int\n"},
		"a pointer receiver": {"a.go", "package p\nfunc (c C) f() {\n\tc.n++\n}\n", "package p\nfunc (c *C) f() {\n\tc.n++\n}\n"},
		"another default":    {"a.py", "def f(a=LOW):\n    g(a)\n", "def f(a=HIGH):\n    g(a)\n"},
		"a new default":      {"a.js", "function f(a) {\n  g(a);\n}\n", "function f(a = {}) {\n  g(a);\n}\n"},
		"swapped parameters": {"a.py", "def f(b, a):\n    g(a - b)\n", "def f(a, b):\n    g(a - b)\n"},
		"async":              {"a.js", "function f() {\n  g();\n}\n", "async function f() {\n  g();\n}\n"},
		"a lost export":      {"a.js", "export function f() {\n  g();\n}\n", "function f() {\n  g();\n}\n"},
		"another base class": {"a.py", "class A(Exception):\n    pass\n", "class A(ValueError):\n    pass\n"},
		"a new tag":          {"a.go", "package p\ntype U struct {\n\tA string\n}\n", "package p\ntype U struct {\n\tA string `json:\"-\"`\n}\n"},
		"swapped fields":     {"a.py", "@dataclass\nclass P:\n    y: int\n    x: int\n", "@dataclass\nclass P:\n    x: int\n    y: int\n"},
		"swapped variants":   {"a.rs", "enum L {\n    A,\n    C,\n    B,\n}\n", "enum L {\n    A,\n    B,\n    C,\n}\n"},
		"a wrapped chain":    {"a.js", "b = a.sort();\n", "b = a\n  .sort((c, d) => c - d);\n"},
		"a wrapped value":    {"a.py", "def f(a):\n    return a.strip()\n", "def f(a):\n    return (\n        a.strip().lower()\n    )\n"},
		"a space in JSX":     {"a.jsx", "f(<p>Hi<b>{n}</b></p>);\n", "f(<p>Hi <b>{n}</b></p>);\n"},
		"a script with CRLF": {"a.sh", "cd a\nb\n", "cd a\r\nb\r\n"},
		"a constraint":       {"a.py", "class A(M):\n    n: Annotated[int, Gt(0)] = 1\n", "class A(M):\n    n: Annotated[int, Gt(5)] = 1\n"},
		"a here document":    {"a.sh", "cat <<\"E\"\na:\n  b\nE\n", "cat <<\"E\"\na:\nb\nE\n"},
		"a unit in JSX":      {"a.jsx", "f(<p>10MB</p>);\n", "f(<p>10Mb</p>);\n"},
		"a usage text":       {"a.py", "\"\"\"a [-b]\"\"\"\nprint(__doc__)\n", "\"\"\"a [-c]\"\"\"\nprint(__doc__)\n"},
	} {
		if SameCode(c.Path, c.Before, c.After) || !needsNewTest(Faults([]Change{c}, Thorough)) {
			t.Errorf("%s: it would pass with no test", name)
		}
	}
}

func TestAGuardThatGoesWithItsImportCannotBePutBack(t *testing.T) {
	before := inGo("\t\"errors\"", "\tif a > 9 {\n\t\treturn errors.New(\"b\")\n\t}")
	if plan := Faults([]Change{{"a.go", before, inGo("", "")}}, Thorough); len(plan.Bare) == 0 {
		t.Errorf("got %v", plan)
	}
}

func TestWhatNeedsNoFault(t *testing.T) {
	for name, c := range map[string]Change{
		"a guarded log":     {"a.py", "f()\n", "f()\nif len(a) > 1:\n    log.info(a)\nelse:\n    log.debug(g(a))\n"},
		"a log for a log":   {"a.js", "console.warn('a');\n", "logger.warn('b');\n"},
		"a typed variable":  {"a.ts", "const a = f(1);\n", "const a: string[] = f(1);\n"},
		"a typed attribute": {"a.py", "def f(s):\n    s.a: list = g()\n", "def f(s):\n    s.a: list[int] = g()\n"},
		"typed parameters":  {"a.py", "def f(a, b=None):\n    g()\n", "def f(a: int, b: 'B' = None) -> None:\n    g()\n"},
		"a type in Go":      {"a.go", "package p\nfunc f(a int) {\n\tg()\n}\n", "package p\nfunc f(a int64) {\n\tg()\n}\n"},
		"a base of object":  {"a.py", "class A(object):\n    pass\n", "class A:\n    pass\n"},
		"a generic base":    {"a.py", "class A(List[B]):\n    pass\n", "class A(list[B]):\n    pass\n"},
		"a union in order":  {"a.py", "def f(a: None | int):\n    g()\n", "def f(a: int | None):\n    g()\n"},
		"an unused error":   {"a.js", "try {\n  f();\n} catch (e) {\n  g();\n}\n", "try {\n  f();\n} catch {\n  g();\n}\n"},
		"a new export":      {"a.js", "function f() {\n  g();\n}\n", "export function f() {\n  g();\n}\n"},
		"fields in Go":      {"a.go", "type U struct {\n\tA bool\n\tB int\n}\n", "type U struct {\n\tB int\n\tA bool\n}\n"},
		"an enum that moves": {
			"a.rs", "enum L {\n    A,\n}\nstruct B;\nstruct C;\nstruct D;\nstruct E;\n",
			"struct B;\nstruct C;\nstruct D;\nstruct E;\nenum L {\n    A,\n}\n",
		},
	} {
		if plan := Faults([]Change{c}, Thorough); len(plan.Bare)+len(plan.Sites) > 0 {
			t.Errorf("%s: got %v", name, plan)
		}
	}
}
