package config

import (
	"embed"
	"strings"
	"sync"
)

// A tag cannot span lines, so a setting's help is the comment above its field, read from these files.
//
//go:embed *.go
var source embed.FS

// Help says what the setting does.
func (d Setting) Help() string { return helpComments()[d.Key] }

var helpComments = sync.OnceValue(func() map[string]string {
	help := map[string]string{}
	files, _ := source.ReadDir(".") // embedded files can always be read
	for _, file := range files {
		content, _ := source.ReadFile(file.Name())
		var comment []string
		for line := range strings.Lines(string(content)) {
			if words, isComment := strings.CutPrefix(line, "\t// "); isComment {
				comment = append(comment, strings.TrimSpace(words))
				continue
			}
			if _, tag, isSetting := strings.Cut(line, "`toml:\""); isSetting {
				key, _, _ := strings.Cut(tag, `"`)
				help[key] = strings.Join(comment, " ")
			}
			comment = nil
		}
	}
	return help
})
