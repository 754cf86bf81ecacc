package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"makegood/internal/job"
	"makegood/internal/text"
)

// event is the little that is read of Claude Code's output.
type event struct {
	Type           string `json:"type"`
	Subtype        string `json:"subtype"`
	PermissionMode string `json:"permissionMode"`
	FallbackModel  string `json:"fallback_model"`

	TaskID     string `json:"task_id"`
	Background bool   `json:"is_backgrounded"`
	Tasks      []struct {
		ID string `json:"task_id"`
	} `json:"tasks"`

	RateLimit struct {
		Status   string `json:"status"`
		ResetsAt int64  `json:"resetsAt"`
	} `json:"rate_limit_info"`

	Result         string   `json:"result"`
	IsError        bool     `json:"is_error"`
	Errors         []string `json:"errors"`
	APIError       string   `json:"api_error"`
	APIStatus      int      `json:"api_error_status"`
	TerminalReason string   `json:"terminal_reason"`
	StartupFailure string   `json:"startup_failure_reason"`
	AnswerTo       string   `json:"user_message_uuid"`
	Denials        []struct {
		Tool string `json:"tool_name"`
	} `json:"permission_denials"`
	Usage     usageByModel `json:"modelUsage"` // since the session began
	TurnUsage usageByModel `json:"model_usage_since_last_result"`
}

// Most lines are tool traffic, and some are megabytes long; only lines with one of these are decoded.
var eventTypes = [][]byte{[]byte(`"result"`), []byte(`"system"`), []byte(`"rate_limit_event"`)}

func mayMatter(line []byte) bool {
	return slices.ContainsFunc(eventTypes, func(word []byte) bool { return bytes.Contains(line, word) })
}

func decode(line []byte) (e event, matters bool) {
	// A field of an unexpected type is skipped, and the rest is still read.
	_ = json.Unmarshal(line, &e)
	return e, e.Type == "result" || e.Type == "system" || e.Type == "rate_limit_event"
}

type usageByModel map[string]usage

type usage struct {
	Input       int     `json:"inputTokens"`
	Output      int     `json:"outputTokens"`
	CacheRead   int     `json:"cacheReadInputTokens"`
	CacheCreate int     `json:"cacheCreationInputTokens"`
	USD         float64 `json:"costUSD"`
}

func (u usage) allInput() int { return u.Input + u.CacheRead + u.CacheCreate }

// since gives what was spent after earlier, under the name of the model that wrote most.
func (u usageByModel) since(earlier usageByModel) (spend job.Spend) {
	most := 0
	for model, now := range u {
		was := earlier[model]
		output := now.Output - was.Output
		spend.Add(job.Spend{Input: now.allInput() - was.allInput(), Output: output, USD: now.USD - was.USD})
		if output > most || output == most && model < spend.Model {
			spend.Model, most = model, output
		}
	}
	spend.Model, _, _ = strings.Cut(spend.Model, "[") // a larger context window is the same model
	return spend
}

// classify goes by the result's fields, never by its prose.
func classify(result event, resetsAt int64) *trouble {
	t := &trouble{detail: text.Line(cmp.Or(strings.Join(result.Errors, "; "), result.Result, result.Subtype), 300)}
	switch {
	case !result.IsError:
		return nil
	case result.StartupFailure == "resume_target_not_found":
		t.cause = noSession
	case result.APIError == "model_requires_usage_credits":
		t.cause = needsCredits
	case result.TerminalReason == "prompt_too_long", result.TerminalReason == "blocking_limit", result.APIError == "request_too_large":
		t.cause = contextFull
	case result.APIError == "usage_limit_reached" || result.APIStatus == 429 && resetsAt > 0:
		t.cause = job.UsageLimit
		if resetsAt > 0 {
			t.resetsAt = time.Unix(resetsAt, 0)
		}
	case result.APIStatus == 429:
		t.cause = job.RateLimit
	case result.APIStatus >= 500, result.APIError == "connection_failed", strings.HasPrefix(result.TerminalReason, "aborted"):
		t.cause = job.Transient
	case result.TerminalReason == "budget_exhausted":
		t.cause = job.SpendCap
	default:
		t.cause = job.AgentError
		code := cmp.Or(result.APIError, result.TerminalReason)
		if result.APIStatus > 0 {
			t.detail = fmt.Sprintf("%s (HTTP %d, %s)", t.detail, result.APIStatus, code)
		} else if code != "" && code != "completed" {
			t.detail += " (" + code + ")"
		}
	}
	return t
}
