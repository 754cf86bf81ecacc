package checkout

import (
	"bytes"
	"cmp"
	"context"
	"os"

	"makegood/internal/git"
	"makegood/internal/lang"
	"makegood/internal/proc"
	"makegood/internal/project"
	"makegood/internal/secret"
)

// mostOutput is how much of the end of a command's output is held.
const mostOutput = 1 << 20

// listen runs a test command, and hears its tests by name. The error is the command's own, unless listening failed.
func (cs *Checkouts) listen(ctx context.Context, cmd proc.Cmd, command project.Command) ([]byte, lang.Report, error) {
	scratch, err := os.MkdirTemp("", "makegood-")
	if err != nil {
		return nil, lang.Report{}, err
	}
	defer func() { _ = git.RemoveAll(scratch) }()
	listener := cs.Listener(command, cmd.Dir, scratch)
	if cmd.Env, err = listener.Start(cmd.Env); err != nil {
		return nil, lang.Report{}, err
	}
	if cs.Watch != nil {
		var stop func()
		ctx, stop = cs.Watch(ctx)
		defer stop()
	}
	var start beginning
	cmd.Stdout = &start
	output, exit := cmd.Tail(ctx, mostOutput)
	report, err := listener.Report(bytes.NewReader(start))
	return output, report, cmp.Or(err, exit)
}

// beginning holds as much of the start of an output as a listener reads.
type beginning []byte

func (b *beginning) Write(p []byte) (int, error) {
	const most = 16 << 20
	*b = append(*b, p[:min(len(p), most-len(*b))]...)
	return len(p), nil
}

// hideInNames is for tests that are named after their parameters. Most suites have no such name, so all are looked at together first.
func hideInNames(secrets secret.Set, tests []lang.TestResult) {
	var all []byte
	for _, test := range tests {
		all = append(append(all, test.Name...), '\n')
	}
	if len(all) == 0 || bytes.Equal(secrets.Hide(all), all) {
		return
	}
	for i, test := range tests {
		tests[i].Name = string(secrets.Hide([]byte(test.Name)))
	}
}
