// Command tdd-github is the tool as a program of its own, for go install.
package main

import tddgithub "makegood/tools/tdd-github"

func main() { tddgithub.Main() }
