// Command run-state is the tool as a program of its own, for go install.
package main

import runstate "makegood/tools/run-state"

func main() { runstate.Main() }
