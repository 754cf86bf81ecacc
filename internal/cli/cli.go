// Package cli is what every tool shares: flags, --jq, the sticky pipe and exit
// statuses. Data goes to stdout and words for people to stderr.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"makegood/internal/config"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/text"
)

// Tool is a running tool.
type Tool struct {
	Ctx       context.Context // ends on SIGINT, SIGTERM or SIGHUP
	Overrides config.Overrides
	output
}

type common struct {
	JQ      string           `name:"jq" placeholder:"EXPR" help:"Print what this jq expression makes of the output."`
	Config  string           `placeholder:"FILE" env:"MAKEGOOD_CONFIG" help:"Read settings from FILE, not from makegood.toml."`
	Version kong.VersionFlag `help:"Print the version."`

	Reference referenceFlag `hidden:""`
}

// About describes a tool for its help.
type About struct {
	Name, Summary, Examples string
	Settings                []any // the groups of config.Settings that it takes as flags
}

// Main parses the command line into flags, calls the Run(*Tool) error of the chosen command, and exits.
func Main(flags any, about About) {
	debug.SetGCPercent(400) // most tools are done before they hold 16 MB
	var shared common
	settings, keys := settingFlags(about.Settings)
	parser := kong.Must(flags, kong.Name(about.Name), kong.Description(about.Summary), kong.Embed(&shared), kong.Embed(settings.Interface()),
		onlyChosen(flags, os.Args[1:]), kong.Vars{"version": about.Name + " " + version()},
		kong.Help(func(options kong.HelpOptions, ctx *kong.Context) error {
			options.Compact = true
			err := kong.DefaultHelpPrinter(options, ctx)
			fmt.Printf("\nExamples:\n%s\n", text.Indent(about.Examples, "  "))
			return err
		}))
	parsed, err := parser.Parse(os.Args[1:])
	if err != nil {
		os.Exit(report(about.Name, fault.Input(about.Name+" --help", "%w", err)))
	}
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A closed terminal must not kill a tool between its work and its output.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	tool := &Tool{Ctx: ctx, Overrides: config.Overrides{Flags: givenFlags(settings.Elem(), keys)}}
	if shared.Config != "" {
		tool.Overrides.File, err = filepath.Abs(shared.Config)
	}
	if err = errors.Join(err, tool.filterWith(shared.JQ)); err == nil {
		err = parsed.Run(tool)
	}
	if ctx.Err() != nil {
		err = Exit(130)
	}
	git.CloseReaders()
	os.Exit(report(about.Name, err))
}

// onlyChosen leaves out the commands that were not named, since preparing them all is most of a start.
func onlyChosen(flags any, args []string) kong.Option {
	var others []string
	commands := reflect.TypeOf(flags).Elem()
	for field := range commands.Fields() {
		if _, isCommand := field.Tag.Lookup("cmd"); isCommand {
			others = append(others, field.Name)
		}
	}
	chosen := slices.IndexFunc(others, func(name string) bool { return len(args) > 0 && args[0] == strings.ToLower(name) })
	if chosen < 0 {
		return kong.IgnoreFields()
	}
	others = slices.Delete(others, chosen, chosen+1)
	return kong.IgnoreFields("^" + commands.Name() + `\.(` + strings.Join(others, "|") + ")$")
}

// Exit is an error that only sets the exit status; the tool has already said why.
type Exit int

func (e Exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func report(name string, err error) int {
	var exit Exit
	if err == nil || errors.As(err, &exit) {
		return int(exit)
	}
	verdict := job.VerdictOf(err)
	Say("%s: %s", name, verdict.Reason)
	if verdict.Next != "" {
		Say("next: %s", verdict.Next)
	}
	return verdict.Status.Exit()
}

// Say writes a line for people.
func Say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, text.Plain(fmt.Sprintf(format, args...)))
}

// Repo is the checkout that the tool stands in.
func (t *Tool) Repo() (git.Repo, error) { return git.Open(t.Ctx, "") }

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// settingFlags makes a struct with one flag for each setting of the groups.
func settingFlags(groups []any) (flags reflect.Value, keys []string) {
	var fields []reflect.StructField
	for _, setting := range config.All() {
		if !slices.ContainsFunc(groups, func(group any) bool { return reflect.TypeOf(group) == setting.Group }) {
			continue
		}
		kind, extra := reflect.TypeFor[[]string](), `sep:"none" placeholder:"VALUE"`
		if setting.IsSwitch() {
			kind, extra = reflect.TypeFor[*bool](), `negatable:""`
		}
		tag := fmt.Sprintf(`name:%q help:%q group:"Settings" %s`, setting.Key, setting.Help, extra)
		fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", len(fields)), Type: kind, Tag: reflect.StructTag(tag)})
		keys = append(keys, setting.Key)
	}
	return reflect.New(reflect.StructOf(fields)), keys
}

func givenFlags(flags reflect.Value, keys []string) map[string][]string {
	given := map[string][]string{}
	for i, key := range keys {
		switch value := flags.Field(i).Interface().(type) {
		case []string:
			given[key] = value
		case *bool:
			if value != nil {
				given[key] = []string{fmt.Sprint(*value)}
			}
		}
	}
	return given
}
