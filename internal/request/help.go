package request

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"makegood/internal/text"
)

// Help describes everything that users may type after `make`.
func Help() (string, error) {
	known, err := readTable()
	var out strings.Builder
	out.WriteString("Targets\n")
	for _, f := range known.Forms {
		fmt.Fprintf(&out, "\n  %s\n", f.usage())
		about := f.Help
		if len(f.Takes) > 0 {
			about += "\nTakes " + strings.Join(f.Takes, ", ") + "."
		}
		out.WriteString(text.Indent(wordwrap.WrapString(about, 90), "      ") + "\n")
	}
	fmt.Fprintf(&out, "\nWords (every target takes %s)\n\n", strings.Join(known.Everywhere, " and "))
	for _, name := range slices.Sorted(maps.Keys(known.Words)) {
		w := known.Words[name]
		value := map[kind]string{textKind: "...", count: "n", onOff: "1", override: "1|0"}[w.Kind]
		help := w.Help
		if w.Choices != nil {
			help += ": " + strings.Join(w.Choices, ", ")
		}
		fmt.Fprintf(&out, "  %-17s %s\n", name+"="+cmp.Or(value, "..."), help)
	}
	return out.String(), err
}

func (f form) usage() string {
	if f.About == "" {
		return f.Target
	}
	return f.String() + "..."
}
