// Command gate-scope is the tool as a program of its own, for go install.
package main

import gatescope "makegood/tools/gate-scope"

func main() { gatescope.Main() }
