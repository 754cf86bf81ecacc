#!/bin/sh
# Prints commands.md from the tools on PATH. `make docs` calls it.
cat <<'HEAD'
# Commands

This page is printed from the tools by `make docs`. It starts with what you type after `make`, which
`make implement-help` also shows. The tools follow. Each of them also takes `--jq EXPR`, `--config FILE`, `--help`,
`--version`, and the [settings](settings.md) that it uses as flags. [Formats](formats.md#jobs) says what they
read and print, and what their exit statuses mean.

## make

```text
HEAD
tdd-setup targets || exit
echo '```'
for tool in "$(dirname "$0")"/../cmd/*; do
	"${tool##*/}" --reference || exit
done
