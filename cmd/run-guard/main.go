// Command run-guard is the tool as a program of its own, for go install.
package main

import runguard "makegood/tools/run-guard"

func main() { runguard.Main() }
