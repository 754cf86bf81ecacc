package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/itchyny/gojq"
)

// commands is as much of gh as makegood and its scripts use. Anything else is a usage error.
type commands struct {
	API api `cmd:"" name:"api"`
	PR  struct {
		Repo   string   `enum:"o/r,github.com/o/r,github.com/o/old" default:"o/r"`
		List   prList   `cmd:""`
		View   prView   `cmd:""`
		Create prCreate `cmd:""`
		Ready  prReady  `cmd:""`
		Merge  prMerge  `cmd:""`
	} `cmd:"" name:"pr"`
}

type client struct{ hub http.Handler }

func imitate(hub http.Handler) error {
	return kong.Parse(&commands{}, kong.Name("gh")).Run(client{hub})
}

func (c client) send(method, path string, body []byte) (answer any, err error) {
	reply := httptest.NewRecorder()
	c.hub.ServeHTTP(reply, httptest.NewRequest(method, "/"+path, bytes.NewReader(body)))
	// The real gh follows a redirect, unless it would have to send its standard input again.
	if moved, found := strings.CutPrefix(reply.Header().Get("Location"), "https://api.github.com/"); found && len(body) == 0 {
		return c.send(method, moved, body)
	}
	if reply.Header().Get("Content-Type") == "text/plain" {
		return reply.Body.String(), nil
	}
	if err := json.Unmarshal(reply.Body.Bytes(), &answer); err != nil {
		return nil, err
	}
	if reply.Code != http.StatusOK {
		return nil, fmt.Errorf("HTTP %d: %v", reply.Code, pick(answer, ".message"))
	}
	if problem := pick(answer, ".errors?[0].message"); problem != nil {
		return nil, fmt.Errorf("GraphQL: %v", problem)
	}
	return answer, nil
}

// variables are those of all the operations.
type variables struct {
	Head   string            `json:"head,omitempty"`
	Base   string            `json:"base,omitempty"`
	States []string          `json:"states,omitempty"`
	Number int               `json:"number,omitempty"`
	Input  map[string]string `json:"input,omitempty"`
}

// query sends one operation, under the name that the real gh gives it, and picks from its data.
func (c client) query(operation string, with variables, part string) (any, error) {
	body, err := json.Marshal(struct {
		Query     string    `json:"query"`
		Variables variables `json:"variables"`
	}{operation, with})
	if err != nil {
		return nil, err
	}
	answer, err := c.send(http.MethodPost, "graphql", body)
	return pick(answer, ".data|"+part), err
}

func pick(value any, expression string) any {
	results, err := filter(value, expression)
	if err != nil || len(results) == 0 {
		return nil
	}
	return results[0]
}

func filter(value any, expression string) (results []any, err error) {
	query, err := gojq.Parse(expression)
	if err != nil {
		return nil, err
	}
	for all := query.Run(value); ; {
		result, more := all.Next()
		if err, failed := result.(error); failed || !more {
			return results, err
		}
		results = append(results, result)
	}
}

// Output is exported because kong skips an embedded struct that is not.
type Output struct {
	JQ string `name:"jq" default:"."`
}

func (o Output) print(value any, failure error) error {
	if failure != nil {
		return failure
	}
	results, err := filter(value, o.JQ)
	for _, result := range results {
		if words, ok := result.(string); ok {
			fmt.Println(words)
		} else {
			err = errors.Join(err, json.NewEncoder(os.Stdout).Encode(result))
		}
	}
	return err
}

func read(file string) ([]byte, error) {
	if file == "-" {
		return io.ReadAll(os.Stdin)
	}
	return os.ReadFile(file)
}

type api struct {
	Path     string   `arg:""`
	Method   string   `short:"X" default:"GET"`
	RawField []string `short:"f" sep:"none"`
	Input    string
	Hostname string `enum:"github.com" default:"github.com"`
	Output
}

func (a api) Run(c client) (err error) {
	fields := map[string]string{}
	for _, field := range a.RawField {
		key, value, _ := strings.Cut(field, "=")
		fields[key] = value
	}
	var body []byte
	if a.Input != "" {
		body, err = read(a.Input)
	} else if len(fields) > 0 {
		body, err = json.Marshal(fields)
	}
	if err != nil {
		return err
	}
	return a.print(c.send(a.Method, a.Path, body))
}
