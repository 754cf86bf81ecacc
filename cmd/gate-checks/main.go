// Command gate-checks is the tool as a program of its own, for go install.
package main

import gatechecks "makegood/tools/gate-checks"

func main() { gatechecks.Main() }
