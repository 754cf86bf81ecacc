package text

import (
	"fmt"
	"slices"
)

var versionNumber = Pattern(`\d+(\.\d+){1,2}`)

// IsOlder reports whether what a program says of its version is before least. One that names none is.
func IsOlder(said, least string) bool {
	var have, want [3]int
	_, _ = fmt.Sscanf(versionNumber().FindString(said), "%d.%d.%d", &have[0], &have[1], &have[2]) // the rest stays 0
	_, _ = fmt.Sscanf(least, "%d.%d.%d", &want[0], &want[1], &want[2])
	return slices.Compare(have[:], want[:]) < 0
}
