package guard

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"makegood/internal/disk"
	"makegood/internal/proc"
)

// If the front and the keeper are killed together, nobody sweeps up. So the keeper writes its session in
// this file, and every process of the command inherits a lock on it. The next guard then knows of any survivor.
const witnessFile = "witness"

// Recipes use the low descriptors for themselves, and shells those from 10 up.
const witnessDescriptor = 9

// leaveWitness returns the files for the command to inherit.
func leaveWitness(ctx context.Context, path string) ([]*os.File, error) {
	_ = os.Remove(path) // a daemon that escaped an earlier sweep may hold that one for ever
	witness, err := disk.Lock(ctx, path)
	if err != nil {
		return nil, err
	}
	files := make([]*os.File, witnessDescriptor-2)
	files[len(files)-1] = witness
	_, err = fmt.Fprint(witness, os.Getpid())
	return files, err
}

func endSurvivors(dir string) {
	path := filepath.Join(dir, witnessFile)
	defer os.Remove(path)
	written, _ := os.ReadFile(path) // after a clean end there is none
	session, err := strconv.Atoi(string(written))
	if err == nil && disk.Held(path) {
		proc.EndSession(session)
	}
}
