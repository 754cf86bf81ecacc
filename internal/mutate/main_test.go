package mutate

import (
	"flag"
	"os"
	"testing"
)

// The seed is fixed so that a failure repeats; -rapid.seed=0 explores.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}
