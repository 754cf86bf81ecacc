package modelapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"makegood/internal/proc"
	"makegood/internal/text"
)

// Scripted is a model that plays the scripted agent's shell scripts: for each
// message it has the client's shell tool run $SCRIPTED_AGENT/<role>.sh, and says
// what that printed. A client that may only read would refuse, so there the
// script runs in the mock.
//
// A client's base URL must end in /<role>/<id>. In Dir:
//
//	<id>.env      the client's `export -p`, written before it starts
//	<role>.jsonl  optional Replies that the role gives first, one for each request
//	<role>.heard  what the model was newly told in each request
//	<role>.tools  the tools that it was offered in each session
//	<role>.keys   the API key of each request
//	requests      the role, the model and the number of earlier replies, for each request
type Scripted struct {
	Dir string

	mu      sync.Mutex
	given   map[string]int // lines of <role>.jsonl that are used up
	clients map[string]*conversation
}

type conversation struct {
	process string
	turn    int
	message string // "" between turns
	running bool   // the client is running the script
}

// Reply is the Model of a Server.
func (s *Scripted) Reply(r Request) (Reply, error) {
	s.mu.Lock()
	role, id, _ := strings.Cut(r.Client, "/")
	if s.clients == nil {
		s.given, s.clients = map[string]int{}, map[string]*conversation{}
	}
	session := cmp.Or(r.Thread, id)
	c := cmp.Or(s.clients[session], &conversation{})
	s.clients[session] = c
	news, earlier := r.news()
	err := errors.Join(s.log(role+".heard", news.String()), s.log("requests", fmt.Sprint(role, " ", r.Model, " ", earlier)))
	err = errors.Join(err, s.log(role+".keys", r.Key))
	if earlier == 0 {
		err = errors.Join(err, s.log(role+".tools", fmt.Sprintf("%s", r.Tools)))
	}
	reply, prepared, unreadable := s.prepared(role)
	s.mu.Unlock()

	if c.process != id { // the last one may have been killed in the middle of a turn
		*c = conversation{process: id, turn: c.turn}
	}
	if c.message == "" {
		c.turn++
		c.message = news.last("text")
	}
	err = errors.Join(err, unreadable)
	switch {
	case prepared || err != nil:
	case c.running && r.Input != nil:
		_, output, _ := strings.Cut(news.last("tool_result"), "\nOutput:\n")
		reply, c.running = Reply{Text: output}, false
	case c.running:
		reply, c.running = Reply{Text: news.last("tool_result")}, false
	default:
		reply, err = s.play(r, id, c)
	}
	if reply.Status != 0 {
		c.turn-- // the script never heard of this one
	}
	if reply.Tool == "" && !reply.Declined {
		c.message = ""
	}
	return reply, err
}

func (s *Scripted) play(r Request, id string, c *conversation) (Reply, error) {
	message := filepath.Join(s.Dir, id+".message")
	if err := os.WriteFile(message, []byte(c.message), 0o600); err != nil {
		return Reply{}, err
	}
	script := fmt.Sprintf(`TURN=%d AGENT_PID=%s sh "$SCRIPTED_AGENT/$MAKEGOOD_ROLE.sh" <%s`, c.turn, text.Quote(id), text.Quote(message))
	codexMayRun := r.Input != nil && !r.mentions("`sandbox_mode` is `read-only`")
	c.running = codexMayRun || r.offers("Edit")
	if codexMayRun {
		return Reply{Tool: "exec_command", Input: fmt.Appendf(nil, `{"cmd":%s,"yield_time_ms":30000}`, quote(script))}, nil
	}
	if c.running {
		return Reply{Tool: "Bash", Input: fmt.Appendf(nil, `{"command":%s}`, quote(script))}, nil
	}
	enter := ". " + text.Quote(filepath.Join(s.Dir, id+".env")) + ` && cd "$PWD" && `
	said, err := proc.Cmd{Args: proc.Sh(enter + script), Env: []string{"PATH=" + os.Getenv("PATH")}}.Output(context.Background())
	return Reply{Text: string(said)}, err
}

func (s *Scripted) prepared(role string) (reply Reply, found bool, err error) {
	data, _ := os.ReadFile(filepath.Join(s.Dir, role+".jsonl")) // most roles have none
	lines := slices.Collect(bytes.Lines(data))
	if s.given[role] >= len(lines) {
		return reply, false, nil
	}
	err = json.Unmarshal(lines[s.given[role]], &reply)
	s.given[role]++
	return reply, true, err
}

func (s *Scripted) log(name, line string) error {
	file, err := os.OpenFile(filepath.Join(s.Dir, name), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, line)
	return errors.Join(err, file.Close())
}

// news is all that follows the model's last reply.
func (r Request) news() (news Content, replies int) {
	for _, message := range r.Messages {
		if message.Role == "assistant" {
			news, replies = nil, replies+1
			continue
		}
		for _, block := range message.Content {
			if message.Role != "user" || strings.HasPrefix(block.Text, reminder) {
				block.Type = "aside"
			}
			news = append(news, block)
		}
	}
	return news, replies
}

// reminder opens what the client itself tells the model.
const reminder = "<system-reminder>"

func (c Content) last(kind string) string {
	for _, block := range slices.Backward(c) {
		if block.Type == kind {
			said, _, _ := strings.Cut(Content{block}.String(), reminder)
			return said
		}
	}
	return ""
}

func (r Request) mentions(words string) bool {
	return slices.ContainsFunc(r.Messages, func(m Message) bool {
		return m.Role == "developer" && strings.Contains(m.Content.String(), words)
	})
}

func (r Request) offers(name string) bool {
	for _, tool := range r.Tools {
		if tool.Name == name {
			return true
		}
	}
	return false
}
