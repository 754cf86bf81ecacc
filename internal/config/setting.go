package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
)

// Setting describes one field of Settings.
type Setting struct {
	Key, Env, Default string
	Group             reflect.Type

	field reflect.StructField
}

// All lists the settings in the order of their declaration.
var All = sync.OnceValue(func() (all []Setting) {
	settings := reflect.TypeFor[Settings]()
	for _, field := range reflect.VisibleFields(settings) {
		key := field.Tag.Get("toml")
		if key == "" {
			continue
		}
		all = append(all, Setting{
			Key:     key,
			Env:     field.Tag.Get("env"),
			Default: field.Tag.Get("default"),
			Group:   settings.Field(field.Index[0]).Type,
			field:   field,
		})
	}
	return all
})

// Of lists the settings of some groups, such as Commands{}.
func Of(groups ...any) (settings []Setting) {
	if len(groups) == 0 {
		return nil
	}
	for _, setting := range All() {
		if slices.ContainsFunc(groups, func(group any) bool { return reflect.TypeOf(group) == setting.Group }) {
			settings = append(settings, setting)
		}
	}
	return settings
}

var keys = sync.OnceValue(func() (keys []string) {
	for _, setting := range All() {
		keys = append(keys, setting.Key)
	}
	return keys
})

func (d Setting) emptyMeansNone() bool { return d.field.Type.Kind() == reflect.Pointer }

// IsSwitch reports whether the setting is on or off.
func (d Setting) IsSwitch() bool { return d.field.Type.Kind() == reflect.Bool }

// Wants describes the values that the setting takes.
func (d Setting) Wants() string {
	switch d.field.Type.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		if d.field.Type == reflect.TypeFor[Seconds]() {
			return "a whole number of seconds"
		}
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return `a list such as ["a", "b"]`
	default:
		return "text in quotes"
	}
}

func (d Setting) in(s *Settings) any {
	return reflect.ValueOf(s).Elem().FieldByIndex(d.field.Index).Addr().Interface()
}

var switchWords = map[string]string{"yes": "1", "on": "1", "no": "0", "off": "0"}

// ParseSwitch reads the ways in which people write on and off.
func ParseSwitch(value string) (bool, error) {
	return strconv.ParseBool(cmp.Or(switchWords[strings.ToLower(value)], value))
}

func (d Setting) set(s *Settings, values ...string) (err error) {
	last := values[len(values)-1]
	value := strings.TrimSpace(last)
	switch target := d.in(s).(type) {
	case *string:
		*target = last
	case **string:
		*target = &last
	case *[]string:
		*target = values
	case *bool:
		*target, err = ParseSwitch(value)
	case *int:
		*target, err = strconv.Atoi(value)
	case *float64:
		*target, err = strconv.ParseFloat(value, 64)
	case *Seconds:
		var seconds int
		if value != "unlimited" {
			seconds, err = strconv.Atoi(value)
		}
		*target = Seconds(seconds)
	}
	if err != nil {
		return errors.New("it must be " + d.Wants())
	}
	return nil
}

func (d Setting) check(s *Settings) error {
	switch value := d.in(s).(type) {
	case *int:
		return d.checkBounds(float64(*value))
	case *Seconds:
		return d.checkBounds(float64(*value))
	case *float64:
		return d.checkBounds(*value)
	case *string:
		if choices := d.field.Tag.Get("oneof"); choices != "" && !slices.Contains(strings.Split(choices, ","), *value) {
			return errors.New("it must be one of " + choices)
		}
	case *[]string:
		for _, glob := range *value {
			if d.field.Tag.Get("holds") == "globs" && !doublestar.ValidatePattern(glob) {
				return fmt.Errorf("%q is not a valid glob", glob)
			}
		}
	}
	return nil
}

func (d Setting) checkBounds(value float64) error {
	least, _ := strconv.ParseFloat(d.field.Tag.Get("min"), 64)
	most, err := strconv.ParseFloat(d.field.Tag.Get("max"), 64)
	if err != nil {
		most = 1e9
	}
	if math.IsNaN(value) || value < least || value > most {
		return fmt.Errorf("it must be from %g to %.0f", least, most)
	}
	return nil
}
