// Command learnings is the tool as a program of its own, for go install.
package main

import "makegood/tools/learnings"

func main() { learnings.Main() }
