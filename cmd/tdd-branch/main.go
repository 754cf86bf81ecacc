// Command tdd-branch is the tool as a program of its own, for go install.
package main

import tddbranch "makegood/tools/tdd-branch"

func main() { tddbranch.Main() }
