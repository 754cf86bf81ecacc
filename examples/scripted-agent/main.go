// Command scripted-agent stands in for `claude` in the demo and the tests. No
// model is involved: each turn is answered by the shell script
// $SCRIPTED_AGENT/<role>.sh, which gets the message on stdin, the turn's number
// in $TURN, the client's flags in $FLAGS and the agent's pid in $AGENT_PID.
//
// What the script prints is the reply. A line that starts with `{"type"` is
// sent on as a raw event, and a script that fails takes the agent with it.
package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

type message struct {
	UUID    string `json:"uuid"`
	Message struct {
		Content string `json:"content"`
	} `json:"message"`
}

func main() {
	if slices.Contains(os.Args, "--version") {
		fmt.Println("9.0.0 (scripted)")
		return
	}
	model := cmp.Or(os.Getenv("SCRIPTED_AGENT_MODEL"), flag("--model"))
	messages := json.NewDecoder(os.Stdin)
	for turn := 1; ; turn++ {
		var m message
		if messages.Decode(&m) != nil {
			return
		}
		fmt.Printf(`{"type":"system","subtype":"init","model":%q,"permissionMode":%q}`+"\n", model, flag("--permission-mode"))
		reply, answered, err := play(turn, m.Message.Content)
		if err != nil {
			fmt.Fprintln(os.Stderr, "scripted-agent:", err)
			os.Exit(1)
		}
		if !answered {
			text, _ := json.Marshal(reply)
			usage := fmt.Sprintf(`{%q:{"inputTokens":%d,"outputTokens":%d,"costUSD":%g}}`, model, 100*turn, 20*turn, price()*float64(turn))
			const result = `{"type":"result","subtype":"success","is_error":false,"result":%s,"user_message_uuid":%q,"modelUsage":%s}`
			fmt.Printf(result+"\n", text, m.UUID, usage)
		}
	}
}

// price is the made-up cost of a turn.
func price() (usd float64) {
	_, _ = fmt.Sscan(os.Getenv("SCRIPTED_AGENT_USD"), &usd) // unset is free
	return usd
}

func flag(name string) string {
	if at := slices.Index(os.Args, name); at >= 0 && at+1 < len(os.Args) {
		return os.Args[at+1]
	}
	return ""
}

func play(turn int, prompt string) (reply string, answered bool, err error) {
	script := exec.Command("sh", filepath.Join(os.Getenv("SCRIPTED_AGENT"), os.Getenv("MAKEGOOD_ROLE")+".sh"))
	flags := strings.Join(os.Args[1:], " ")
	script.Env = append(os.Environ(), fmt.Sprint("TURN=", turn), fmt.Sprint("AGENT_PID=", os.Getpid()), "FLAGS="+flags)
	script.Stdin, script.Stderr = strings.NewReader(prompt), os.Stderr
	out, err := script.StdoutPipe()
	if err = cmp.Or(err, script.Start()); err != nil {
		return "", false, err
	}
	for lines := bufio.NewReader(out); err == nil; {
		var line string
		line, err = lines.ReadString('\n')
		if strings.HasPrefix(line, `{"type"`) {
			fmt.Print(line)
			answered = answered || strings.HasPrefix(line, `{"type":"result"`)
		} else {
			reply += line
		}
	}
	return reply, answered, script.Wait()
}
