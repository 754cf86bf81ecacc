// Command mock-gh is the gh of the script suites. It talks to the GitHub mock
// of $WORK/origin.git: through the real gh if $REAL_GH names one, and else
// through its own small imitation, so the same scripts run against both.
package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"

	"makegood/internal/mock/githubapi"
	"makegood/internal/proc"
)

func main() {
	hub := githubapi.Hub{Dir: filepath.Join(os.Getenv("WORK"), "origin.git")}
	run := imitate
	if os.Getenv("REAL_GH") != "" {
		run = delegate
	}
	if err := run(hub); err != nil {
		if proc.ExitStatus(err) < 0 { // otherwise the real one has said why
			fmt.Fprintln(os.Stderr, err)
		}
		os.Exit(max(proc.ExitStatus(err), 1))
	}
}

// delegate serves the mock for one call of the real gh, which gets no other way out and none of the user's settings.
func delegate(hub http.Handler) error {
	home, err := os.MkdirTemp("/tmp", "gh-") // a socket's path must be short
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	socket := filepath.Join(home, "api")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	defer listener.Close()
	go http.Serve(listener, hub) //nolint:errcheck // it ends when the listener is closed
	if err := os.WriteFile(filepath.Join(home, "config.yml"), []byte("version: \"1\"\nhttp_unix_socket: "+socket+"\n"), 0o600); err != nil {
		return err
	}
	return proc.Cmd{
		Args: append([]string{os.Getenv("REAL_GH")}, os.Args[1:]...),
		Env: []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GH_CONFIG_DIR=" + home, "GH_TOKEN=dummy",
			"GH_NO_UPDATE_NOTIFIER=1", "GH_PROMPT_DISABLED=1", "GH_TELEMETRY=0", "GIT_ALLOW_PROTOCOL=file",
		},
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
	}.Run(context.Background())
}
