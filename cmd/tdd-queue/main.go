// Command tdd-queue is the tool as a program of its own, for go install.
package main

import tddqueue "makegood/tools/tdd-queue"

func main() { tddqueue.Main() }
