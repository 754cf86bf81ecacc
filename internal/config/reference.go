package config

import (
	"fmt"
	"strings"

	"makegood/internal/pick"
)

// Reference is docs/settings.md.
func Reference() string {
	var out strings.Builder
	out.WriteString(`# Settings

A setting comes from a flag, else the environment, else ` + "`makegood.toml`" + ` as committed on the base, else its default or
detection. A builder's edit of that file has no effect, and fails the scope gate. ` + "`CONFIG=file`" + ` (or ` + "`--config`" + `) reads
another file in its place, and a resumed run keeps it. The tools that use a setting take its key as a flag. The variables
have the names that throughline, an earlier runner of such documents, gives them, so its users' scripts keep working.

` + "```toml" + `
test = "npm run test:unit"
copy = [".env"]
spend-cap = 40
` + "```" + `

This page is printed by ` + "`tdd-setup settings`" + `.
`)
	cell := strings.NewReplacer("|", `\|`, "*", `\*`).Replace
	code := func(s string) string { return pick.If(s != "", "`"+s+"`", "") }
	for i, setting := range All() {
		if i == 0 || All()[i-1].Group != setting.Group {
			fmt.Fprintf(&out, "\n## %s\n\n| Key | Default | Variable | Meaning |\n|---|---|---|---|\n", setting.Group.Name())
		}
		help := setting.Help()
		if choices := setting.field.Tag.Get("oneof"); choices != "" {
			help += " One of " + strings.ReplaceAll(choices, ",", ", ") + "."
		}
		fmt.Fprintf(&out, "| %s | %s | %s | %s |\n", code(setting.Key), code(setting.Default), code(setting.Env), cell(help))
	}
	return out.String()
}
