package testscript_test

import (
	"os/exec"
	"strings"
	"sync"
)

// Scripts get a fresh HOME; sharing the build cache keeps those with Go projects quick.
var goCache = sync.OnceValues(func() (string, error) {
	out, err := exec.Command("go", "env", "GOCACHE").Output()
	return strings.TrimSpace(string(out)), err
})
