// Command tdd-setup is the tool as a program of its own, for go install.
package main

import tddsetup "makegood/tools/tdd-setup"

func main() { tddsetup.Main() }
