package request

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"makegood/internal/config"
	"makegood/internal/fault"
	"makegood/internal/pick"
	"makegood/internal/text"
	"makegood/mk"
)

type kind string

const (
	textKind kind = "text"
	count    kind = "count"
	onOff    kind = "switch"
	override kind = "override" // a switch whose "off" is passed on, since it beats a setting
)

type word struct {
	Kind    kind
	Choices []string
	Help    string
}

// form is one way to call a target.
type form struct {
	Target  string
	Help    string
	About   string   // the word that picks it
	Takes   []string // words, or WORD=value if it takes only that
	Opening string
	Jobs    string
}

// table is mk/requests.toml.
type table struct {
	Everywhere []string
	Words      map[string]word
	Forms      []form `toml:"request"`
}

func readTable() (t table, err error) {
	err = toml.NewDecoder(strings.NewReader(mk.Requests)).DisallowUnknownFields().Decode(&t)
	return t, err
}

// formsOf has one form, which takes nothing, for a target that the table does not list.
func (t table) formsOf(target string) []form {
	forms := slices.DeleteFunc(slices.Clone(t.Forms), func(f form) bool { return f.Target != target })
	if len(forms) == 0 {
		return []form{{Target: target}}
	}
	return forms
}

func (f form) takes(name, value string) bool {
	return name == f.About || slices.Contains(f.Takes, name) || slices.Contains(f.Takes, name+"="+value)
}

func (f form) String() string {
	if f.About == "" {
		return f.Target
	}
	return f.Target + " " + f.About + "="
}

// read gives a value as the tools take it. It is "" for a switch that is off.
func (w word) read(name, typed string) (string, error) {
	value := strings.ToLower(strings.TrimSpace(typed))
	if value == "" {
		return "", fault.Input("give it a value, or leave it out", "%s is empty, and should be %s", name, w.wants())
	}
	on, notSwitch := config.ParseSwitch(value)
	number, _ := strconv.Atoi(value) // 0 if it is none
	switch {
	case w.Kind == textKind:
		return typed, nil
	case w.Kind == count && number > 0:
		return strconv.Itoa(number), nil
	case w.Kind == onOff && notSwitch == nil:
		return pick.If(on, "true", ""), nil
	case w.Kind == override && notSwitch == nil:
		return strconv.FormatBool(on), nil
	case slices.Contains(w.Choices, value):
		return value, nil
	}
	return "", fault.Input("correct it, or leave it out", "%s must be %s, not %q", name, w.wants(), text.Line(typed, 60))
}

func (w word) wants() string {
	switch w.Kind {
	case textKind:
		return w.Help
	case count:
		return "a whole number from 1 up"
	case onOff, override:
		return "1 or 0 (or yes, no, on, off, true, false)"
	}
	return "one of " + strings.Join(w.Choices, ", ")
}
