package lang

import (
	"cmp"
	"strings"

	"makegood/internal/pick"
	"makegood/internal/text"
)

// javascript is TypeScript too.
var javascript = Language{
	Files: Files{
		Endings: strings.Fields(`.js .jsx .mjs .cjs .ts .tsx .mts .cts`),
		TestNames: strings.Fields(`*.test-d.ts *.spec.{js,jsx,ts,tsx,mjs,cjs,mts,cts} test{,s}.{js,mjs,cjs,ts} *-{test,spec}.{js,mjs,cjs,ts}
			test-*.{js,mjs,cjs} *_spec.{js,ts} *.cy.{js,ts}`),
		RunnerSettings: strings.Fields(`{jest,vitest,playwright,cypress,ava}.{config,setup,workspace}.* karma.conf.* .mocharc* .taprc
			setupTests.* mocha.opts`),
		Lockfiles: strings.Fields(`package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb deno.lock`),
		Manifests: strings.Fields(`package.json pnpm-workspace.yaml deno.json`),
		BuildFiles: strings.Fields(`{ts,js}config*.json .npmrc .yarnrc{,.yml} .nvmrc .babelrc* .swcrc .browserslistrc bunfig.toml turbo.json
			{vite,rollup,rolldown,webpack,tsup,tsdown,babel,postcss,tailwind,svelte,astro}.config.*`),
		Vendored: strings.Fields(`**/.yarn/** .pnp.*`),
		Others: strings.Fields(`.changeset/** .eslintrc* eslint.config.* .prettierrc* .husky/** *.d.{ts,mts,cts} biome.json{,c} .storybook/**
			{prettier,commitlint,stylelint,lint-staged,release,knip}.config.* .{commitlint,stylelint,lintstaged,release,nyc,c8}rc* typedoc.json`),
	},
	Syntax: javascriptSyntax,
	Lines: linePatterns{
		Skip:      `\.(?:skip|todo)\b|\bx(?:it|describe|test)\(`,
		BailOut:   `\.only\b`,
		Import:    `^\s*(?:const|let|var) .*\brequire\(`,
		Define:    `^\s*function `,
		Open:      `^\s*(?:(?:async |await )*function |x?(?:it|test|describe|context)\b[.\w]*[( ])`,
		Test:      `^\s*(?:await )?x?(?:it|test)\b`,
		CutsShort: `(?i)(?:\b|_)reallyExit\b`,
	},
	Markers: append(strings.Fields(`package.json package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock .yarnrc.yml bun.lock bun.lockb
		tsconfig.json pnpm-workspace.yaml`), eslintSettings...),
	Detect:  detectJavaScript,
	Runners: runners{hookJavaScript, readJavaScript},
	Cases: casesBy(`(?m)^[ \t]*(?:await )?x?(?:it|test)(?:\.(?:skip|todo|only|serial|concurrent))?\(("[^"\n]*"|'[^'\n]*'|[^,\n]*).*?,\s*`+
		`(?:async\s*)?(?:\([^()]*\)\s*=>|\w+\s*=>|function\s*\w*\s*\([^()]*\))\s*\{`, closingBrace),
	Break:       breakJavaScript,
	BreakScript: endingWith("process.exit(1);", ".js", ".mjs", ".cjs"),
	RunnerPart:  packageRunnerPart,
	SteeredAs:   packageSteeredAs,
}

var eslintSettings = strings.Fields(`eslint.config.js eslint.config.mjs eslint.config.cjs eslint.config.ts
	.eslintrc .eslintrc.js .eslintrc.cjs .eslintrc.json .eslintrc.yml`)

// packageManager is npm or one of its kin.
type packageManager struct{ name, exec, install string }

func (r Root) packageManager(manifest packageJSON) packageManager {
	named, _, _ := strings.Cut(manifest.PackageManager, "@")
	frozen := pick.If(r.has("pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"), " --frozen-lockfile", "")
	switch {
	case r.has("pnpm-lock.yaml") || named == "pnpm":
		return packageManager{"pnpm", "pnpm exec", "pnpm install" + frozen}
	case r.has("yarn.lock") || named == "yarn":
		return packageManager{"yarn", "yarn run", "yarn install" + pick.If(r.has(".yarnrc.yml"), " --immutable", frozen)}
	case r.has("bun.lock", "bun.lockb") || named == "bun":
		return packageManager{"bun", "bun x", "bun install" + frozen}
	case r.has("package-lock.json", "npm-shrinkwrap.json"):
		return packageManager{"npm", "npx --no-install", "npm ci --no-audit --no-fund"}
	}
	return packageManager{"npm", "npx --no-install", "npm install --no-package-lock --no-audit --no-fund"}
}

func detectJavaScript(r Root, _ bool) *Stack {
	if !r.has("package.json") {
		return nil
	}
	s, manifest := &Stack{Marker: "package.json", runner: scriptRunner}, readPackage(r.Files["package.json"])
	manager := r.packageManager(manifest)
	if len(manifest.Dependencies)+len(manifest.DevDependencies)+len(manifest.Workspaces) > 0 || manager.name != "npm" {
		s.Setup.Line = manager.install
	}
	script := func(names ...string) string {
		for _, name := range names {
			if manifest.Scripts[name] != "" {
				return strings.Replace(manager.name+" run "+name, "npm run test", "npm test", 1)
			}
		}
		return ""
	}
	tool := func(dependency string, settings []string, line string) string {
		uses := manifest.Dependencies[dependency]+manifest.DevDependencies[dependency] != ""
		return pick.If(uses && r.has(settings...), manager.exec+" "+line, "")
	}
	s.Test.Line = cmp.Or(script("test"), r.testWithoutScript(manager, manifest))
	if script("test") == "" && manager.name != "bun" {
		s.Provided = &Search{`"test" *: *"([^e]|e[^c])`, "*/package.json"} // npm's placeholder starts with echo
	}
	s.Typecheck.Line = cmp.Or(script("typecheck", "type-check", "check-types"), tool("typescript", []string{"tsconfig.json"}, r.tsc()))
	s.Lint.Line = cmp.Or(script("lint"), tool("eslint", eslintSettings, "eslint ."))
	return s
}

var scriptRunner = text.Pattern(`\b(?:(?:npm|pnpm|yarn|bun)(?: run)? test|jest|vitest|mocha|node .*--test)\b`)

// testWithoutScript leaves the tests of a workspace to its members.
func (r Root) testWithoutScript(manager packageManager, manifest packageJSON) string {
	switch {
	case manager.name == "bun":
		return "bun test"
	case manager.name == "pnpm" && r.mentions("packages:", "pnpm-workspace.yaml"):
		return "pnpm --recursive --if-present run test"
	case manager.name == "npm" && len(manifest.Workspaces) > 0:
		return "npm test --workspaces --if-present"
	case manager.name == "yarn" && len(manifest.Workspaces) > 0 && r.has(".yarnrc.yml"):
		return "yarn workspaces foreach --all run test"
	}
	return ""
}

var hasNoFiles = text.Pattern(`"(?:files|include)"\s*:\s*\[\s*\]`)

// tsc follows project references only when it builds.
func (r Root) tsc() string {
	standsAlone := r.mentions(`"noEmit"`, "tsconfig.json") && !hasNoFiles().Match(r.Files["tsconfig.json"])
	return pick.If(r.mentions(`"references"`, "tsconfig.json") && !standsAlone, "tsc --build", "tsc --noEmit")
}

func breakJavaScript(_, body string) string {
	const failure = `throw new Error("broken on purpose");`
	if returns().MatchString(body) {
		return " try {" + body + "} finally { " + failure + " } "
	}
	return " {" + body + "} " + failure + " "
}

var skipWord = text.Pattern(`\.(?:skip|todo)\b|\bx(it|describe|test)\b`)

// Unskipped is the line that opens a test as it was before a word in it skipped the test.
func Unskipped(line string) string { return skipWord().ReplaceAllString(strings.TrimSpace(line), "$1") }
