package proc

import (
	"context"
	"os"
	"strconv"
	"strings"
)

func resident(_ context.Context, pids []string) (bytes int64) {
	for _, pid := range pids {
		statm, _ := os.ReadFile("/proc/" + pid + "/statm") // empty if it has just ended
		if fields := strings.Fields(string(statm)); len(fields) > 1 {
			pages, _ := strconv.ParseInt(fields[1], 10, 64)
			bytes += pages * int64(os.Getpagesize())
		}
	}
	return bytes
}
