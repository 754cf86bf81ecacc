package agent

import (
	"testing"

	"makegood/internal/job"
)

func TestFailuresAreClassifiedByTheirFields(t *testing.T) {
	const failed = `"subtype":"success","is_error":true,`
	for _, c := range []struct {
		name, fields string
		resetsAt     int64
		want         job.Cause
	}{
		{"a reply that speaks of limits", `"is_error":false,"result":"API Error: 429 usage limit reached"`, 0, ""},
		{"an error that speaks of limits", failed + `"api_error_status":400,"result":"429 overloaded"`, 0, job.AgentError},
		{"usage limit", failed + `"api_error_status":429,"api_error":"usage_limit_reached"`, 0, job.UsageLimit},
		{"429 with a reset time", failed + `"api_error_status":429`, 1, job.UsageLimit},
		{"429", failed + `"api_error_status":429`, 0, job.RateLimit},
		{"500", failed + `"api_error_status":500`, 0, job.Transient},
		{"529", failed + `"api_error_status":529`, 0, job.Transient},
		{"no connection", failed + `"api_error_status":null,"api_error":"connection_failed"`, 0, job.Transient},
		{"interrupted", `"subtype":"error_during_execution","is_error":true,"terminal_reason":"aborted_tools"`, 0, job.Transient},
		{"budget", `"subtype":"error_max_budget_usd","is_error":true,"terminal_reason":"budget_exhausted"`, 0, job.SpendCap},
		{"unknown session", `"is_error":true,"startup_failure_reason":"resume_target_not_found"`, 0, noSession},
		{"401", failed + `"api_error_status":401`, 0, job.AgentError},
		{"no credential", failed + `"api_error":"no_credential"`, 0, job.AgentError},
		{"unknown model", failed + `"api_error_status":404`, 0, job.AgentError},
		{"refusal", failed + `"stop_reason":"refusal"`, 0, job.AgentError},
		{"prompt too long", failed + `"api_error_status":400,"terminal_reason":"prompt_too_long"`, 0, contextFull},
		{"too many turns", `"subtype":"error_max_turns","is_error":true,"terminal_reason":"max_turns"`, 0, job.AgentError},
		{"auto mode without its check", failed + `"terminal_reason":"completed","errors":["[auto_mode_unchecked]"]`, 0, job.AgentError},
	} {
		e, matters := decode([]byte(`{` + c.fields + `,"type":"result"}`))
		var got job.Cause
		if trouble := classify(e, c.resetsAt); trouble != nil {
			got = trouble.cause
		}
		if !matters || got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
