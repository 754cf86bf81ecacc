package config

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"makegood/internal/fault"
	"makegood/internal/pick"
)

// The only place that names models. They are aliases, so the client picks the current version. Every plan
// includes both. Fable is never a default: run without a terminal, it may bill usage credits without asking.
const (
	stronger = "opus"
	cheaper  = "sonnet"
)

// Client is the program that runs a model.
type Client string

// The clients. A model setting names the last two before a colon.
const (
	Claude  Client = "claude"
	Codex   Client = "codex"
	Command Client = "command"
)

// Agent is a model setting, taken apart.
type Agent struct {
	Client Client
	Name   string // a model or a line of shell; empty for the model that Codex is set up with
}

func agentOf(model string) Agent {
	prefix, name, _ := strings.Cut(model, ":")
	if client := Client(strings.TrimSpace(prefix)); client == Codex || client == Command {
		return Agent{client, strings.TrimSpace(name)}
	}
	return Agent{Claude, model}
}

func (a Agent) String() string {
	if a.Client == Claude {
		return a.Name
	}
	return strings.TrimSuffix(string(a.Client)+":"+a.Name, ":")
}

// Agent is who plays a role that has this model, or that has none of its own.
func (a Agents) Agent(model string) Agent { return agentOf(cmp.Or(model, a.besideBuilder(stronger))) }

// besideBuilder keeps a default from needing a client that the user never chose.
func (a Agents) besideBuilder(claudeModel string) string {
	if agentOf(a.Builder()).Client == Claude {
		return claudeModel
	}
	return a.Builder()
}

// Builder is the model that writes the code.
func (a Agents) Builder() string { return cmp.Or(a.BuildModel, stronger) }

// Reworker is the model that fixes findings.
func (a Agents) Reworker() string { return cmp.Or(a.ReworkModel, a.Builder()) }

// Reviewer is the model that reviews: by default the best that wrote none of the code.
func (a Agents) Reviewer() string {
	return cmp.Or(a.ReviewModel, pick.If(strings.Contains(a.Builder()+" "+a.Reworker(), stronger), cheaper, stronger))
}

// Verifier is the model that carries out a verification plan.
func (a Agents) Verifier(mechanical bool) string {
	if mechanical {
		return cmp.Or(a.VerifyModel, a.besideBuilder(cheaper))
	}
	return cmp.Or(a.VerifyModel, a.Builder())
}

// chosenModels gives each model setting that the user has set, by its key.
func (s *Settings) chosenModels() iter.Seq2[string, string] {
	return func(yield func(key, model string) bool) {
		for _, setting := range All() {
			model, _ := setting.in(s).(*string)
			unused := setting.Key == "verify-model" && !s.RequireVerify
			chosen := strings.HasSuffix(setting.Key, "-model") && *model != "" && !unused
			if chosen && !yield(setting.Key, *model) {
				return
			}
		}
	}
}

// SettingFor names the setting that chose a model.
func (s *Settings) SettingFor(model string) string {
	for key, chosen := range s.chosenModels() {
		if chosen == model {
			return key
		}
	}
	return pick.If(model == s.Reviewer(), "review-model", "build-model")
}

// Cast is every agent that a run may start, each once. The defaults of other roles need no further client.
func (s *Settings) Cast() (cast []Agent) {
	models := []string{s.Builder(), s.Reviewer()}
	for _, model := range s.chosenModels() {
		models = append(models, model)
	}
	for _, model := range models {
		if agent := s.Agent(model); !slices.Contains(cast, agent) {
			cast = append(cast, agent)
		}
	}
	return cast
}

// CheckModels refuses a reviewer that may review its own work, and a spend cap that would not hold.
func (s *Settings) CheckModels() error {
	reviewer := agentOf(s.Reviewer())
	for _, author := range []Agent{agentOf(s.Builder()), agentOf(s.Reworker())} {
		switch {
		case author == reviewer:
			return fault.Input("set review-model (THROUGHLINE_REVIEW_MODEL) to a model that writes none of the code",
				"%s would both write and review the code", reviewer)
		case author.Client == Codex && reviewer.Client == Codex && (author.Name == "" || reviewer.Name == ""):
			return fault.Input("name both models, each as codex:MODEL",
				"%s writes and %s reviews, and they may be one model: Codex does not say which it runs", author, reviewer)
		}
	}
	for _, agent := range s.Cast() {
		switch {
		case agent == Agent{Client: Command}:
			return fault.Input(`write it as "command:my-agent --flag"`, "a model setting says command, and names none")
		case agent.Client != Claude && s.SpendCap > 0:
			return fault.Input("unset spend-cap and set a limit with the model's provider, or use only Claude models",
				"spend-cap cannot be enforced: %s reports no cost", agent)
		}
	}
	return nil
}
