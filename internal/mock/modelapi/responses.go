package modelapi

import (
	"fmt"
	"net/http"
)

// Item is a message, a tool call or a tool's result in the Responses API.
type Item struct {
	Type    string  `json:"type"`
	Role    string  `json:"role"`
	Content Content `json:"content"`
	Output  Content `json:"output"`
}

// message restates the item as the Messages API would have it.
func (i Item) message() Message {
	switch i.Type {
	case "function_call":
		return Message{Role: "assistant"}
	case "function_call_output":
		return Message{"user", Content{{Type: "tool_result", Content: i.Output}}}
	}
	return Message{i.Role, Content{{Type: "text", Text: i.Content.String()}}}
}

func streamResponse(w http.ResponseWriter, n int64, _ Request, reply Reply) {
	item := fmt.Sprintf(`{"type":"message","role":"assistant","id":"msg_%d","content":[{"type":"output_text","text":%s}]}`,
		n, quote(reply.Text))
	if reply.Tool != "" {
		item = fmt.Sprintf(`{"type":"function_call","call_id":"call_%d","name":%s,"arguments":%s}`,
			n, quote(reply.Tool), quote(string(reply.Input)))
	}
	event := events(w)
	event("response.created", `,"response":{"id":"resp_%d"}`, n)
	event("response.output_item.done", `,"item":%s`, item)
	event("response.completed", `,"response":{"id":"resp_%d","usage":{"input_tokens":%d,"output_tokens":%d,"total_tokens":%d}}`,
		n, InputTokens, OutputTokens, InputTokens+OutputTokens)
}
