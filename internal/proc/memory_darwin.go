package proc

import (
	"context"
	"strconv"
	"strings"
)

// resident asks ps, since the kernel's table of processes has no sizes.
func resident(ctx context.Context, pids []string) (bytes int64) {
	out, _ := Cmd{Args: []string{"ps", "-o", "rss=", "-p", strings.Join(pids, ",")}}.Output(ctx) // it fails if one has just ended
	for size := range strings.FieldsSeq(string(out)) {
		kilobytes, _ := strconv.ParseInt(size, 10, 64)
		bytes += kilobytes << 10
	}
	return bytes
}
