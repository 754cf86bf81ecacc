package proc

import (
	"context"
	"os"
	"strconv"
)

// Memory is how many bytes the descendants of this process hold between them.
func Memory(ctx context.Context) int64 {
	var pids []string
	for _, p := range family(map[int]bool{os.Getpid(): true}, 0) {
		pids = append(pids, strconv.Itoa(p.pid))
	}
	return resident(ctx, pids)
}
