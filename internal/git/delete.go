package git

import "context"

// DeleteRef removes a ref by its full name, if it is still where it was seen.
func (r Repo) DeleteRef(ctx context.Context, ref NamedRef) error {
	return r.do(ctx, "update-ref", "-d", ref.Name, string(ref.Commit))
}
