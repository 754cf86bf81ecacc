// Package githubapi is a mock of GitHub's API for the repository o/r, backed by
// a real bare repository. Its state is a file in there, so no server has to
// outlive a call. Tests steer it with more files beside that one:
//
//	github-fails   a request whose name matches this pattern gets a 502
//	github-loses   the same, but only after the request has taken effect
//	github-checks  see checks.go, also for github-job-log
//	github-user    who is calling, if not the owner, "dev"; see accounts
//	github-log     gains the name of each request
//
// The repository was once called o/old, and me/r is a fork of it, which shares its branches.
//
// A request's name is its GraphQL operation, or its method and path.
package githubapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Hub serves the bare repository in Dir.
type Hub struct{ Dir string }

// state is all that GitHub knows beyond git.
type state struct {
	Pulls  []*pull
	Issues []*issue
	Labels []string
	Clock  int

	dir string
}

// refusal is an error that GitHub would give.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Sprintf(format, args...)}
}

var operationName = regexp.MustCompile(`^\{"query":"[^"]*?(?:query|mutation) (\w+)`)

func (h Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	status := http.StatusOK
	if rest, renamed := strings.CutPrefix(r.URL.RequestURI(), "/repos/o/old"); renamed {
		w.Header().Set("Location", "https://api.github.com/repos/o/r"+rest)
	}
	answer, err := h.serve(r)
	if err != nil {
		status, answer = http.StatusInternalServerError, object{"message": err.Error()}
		if refused, ok := errors.AsType[refusal](err); ok {
			status = refused.status
		}
	}
	if words, isPlain := answer.(plain); isPlain {
		w.Header().Set("Content-Type", "text/plain")
		_, _ = w.Write(words) // the client has gone
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer) // the client has gone
}

func (h Hub) serve(r *http.Request) (answer any, err error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	name := r.Method + " " + r.URL.Path
	if match := operationName.FindSubmatch(body); match != nil {
		name = string(match[1])
	}
	unlock, err := lockedfile.MutexAt(filepath.Join(h.Dir, "github-lock")).Lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	s := &state{dir: h.Dir}
	if err := errors.Join(s.log(name), s.outage("github-fails", name), s.load()); err != nil {
		return nil, err
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	answer, err = s.route(r)
	s.notice()
	return answer, errors.Join(err, s.save(), s.outage("github-loses", name))
}

func (s *state) path(name string) string { return filepath.Join(s.dir, name) }

func (s *state) load() error {
	data, err := os.ReadFile(s.path("github.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	err = errors.Join(err, json.Unmarshal(data, s))
	s.notice()
	return err
}

func (s *state) save() error {
	data, err := json.MarshalIndent(s, "", "  ")
	return errors.Join(err, os.WriteFile(s.path("github.json"), data, 0o644))
}

func (s *state) log(name string) error {
	earlier, _ := os.ReadFile(s.path("github-log")) // none before the first request
	return os.WriteFile(s.path("github-log"), fmt.Appendln(earlier, name), 0o644)
}

func (s *state) outage(file, name string) error {
	pattern, absent := os.ReadFile(s.path(file))
	if absent == nil && regexp.MustCompile(strings.TrimSpace(string(pattern))).MatchString(name) {
		return refuse(http.StatusBadGateway, "Bad Gateway")
	}
	return nil
}
