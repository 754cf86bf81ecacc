package proc

import (
	"os"
	"path/filepath"
)

// Self is the path that starts this tool again. Tools can be links to one program, which goes by the link's name.
func Self() (string, error) {
	program, err := os.Executable()
	return filepath.Join(filepath.Dir(program), filepath.Base(os.Args[0])), err
}
