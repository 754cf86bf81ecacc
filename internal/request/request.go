// Package request is the one reader of what users type after `make`. It holds
// their words against mk/requests.toml, and hands them on as variables of the shell.
package request

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/fault"
	"makegood/internal/pick"
	"makegood/internal/text"
	"makegood/mk"
)

// Typed is one call of make, as the recipe of one of our targets sees it.
type Typed struct {
	Target    string   `arg:"" help:"The target that is being made."`
	Words     []string `arg:"" optional:"" sep:"none" help:"The variables of make's command line, each as NAME=value."`
	Goals     string   `env:"MAKEGOOD_GOALS" help:"The goals of make's command line."`
	Makefiles string   `env:"MAKEGOOD_MAKEFILES" help:"The files that make has read."`
}

// request is what was typed, once it has been checked.
type request struct {
	table
	form
	values map[string]string // of our words
	names  []string          // of every typed variable
}

// Shell checks what was typed, and returns shell that enters the repository and sets the variables that the tools read.
func (t Typed) Shell() (string, error) {
	known, err := readTable()
	if err != nil {
		return "", err
	}
	entry, err := mk.Install()
	if err != nil {
		return "", err
	}
	r := request{table: known, values: map[string]string{}}
	own := readMakefiles(t.Makefiles)
	if err := cmp.Or(r.readWords(t.Words, own), t.checkGoals(own)); err != nil {
		return "", err
	}
	if err := r.choose(t); err != nil {
		return "", err
	}
	dir, err := filepath.Abs(r.values["REPO"])
	if info, missing := os.Stat(dir); err != nil || missing != nil || !info.IsDir() {
		return "", fault.Input("correct REPO", "%s is not a folder", dir)
	}
	return r.shell(dir, filepath.Dir(entry), own.included), nil
}

func (r *request) readWords(words []string, own makefiles) (err error) {
	for _, typed := range words {
		name, value, _ := strings.Cut(typed, "=")
		r.names = append(r.names, name)
		meant := strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		switch word, ours := r.Words[meant]; {
		case ours && meant == name:
			if r.values[name], err = word.read(name, value); err != nil {
				return err
			}
		case ours && !own.uses(name):
			return fault.Input("write it as "+meant+"="+text.Quote(text.Line(value, 60)), "%s is not a word that makegood knows", name)
		}
	}
	return nil
}

// A path or a task's words, typed bare, would be passed over while every draft was built.
func (t Typed) checkGoals(own makefiles) error {
	goals := strings.Fields(t.Goals)
	for _, goal := range goals {
		ours := goal == "implement" || strings.HasPrefix(goal, "implement-")
		if !ours && slices.Contains(goals, t.Target) && !own.hasRule(goal) {
			return fault.Input("name a document with TDD=path or a plan with PLAN=path, and put quotes around TASK='...'",
				"make would take %q for another target", goal)
		}
	}
	return nil
}

// choose finds the form that is meant, and refuses the words that do not go with it.
func (r *request) choose(t Typed) error {
	forms := r.formsOf(t.Target)
	named := slices.DeleteFunc(slices.Clone(forms), func(f form) bool { return r.values[f.About] == "" })
	if len(named) > 1 {
		return fault.Input("build one at a time", "give only one of %s and %s", named[0].About, named[1].About)
	}
	r.form = append(named, forms...)[0]
	allowed := []form{r.form}
	if len(named) == 0 && r.values["RESUME"]+r.values["RECOVER"]+r.values["ANSWER"]+r.values["RUN"] != "" {
		allowed = forms // the run that goes on says what it is about
	}
	// The words of `make implement implement-report TDD=x` are not all for the report.
	onlyLooks := r.Jobs+r.Opening == "" && t.Goals != "" && t.Goals != t.Target
	for _, name := range slices.Sorted(maps.Keys(r.values)) {
		takes := func(f form) bool { return f.takes(name, r.values[name]) }
		switchedOff := r.values[name] == ""
		if !onlyLooks && !switchedOff && !slices.Contains(r.Everywhere, name) && !slices.ContainsFunc(allowed, takes) {
			return r.misplaced(name)
		}
	}
	return nil
}

func (r *request) misplaced(name string) error {
	var homes []string
	for _, f := range r.Forms {
		if f.takes(name, r.values[name]) {
			homes = append(homes, "`"+f.String()+"`")
		}
	}
	return fault.Input("leave it out; it goes with "+strings.Join(homes, " or "), "`%s` does not take %s", r.form, name)
}

func (r *request) shell(dir, mkDir string, included bool) string {
	makeCommand := pick.If(included, "make", `make -f "$(tdd-setup mk)"`)
	if repo := r.values["REPO"]; repo != "" {
		makeCommand += " REPO=" + text.Quote(repo)
	}
	set := maps.Clone(r.values)
	set["REPO"], set["MK"], set["TYPED"] = dir, mkDir, makeCommand
	set["ABOUT"], set["OPENING"], set["PRINT_JOBS"] = r.values[r.About], r.Opening, r.Jobs

	// What is typed is for make. It must not reach agents or the project's own `make test`.
	unset := slices.DeleteFunc(slices.Clone(r.names), staysInEnvironment)
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(r.Words)), []string{"WORDS", "ABOUT", "OPENING"}) {
		unset = append(unset, "MAKEGOOD_"+name)
	}
	lines := []string{"unset " + strings.Join(unset, " ")}
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if set[name] != "" {
			lines = append(lines, "export MAKEGOOD_"+name+"="+text.Quote(set[name]))
		}
	}
	return strings.Join(append(lines, "cd "+text.Quote(dir)), "\n") + "\n"
}

var shellName = text.Pattern(`^[A-Za-z_]\w*$`)

func staysInEnvironment(name string) bool {
	setting := strings.HasPrefix(name, "THROUGHLINE_") || strings.HasPrefix(name, "CI_CHECKS_")
	return setting || name == "PATH" || name == "HOME" || !shellName().MatchString(name)
}
