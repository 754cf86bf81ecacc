package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/proc"
	"makegood/internal/text"
)

// Activity says what a job's newest agent last did, from the end of its transcript.
func Activity(jobDir string) string {
	transcripts, _ := os.ReadDir(filepath.Join(jobDir, "agents"))
	var newest os.FileInfo
	for _, transcript := range transcripts {
		if info, err := transcript.Info(); err == nil && (newest == nil || !info.ModTime().Before(newest.ModTime())) {
			newest = info
		}
	}
	if newest == nil {
		return ""
	}
	file, err := os.Open(filepath.Join(jobDir, "agents", newest.Name()))
	if err != nil {
		return ""
	}
	defer file.Close()
	_, role, _ := strings.Cut(strings.TrimSuffix(newest.Name(), ".jsonl"), "-")
	for _, line := range slices.Backward(bytes.Split(proc.TailOf(file, 256<<10), []byte("\n"))) {
		if act, over := describe(line); over {
			return ""
		} else if act != "" {
			return role + ": " + text.Line(act, 200)
		}
	}
	return role + ": thinking"
}

func describe(line []byte) (act string, turnOver bool) {
	var e struct {
		Type     string `json:"type"`
		Composed bool   `json:"client_composed"`
		Item     struct{ Command, Text string }
		Message  struct {
			Content []struct {
				Text, Name string
				Input      struct {
					Command, Pattern string
					Path             string `json:"file_path"`
				}
			}
		}
	}
	_ = json.Unmarshal(line, &e) // the first line is cut, and ours have text for content
	switch {
	case e.Composed:
		return "thinking", false
	case strings.HasPrefix(e.Type, "item."):
		return cmp.Or(e.Item.Command, e.Item.Text), false
	case e.Type == "turn.completed", e.Type == "turn.failed":
		return "", true
	case e.Type != "assistant" || len(e.Message.Content) == 0:
		return "", e.Type == "result"
	}
	block := e.Message.Content[len(e.Message.Content)-1]
	if block.Input.Path != "" {
		return block.Name + " " + filepath.Base(block.Input.Path), false
	}
	return strings.TrimSpace(block.Name + " " + cmp.Or(block.Input.Command, block.Input.Pattern, block.Text)), false
}
