// Package permit answers Claude Code's permission prompts for an agent that nobody watches.
//
// An allow rule is not always enough: a user's `ask` rule for `git commit` beats it, and no rule matches a line
// that expands a variable. So the commands that the work cannot do without get a yes, in their plain forms alone.
package permit

import (
	"encoding/json"
	"io"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"makegood/internal/text"
)

// Answer is what a PermissionRequest hook prints.
type Answer struct {
	Output struct {
		Event    string   `json:"hookEventName"`
		Decision decision `json:"decision"`
	} `json:"hookSpecificOutput"`
}

type decision struct {
	Behavior string `json:"behavior"`
	Message  string `json:"message,omitempty"`
}

// Decide reads a prompt for a line of shell. The answer is nil if the line has none of the needed commands.
func Decide(prompt io.Reader, needed []string) (*Answer, error) {
	var asked struct {
		Input struct{ Command string } `json:"tool_input"`
	}
	if err := json.NewDecoder(prompt).Decode(&asked); err != nil {
		return nil, err
	}
	line := strings.TrimSpace(asked.Input.Command)
	var answer Answer
	answer.Output.Event = "PermissionRequest"
	switch {
	case Allows(line, needed):
		answer.Output.Decision = decision{Behavior: "allow"}
	case slices.ContainsFunc(needed, func(command string) bool { return strings.Contains(line, command) }):
		advice := "This tool use was denied. These commands run if you give them alone, with no unusual option: "
		answer.Output.Decision = decision{Behavior: "deny", Message: advice + strings.Join(needed, "; ")}
	default:
		return nil, nil
	}
	return &answer, nil
}

// Allows reports whether everything that the line would run is a needed command.
func Allows(line string, needed []string) bool {
	if slices.Contains(needed, line) {
		return true
	}
	parsed, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(parsed.Stmts) == 0 {
		return false
	}
	allowed := true
	syntax.Walk(parsed, func(node syntax.Node) bool {
		statement, ok := node.(*syntax.Stmt)
		if !ok {
			return allowed
		}
		switch command := statement.Cmd.(type) {
		case *syntax.BinaryCmd:
		case *syntax.CallExpr:
			written := line[command.Pos().Offset():command.End().Offset()]
			allowed = allowed && (isNeeded(written, needed) || isPlainGit(command, needed) || passesTextOn().MatchString(written))
		default:
			allowed = false
		}
		allowed = allowed && !statement.Background && !slices.ContainsFunc(statement.Redirs, opensFile)
		return allowed
	})
	return allowed
}

// A long commit message is written as "$(cat <<EOF ...)", and long output is cut with "| tail -20".
var passesTextOn = text.Pattern(`^(?:cat|(?:head|tail) (?:-|-n ?)\d+)$`)

// A command that expands a variable may have more arguments, as its allow rule would have let it.
func isNeeded(written string, needed []string) bool {
	return slices.ContainsFunc(needed, func(command string) bool {
		return written == command || strings.Contains(command, "$") && strings.HasPrefix(written, command+" ")
	})
}

func opensFile(r *syntax.Redirect) bool {
	joinsOutputs := r.Op == syntax.DplOut && r.Word.Lit() == "1"
	return !joinsOutputs && r.Op != syntax.Hdoc && r.Op != syntax.DashHdoc
}

// A user may well have meant to be asked about any other, such as --amend, --force or --no-verify.
var (
	everydayOptions = strings.Fields("-A --all -a -u -q --quiet -s --signoff -r --cached --allow-empty -F - --")
	messageOptions  = strings.Fields("-m -am -qm --message")
)

func isPlainGit(call *syntax.CallExpr, needed []string) bool {
	if len(call.Assigns) > 0 || len(call.Args) < 2 || call.Args[0].Lit() != "git" || !slices.Contains(needed, "git "+call.Args[1].Lit()) {
		return false
	}
	for rest := call.Args[2:]; len(rest) > 0; rest = rest[1:] {
		word, known := literal(rest[0])
		switch {
		case slices.Contains(messageOptions, word) && len(rest) > 1:
			rest = rest[1:]
		case !known, strings.HasPrefix(word, "-") && !slices.Contains(everydayOptions, word):
			return false
		}
	}
	return true
}

// literal takes the quotes off a word that expands nothing.
func literal(word *syntax.Word) (value string, known bool) {
	if len(word.Parts) != 1 {
		return "", false
	}
	switch part := word.Parts[0].(type) {
	case *syntax.Lit:
		return strings.ReplaceAll(part.Value, `\`, ""), true
	case *syntax.SglQuoted:
		return part.Value, !part.Dollar
	case *syntax.DblQuoted:
		return literal(&syntax.Word{Parts: part.Parts})
	}
	return "", false
}
