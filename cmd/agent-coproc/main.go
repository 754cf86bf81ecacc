// Command agent-coproc is the tool as a program of its own, for go install.
package main

import agentcoproc "makegood/tools/agent-coproc"

func main() { agentcoproc.Main() }
