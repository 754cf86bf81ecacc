package board

import (
	"context"
	"slices"

	"makegood/internal/github"
)

// Anybody can comment in a public repository. Only those whom vet has found able to push are listened to.
func trusted(c github.Comment) bool { return !c.Pending() && c.MayPush }

// vet marks each comment whose author may push, and takes the words out of every other.
func (c client) vet(ctx context.Context, it github.Item) (err error) {
	lists := [][]github.Comment{it.Comments.Nodes, it.Reviews.Nodes}
	for _, thread := range it.ReviewThreads.Nodes {
		lists = append(lists, thread.Comments.Nodes)
	}
	for _, list := range lists {
		for i := range list {
			if list[i].MayPush, err = c.mayPush(ctx, list[i]); err != nil {
				return err
			}
			if !list[i].MayPush {
				list[i].Body = ""
			}
		}
	}
	return nil
}

func (c client) mayPush(ctx context.Context, said github.Comment) (bool, error) {
	login := said.Author.Login
	switch {
	case said.Author.Kind == "Bot": // it passes on what others say, even if it is the account that we work under
		return said.ViewerDidAuthor && isOurs(said.Body), nil
	case said.ViewerDidAuthor || login == "":
		return said.ViewerDidAuthor, nil
	}
	if may, asked := c.pushers[login]; asked {
		return may, nil
	}
	may, known, err := c.hub.MayPush(ctx, login)
	if err != nil {
		return false, err
	}
	if !known {
		may = slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR"}, said.AuthorAssociation)
	}
	c.pushers[login] = may
	return may, nil
}

func isOurs(body string) bool {
	at := findingLine().FindStringIndex(body)
	return ownHeading().MatchString(body) || ownReply().MatchString(body) || at != nil && at[0] == 0
}
