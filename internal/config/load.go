package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/text"
)

// FileName is the settings file at the root of a repository.
const FileName = "makegood.toml"

// GatesFolder holds a project's own gates, as make files and the scripts that they run.
const GatesFolder = ".makegood"

// Overrides is what the command line said.
type Overrides struct {
	File  string              // read instead of the committed makegood.toml
	Flags map[string][]string // by key
}

// Load reads the settings that hold on commit.
func (o Overrides) Load(ctx context.Context, repo git.Repo, commit git.Hash) (*Settings, error) {
	if o.File != "" || commit == "" {
		return o.Apply(nil)
	}
	file, err := repo.File(ctx, commit, FileName)
	if err != nil {
		return nil, err
	}
	return o.Apply(file.Data)
}

// Apply layers the environment and the overrides on the content of a settings file.
func (o Overrides) Apply(committed []byte) (*Settings, error) {
	name, content := FileName, committed
	if o.File != "" {
		var err error
		if content, err = os.ReadFile(o.File); err != nil {
			return nil, fault.Input("name an existing file, or leave CONFIG out", "read settings: %w", err)
		}
		name = o.File
	}
	s := &Settings{sources: map[string]string{}}
	for _, setting := range All() {
		if setting.Default != "" {
			if err := setting.set(s, setting.Default); err != nil {
				return nil, err
			}
		}
	}
	if err := s.decode(name, text.Decode(content)); err != nil {
		return nil, err
	}
	for _, setting := range All() {
		if err := s.override(setting, o.Flags[setting.Key]); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Settings) override(setting Setting, flag []string) error {
	source, values := "--"+setting.Key, flag
	value, found := os.LookupEnv(setting.Env)
	if flag == nil && found && (value != "" || setting.emptyMeansNone()) {
		source, values = setting.Env, []string{value}
	}
	if values == nil {
		return nil
	}
	s.sources[setting.Key] = source
	if err := cmp.Or(setting.set(s, values...), setting.check(s)); err != nil {
		return fault.Input("correct it, or leave it out", "%s is %q: %w", source, strings.Join(values, " "), err)
	}
	return nil
}

func (s *Settings) decode(name, content string) error {
	if strings.TrimSpace(content) == "" {
		return nil
	}
	err := toml.NewDecoder(strings.NewReader(content)).DisallowUnknownFields().Decode(s)
	lines := strings.Split(content, "\n")
	var unknown *toml.StrictMissingError
	var bad *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		line, _ := unknown.Errors[0].Position()
		key := strings.Join(unknown.Errors[0].Key(), ".")
		if strings.HasPrefix(strings.TrimSpace(lines[line-1]), "[") {
			const advice = "take that line out, and write each setting at the top level"
			return fault.Input(advice, "%s:%d: unknown table %q; there are no tables", name, line, key)
		}
		return fault.Input(fmt.Sprintf("the nearest setting is %q", text.Nearest(key, keys())), "%s:%d: unknown setting %q", name, line, key)
	case errors.As(err, &bad):
		return badLine(name, lines, bad)
	case err != nil:
		return fault.Input("correct the file", "%s: %w", name, err)
	}
	var stated map[string]any // only its keys matter
	if err := toml.Unmarshal([]byte(content), &stated); err != nil {
		return fault.Input("correct the file", "%s: %w", name, err)
	}
	for _, key := range slices.Sorted(maps.Keys(stated)) {
		if setting, known := lookUp(key); known {
			s.sources[setting.Key] = FileName
			if err := setting.check(s); err != nil {
				line := slices.IndexFunc(lines, func(line string) bool { return keyOf(line) == key })
				return fault.Input("correct that line", "%s:%d: %s: %w", name, max(line, 0)+1, setting.Key, err)
			}
		}
	}
	return nil
}

func keyOf(line string) string {
	key, _, _ := strings.Cut(line, "=")
	return strings.Trim(key, " \t\"'")
}

func lookUp(key string) (Setting, bool) {
	if at := slices.Index(keys(), strings.ToLower(key)); at >= 0 {
		return All()[at], true
	}
	return Setting{}, false
}

func badLine(name string, lines []string, bad *toml.DecodeError) error {
	line, column := bad.Position()
	written := lines[min(max(line, 1), len(lines))-1]
	problem := strings.TrimPrefix(bad.Error(), "toml: ")
	key, _, _ := strings.Cut(cmp.Or(strings.Join(bad.Key(), "."), keyOf(written)), ".")
	setting, known := lookUp(key)
	odd, _ := utf8.DecodeRuneInString(written[min(max(column-1, 0), len(written)):])
	switch {
	case odd > unicode.MaxASCII && odd != utf8.RuneError:
		return fault.Input("retype it with plain spaces and straight quotes", "%s:%d: TOML does not take %#U here", name, line, odd)
	case strings.Contains(problem, "already"):
		return fault.Input("keep one of them", "%s:%d: %s is set twice", name, line, key)
	case known && (len(bad.Key()) > 0 || strings.Contains(problem, "cannot decode")):
		return fault.Input("correct that line", "%s:%d: %s must be %s", name, line, setting.Key, setting.Wants())
	}
	return fault.Input("write key = value, with text in quotes", "%s:%d: %s", name, line, problem)
}

// Source says where the setting with this key got its value.
func (s *Settings) Source(key string) string { return cmp.Or(s.sources[key], "default") }
