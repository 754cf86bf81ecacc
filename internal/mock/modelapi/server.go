// Package modelapi stands in for the Messages and Responses APIs, so that tests
// can run the real agent clients with no key and no model.
package modelapi

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"makegood/internal/pick"
)

// Every reply claims this usage, so a test can work out what the record must say.
const (
	InputTokens  = 1000
	OutputTokens = 50
)

// Request is what the client asks of the model.
type Request struct {
	Client   string    `json:"-"` // what its base URL has after the host
	Key      string    `json:"-"`
	Model    string    `json:"model"`
	Messages []Message `json:"messages"`
	Input    []Item    `json:"input"` // the Responses API's messages
	Tools    []struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Schema      json.RawMessage `json:"input_schema"`
	} `json:"tools"`
	Thread     string            `json:"prompt_cache_key"` // the same for all of a Codex session's processes
	Stream     bool              `json:"stream"`
	Safeguards []json.RawMessage `json:"safeguards"` // in auto mode, the checks that it wants made
}

// Message is one side's contribution to the conversation.
type Message struct {
	Role    string  `json:"role"`
	Content Content `json:"content"`
}

// Content is sent as a list of blocks, or as a string that stands for one.
type Content []Block

// Block is text, a tool call or a tool's result.
type Block struct {
	Type    string          `json:"type"`
	Text    string          `json:"text,omitempty"`
	ID      string          `json:"id,omitempty"`
	Name    string          `json:"name,omitempty"`
	Input   json.RawMessage `json:"input,omitempty"`
	Content Content         `json:"content,omitempty"`
}

// UnmarshalJSON accepts both forms.
func (c *Content) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]Block)(c))
	}
	*c = Content{{Type: "text"}}
	return json.Unmarshal(data, &(*c)[0].Text)
}

func (c Content) String() string {
	var parts []string
	for _, block := range c {
		parts = append(parts, block.Text+block.Content.String())
	}
	return strings.Join(parts, "\n")
}

// Reply is what the model does: say Text, call Tool, or fail with Status.
type Reply struct {
	Text     string            `json:"text"`
	Tool     string            `json:"tool"`
	Input    json.RawMessage   `json:"input"`
	Flagged  bool              `json:"flagged"`  // auto mode's check refuses the call
	Declined bool              `json:"declined"` // a safety check stops the response
	Seconds  int               `json:"seconds"`  // that the tool's input takes to arrive
	Status   int               `json:"status"`
	Error    json.RawMessage   `json:"error"` // the body's error, if Status alone is not enough
	Header   map[string]string `json:"header"`
}

// Server answers each request as Model says.
type Server struct {
	Model func(Request) (Reply, error)
	count atomic.Int64
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	client, api, _ := strings.Cut(r.URL.Path, "/v1/")
	answer := map[string]func(http.ResponseWriter, int64, Request, Reply){"messages": stream, "responses": streamResponse}[api]
	if answer == nil || r.Method != http.MethodPost {
		fail(w, http.StatusNotFound, "the mock serves only POST /v1/messages and /v1/responses")
		return
	}
	request := Request{Client: strings.TrimPrefix(client, "/"), Key: r.Header.Get("X-Api-Key")}
	var reply Reply
	err := json.NewDecoder(r.Body).Decode(&request)
	for _, item := range request.Input {
		request.Messages = append(request.Messages, item.message())
	}
	if err == nil && !request.Stream {
		err = fmt.Errorf("the mock only streams")
	}
	if err == nil {
		reply, err = s.Model(request)
	}
	for name, value := range reply.Header {
		w.Header().Set(name, value)
	}
	switch {
	case err != nil:
		fail(w, http.StatusBadRequest, err.Error())
	case reply.Error != nil:
		failWith(w, reply.Status, reply.Error)
	case reply.Status != 0:
		fail(w, reply.Status, http.StatusText(reply.Status))
	default:
		answer(w, s.count.Add(1), request, reply)
	}
}

func fail(w http.ResponseWriter, status int, message string) {
	failWith(w, status, fmt.Appendf(nil, `{"type":"api_error","message":%s}`, quote(message)))
}

func failWith(w http.ResponseWriter, status int, cause json.RawMessage) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"type":"error","error":%s}`, cause)
}

func events(w http.ResponseWriter) func(name, fields string, args ...any) {
	w.Header().Set("Content-Type", "text/event-stream")
	return func(name, fields string, args ...any) {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", name, name, fmt.Sprintf(fields, args...))
		_ = http.NewResponseController(w).Flush() // the client may have gone
	}
}

func stream(w http.ResponseWriter, n int64, request Request, reply Reply) {
	event := events(w)
	event("message_start", `,"message":{"id":"msg_%d","type":"message","role":"assistant","model":%s,"content":[],`+
		`"usage":{"input_tokens":%d,"output_tokens":1}}`,
		n, quote(request.Model), InputTokens)
	if reply.Declined {
		event("message_delta", `,"delta":{"stop_reason":"refusal","stop_details":{"type":"refusal","category":"cyber"}},`+
			`"usage":{"output_tokens":0}`)
		event("message_stop", "")
		return
	}
	stop := "end_turn"
	var verdicts, safeguards string
	if reply.Tool == "" {
		event("content_block_start", `,"index":0,"content_block":{"type":"text","text":""}`)
		event("content_block_delta", `,"index":0,"delta":{"type":"text_delta","text":%s}`, quote(reply.Text))
	} else {
		event("content_block_start", `,"index":0,"content_block":{"type":"tool_use","id":"toolu_%d","name":%s,"input":{}}`, n, quote(reply.Tool))
		const pause = 200 * time.Millisecond
		for range time.Duration(reply.Seconds) * time.Second / pause {
			event("content_block_delta", `,"index":0,"delta":{"type":"input_json_delta","partial_json":" "}`)
			time.Sleep(pause)
		}
		event("content_block_delta", `,"index":0,"delta":{"type":"input_json_delta","partial_json":%s}`, quote(string(reply.Input)))
		outcome := pick.If(reply.Flagged, "flagged", "not_flagged")
		stop, verdicts = "tool_use", fmt.Sprintf(`"toolu_%d":{"type":"evaluated","outcome":%q}`, n, outcome)
	}
	event("content_block_stop", `,"index":0`)
	if len(request.Safeguards) > 0 {
		safeguards = `,"safeguard_results":[{"type":"dangerous_tool_use","status":{"type":"available","tool_uses":{` + verdicts + `}}}]`
	}
	event("message_delta", `,"delta":{"stop_reason":%q%s},"usage":{"output_tokens":%d}`, stop, safeguards, OutputTokens)
	event("message_stop", "")
}

func quote(s string) []byte {
	quoted, _ := json.Marshal(s) // a string always encodes
	return quoted
}
