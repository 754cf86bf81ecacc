package checkout

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/secret"
	"makegood/internal/text"
)

// copies are the ignored files that every checkout gets from the user's.
type copies struct {
	files   []copied
	secrets secret.Set
}

type copied struct {
	path string
	mode os.FileMode
	data []byte
}

func (cs *Checkouts) toCopy(ctx context.Context) (*copies, error) {
	if cs.copies != nil {
		return cs.copies, nil
	}
	all := &copies{}
	for _, glob := range cs.Copy {
		matches, err := doublestar.Glob(os.DirFS(cs.Repo.Dir), strings.Trim(glob, "/"), doublestar.WithNoFollow())
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			if ignored, err := cs.Repo.Ignores(ctx, match); err != nil || !ignored {
				if tracked, _ := cs.Repo.File(ctx, cs.Trusted, match); tracked.Hash != "" {
					continue // the checkout has its own, such as .env.example
				}
				return nil, fault.Input("add it to .gitignore and commit that, or take it out of `copy`",
					"%s is listed for copying, but git does not ignore it, so it could end up in a commit", match)
			}
			if err := all.add(cs.Repo.Dir, match); err != nil {
				return nil, err
			}
		}
	}
	cs.copies = all
	return all, nil
}

func (c *copies) add(root, path string) error {
	const largestSecretFile = 16 << 10
	info, err := os.Stat(filepath.Join(root, path))
	if err != nil {
		return err
	}
	if info.IsDir() {
		return c.addFolder(root, path)
	}
	if !info.Mode().IsRegular() {
		return nil // a socket or a pipe cannot be copied, and reading one may never end
	}
	data, err := os.ReadFile(filepath.Join(root, path))
	c.files = append(c.files, copied{path, info.Mode().Perm(), data})
	if len(data) <= largestSecretFile {
		c.secrets = append(c.secrets, secret.InFile(string(data))...)
	}
	return err
}

func (c *copies) addFolder(root, path string) error {
	entries, err := os.ReadDir(filepath.Join(root, path))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		inner := filepath.Join(path, entry.Name())
		target, _ := os.Readlink(filepath.Join(root, inner))
		// A link such as a workspace's in node_modules must lead into the new checkout.
		if target != "" && !filepath.IsAbs(target) && filepath.IsLocal(filepath.Join(path, target)) {
			c.files = append(c.files, copied{inner, os.ModeSymlink, []byte(target)})
		} else if err := c.add(root, inner); err != nil && (target == "" || !errors.Is(err, fs.ErrNotExist)) {
			return err
		}
	}
	return nil
}

func (c *copies) into(dir string) error {
	for _, file := range c.files {
		path := filepath.Join(dir, file.path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := errors.Join(git.RemoveAll(path), file.write(path)); err != nil {
			return err
		}
	}
	return nil
}

func (c copied) write(path string) error {
	if c.mode == os.ModeSymlink {
		return os.Symlink(string(c.data), path)
	}
	return os.WriteFile(path, c.data, c.mode)
}

func (c *copies) digest() string {
	var parts []string
	for _, file := range c.files {
		parts = append(parts, file.path, string(file.data))
	}
	return text.Digest(parts...)
}

// Secrets are the credentials of the environment and the values in copied files.
func (cs *Checkouts) Secrets(ctx context.Context) (secret.Set, error) {
	copies, err := cs.toCopy(ctx)
	if err != nil {
		return nil, err
	}
	return append(cs.Repo.Credentials(ctx), copies.secrets...), nil
}
