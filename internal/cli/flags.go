package cli

import (
	"fmt"
	"os"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"makegood/internal/config"
	"makegood/internal/text"
)

type common struct {
	JQ      string           `name:"jq" placeholder:"EXPR" help:"Print what this jq expression makes of the output."`
	Config  string           `placeholder:"FILE" env:"MAKEGOOD_CONFIG" help:"Read settings from FILE, not from makegood.toml."`
	Version kong.VersionFlag `help:"Print the version."`

	Reference referenceFlag `hidden:""`
}

// commandLine is what was typed.
type commandLine struct {
	common
	command  *kong.Context
	settings map[string][]string
}

func parse(flags any, about About, help kong.Option) (line commandLine, err error) {
	settings, keys := settingFlags(about.Settings)
	parser := kong.Must(flags, kong.Name(about.Name), kong.Description(about.Summary), help,
		kong.Embed(&line.common), kong.Embed(settings.Interface()),
		onlyChosen(flags, os.Args[1:]), kong.Vars{"version": about.Name + " " + version()})
	line.command, err = parser.Parse(os.Args[1:])
	line.settings = givenFlags(settings.Elem(), keys)
	return line, err
}

func helpWith(examples string) kong.Option {
	return kong.Help(func(options kong.HelpOptions, ctx *kong.Context) error {
		options.Compact = true
		err := kong.DefaultHelpPrinter(options, ctx)
		fmt.Printf("\nExamples:\n%s\n", text.Indent(examples, "  "))
		return err
	})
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

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// settingFlags makes a struct with one flag for each setting of the groups.
func settingFlags(groups []any) (flags reflect.Value, keys []string) {
	var fields []reflect.StructField
	for _, setting := range config.Of(groups...) {
		kind, extra := reflect.TypeFor[[]string](), `sep:"none" placeholder:"VALUE"`
		if setting.IsSwitch() {
			kind, extra = reflect.TypeFor[*bool](), `negatable:""`
		}
		tag := fmt.Sprintf(`name:%q help:%q group:"Settings" %s`, setting.Key, setting.Help(), extra)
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
