package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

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
	if value, found := os.LookupEnv(setting.Env); flag == nil && found && (value != "" || setting.emptyMeansNone()) {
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
	var unknown *toml.StrictMissingError
	var bad *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		line, _ := unknown.Errors[0].Position()
		key := strings.Join(unknown.Errors[0].Key(), ".")
		return fault.Input(fmt.Sprintf("the nearest setting is %q", text.Nearest(key, keys())), "%s:%d: unknown setting %q", name, line, key)
	case errors.As(err, &bad):
		line, _ := bad.Position()
		return badValue(name, line, bad)
	case err != nil:
		return fault.Input("correct the file", "%s: %w", name, err)
	}
	for number, line := range strings.Split(content, "\n") {
		key, _, _ := strings.Cut(line, "=")
		if at := slices.Index(keys(), strings.ToLower(strings.Trim(key, " \t\"'"))); at >= 0 {
			setting := All()[at]
			s.sources[setting.Key] = FileName
			if err := setting.check(s); err != nil {
				return fault.Input("correct that line", "%s:%d: %s: %w", name, number+1, setting.Key, err)
			}
		}
	}
	return nil
}

func badValue(name string, line int, bad *toml.DecodeError) error {
	if at := slices.Index(keys(), strings.Join(bad.Key(), ".")); at >= 0 {
		return fault.Input("correct that line", "%s:%d: %s must be %s", name, line, All()[at].Key, All()[at].Wants())
	}
	return fault.Input("correct that line; text goes in quotes", "%s:%d: %s", name, line, strings.TrimPrefix(bad.Error(), "toml: "))
}

// Source says where the setting with this key got its value.
func (s *Settings) Source(key string) string { return cmp.Or(s.sources[key], "default") }
