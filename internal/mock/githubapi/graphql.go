package githubapi

import (
	"encoding/json"
	"regexp"
	"strings"
)

// object is a GraphQL or JSON object. gh decides which fields it asks for, so it has no struct. One that it lacks is null.
type object map[string]any

// resolver is a field that takes arguments, or costs something.
type resolver func(args object) (any, error)

func (o object) text(key string) string {
	s, _ := o[key].(string)
	return s
}

func (o object) input() object { return asObject(o["input"]) }

// asObject takes an object as encoding/json decodes it.
func asObject(value any) object {
	fields, _ := value.(map[string]any)
	return fields
}

// selection is a field, or else a fragment: named, or inline on a type.
type selection struct {
	alias, field     string
	fragment, onType string
	args             object
	children         []selection
}

// document reads as much of GraphQL as gh writes.
type document struct {
	tokens    []string
	variables object
	fragments map[string][]selection
}

var token = regexp.MustCompile(`"(\\.|[^"\\])*"|\.\.\.|[$\w]+|[^\s,]`)

func execute(query string, variables, root object) (any, error) {
	d := &document{token.FindAllString(query, -1), variables, map[string][]selection{}}
	var operation []selection
	for len(d.tokens) > 0 {
		name := ""
		if d.accept("fragment") {
			name = d.take()
		}
		for len(d.tokens) > 0 && !d.accept("{") {
			d.take()
		}
		if name == "" {
			operation = d.selections()
		} else {
			d.fragments[name] = d.selections()
		}
	}
	return d.project(root, operation)
}

func (d *document) take() (next string) {
	if len(d.tokens) > 0 {
		next, d.tokens = d.tokens[0], d.tokens[1:]
	}
	return next
}

func (d *document) accept(want string) bool {
	return len(d.tokens) > 0 && d.tokens[0] == want && d.take() == want
}

func (d *document) until(end string) bool { return len(d.tokens) > 0 && !d.accept(end) }

func (d *document) selections() (all []selection) {
	for d.until("}") {
		var s selection
		switch spread := d.accept("..."); {
		case spread && d.accept("on"):
			s.onType = d.take()
		case spread:
			s.fragment = d.take()
		default:
			s.alias = d.take()
			s.field = s.alias
			if d.accept(":") {
				s.field = d.take()
			}
		}
		if d.accept("(") {
			s.args = d.pairs(")")
		}
		if d.accept("{") {
			s.children = d.selections()
		}
		all = append(all, s)
	}
	return all
}

func (d *document) pairs(end string) map[string]any {
	pairs := map[string]any{}
	for d.until(end) {
		key := d.take()
		d.accept(":")
		pairs[key] = d.value()
	}
	return pairs
}

func (d *document) value() (value any) {
	switch first := d.take(); {
	case first == "{":
		return d.pairs("}")
	case first == "[":
		var list []any
		for d.until("]") {
			list = append(list, d.value())
		}
		return list
	case strings.HasPrefix(first, "$"):
		return d.variables[first[1:]]
	case json.Unmarshal([]byte(first), &value) != nil:
		return first // an enum
	}
	return value
}

func (d *document) project(value any, wanted []selection) (any, error) {
	switch value := value.(type) {
	case object:
		picked := object{}
		return picked, d.pick(picked, value, wanted)
	case []object:
		list := make([]any, len(value))
		for i, item := range value {
			var err error
			if list[i], err = d.project(item, wanted); err != nil {
				return nil, err
			}
		}
		return list, nil
	}
	return value, nil
}

func (d *document) pick(picked, from object, wanted []selection) (err error) {
	for _, s := range wanted {
		switch value := from[s.field]; {
		case s.fragment != "":
			err = d.pick(picked, from, d.fragments[s.fragment])
		case s.field != "":
			if resolve, ok := value.(resolver); ok {
				value, err = resolve(s.args)
			}
			if err == nil {
				picked[s.alias], err = d.project(value, s.children)
			}
		case s.onType == from["__typename"]:
			err = d.pick(picked, from, s.children)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// connection is a list on one page.
func connection(nodes []object) object {
	return object{"nodes": nodes, "totalCount": len(nodes), "pageInfo": object{"hasNextPage": false}}
}
