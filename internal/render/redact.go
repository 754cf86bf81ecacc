package render

import (
	"reflect"

	"makegood/internal/job"
)

// Redact returns a copy of the verdict in which hide has seen every piece of text.
func Redact(verdict job.Verdict, hide func(string) string) job.Verdict {
	verdict = verdict.Copy()
	redact(reflect.ValueOf(&verdict).Elem(), hide)
	return verdict
}

// It walks the whole value, so that a field added later cannot be forgotten. Types of our own, such as a hash, hold no secret.
func redact(value reflect.Value, hide func(string) string) {
	switch {
	case !value.CanSet():
	case value.Type() == reflect.TypeFor[string]():
		value.SetString(hide(value.String()))
	case value.Kind() == reflect.Struct:
		for _, field := range value.Fields() {
			redact(field, hide)
		}
	case value.Kind() == reflect.Pointer && !value.IsNil():
		copied := reflect.New(value.Type().Elem())
		copied.Elem().Set(value.Elem())
		value.Set(copied)
		redact(copied.Elem(), hide)
	case value.Kind() == reflect.Slice && value.Len() > 0:
		value.Set(reflect.AppendSlice(reflect.Zero(value.Type()), value))
		for i := range value.Len() {
			redact(value.Index(i), hide)
		}
	}
}
