package tddqueue

import (
	"cmp"
	"fmt"

	"makegood/internal/branch"
	"makegood/internal/cli"
	"makegood/internal/queue"
	"makegood/internal/text"
)

type branches struct{}

func (branches) Run(t *cli.Tool) error {
	on, err := branch.Find(t.Ctx, t.Overrides, branch.AsFetched)
	if err != nil {
		return err
	}
	unmerged, err := queue.Branches(t.Ctx, on)
	if t.Filtered() {
		return cmp.Or(err, t.Print(append([]queue.Unmerged{}, unmerged...)))
	}
	for i, b := range unmerged {
		if i == 0 {
			fmt.Printf("built and not merged into %s, in the order to merge:\n", on.Branch)
		}
		fmt.Printf("  %s\n", text.Plain(b.Branch))
		if b.Stale != "" {
			fmt.Printf("      stale: %s\n", text.Plain(b.Stale))
		}
	}
	return err
}
