package request

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/disk"
)

// makefiles is the user's own, if they include ours. Only they can tell the user's words from slips.
type makefiles struct {
	included bool
	text     string
}

func readMakefiles(list string) (own makefiles) {
	list = strings.TrimSpace(list)
	if list == "" || disk.Exists(list) && filepath.Base(list) == "implement.mk" { // ours stays in the list if its path holds spaces
		return own
	}
	own.included = true
	for file := range strings.FieldsSeq(list) {
		content, _ := os.ReadFile(file) // one that cannot be read names nothing
		if filepath.Base(file) != "implement.mk" {
			own.text += string(content) + "\n"
		}
	}
	return own
}

func (m makefiles) uses(variable string) bool {
	return strings.Contains(m.text, "$("+variable+")") || strings.Contains(m.text, "${"+variable+"}")
}

func (m makefiles) hasRule(goal string) bool {
	for line := range strings.Lines(m.text) {
		targets, prerequisites, isRule := strings.Cut(line, ":")
		if strings.TrimSpace(targets) == ".PHONY" {
			targets = prerequisites
		}
		if isRule && line[0] != '\t' && slices.Contains(strings.Fields(targets), goal) {
			return true
		}
	}
	return false
}
