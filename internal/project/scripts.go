package project

import (
	"context"
	"encoding/json"
	"maps"
	"path"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/git"
	"makegood/internal/text"
)

// PinnedScripts gives, for each package.json whose scripts commit has changed,
// the same file with the base's scripts. Otherwise `npm test` would run whatever the builder said.
func (p *Project) PinnedScripts(ctx context.Context, commit git.Hash) (pinned []git.Edit, err error) {
	if !p.root.has("package.json") || commit == p.Trusted {
		return nil, nil
	}
	changes, err := p.Repo.Diff(ctx, p.Trusted, commit)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		if path.Base(change.Path) != "package.json" || p.Kind(change.Path) != Manifest || !change.Old.IsRegular() || !change.New.IsRegular() {
			continue
		}
		versions, err := p.Repo.Objects(ctx, string(change.Old.Blob), string(change.New.Blob))
		if err != nil {
			return nil, err
		}
		if data := withScripts(versions[1].Data, readPackage(versions[0].Data).Scripts); data != nil {
			pinned = append(pinned, git.Edit{Path: change.Path, Entry: git.Entry{Mode: change.New.Mode}, Data: data})
		}
	}
	return pinned, nil
}

// withScripts returns nil if the manifest already agrees with trusted. Scripts
// that are new stay, unless npm would run them around a trusted one.
func withScripts(manifest []byte, trusted map[string]string) []byte {
	written := readPackage(manifest).Scripts
	scripts := map[string]string{}
	for name, line := range written {
		if trusted[strings.TrimPrefix(name, "pre")]+trusted[strings.TrimPrefix(name, "post")] == "" {
			scripts[name] = line
		}
	}
	maps.Copy(scripts, trusted)
	var fields map[string]json.RawMessage
	if maps.Equal(scripts, written) || json.Unmarshal([]byte(text.Decode(manifest)), &fields) != nil || fields == nil {
		return nil
	}
	// Strings and JSON that was just read always encode.
	fields["scripts"], _ = disk.JSON(scripts)
	data, _ := disk.JSON(fields)
	return data
}

var runnerSection = text.Pattern(`(?ms)^\[tool[.:]pytest.*?(?:^\[|\z)`)

// RunnerPart is what a manifest says about which tests run.
func RunnerPart(file string, content []byte) string {
	switch name := path.Base(file); {
	case Matches(Makefiles, file):
		return string(content)
	case name == "pyproject.toml" || name == "setup.cfg":
		return strings.TrimRight(runnerSection().FindString(text.Decode(content)), "[\n")
	case name == "package.json":
		var runners struct{ Jest, Mocha, Ava, Vitest, Tap json.RawMessage }
		_ = json.Unmarshal([]byte(text.Decode(content)), &runners) // a broken file names none
		line, _ := disk.JSON(runners)
		return string(line)
	}
	return ""
}
