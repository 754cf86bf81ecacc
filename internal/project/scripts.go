package project

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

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
		if data := withScripts(versions[1].Data, versions[0].Data); data != nil {
			pinned = append(pinned, git.Edit{Path: change.Path, Entry: git.Entry{Mode: change.New.Mode}, Data: data})
		}
	}
	return pinned, nil
}

// withScripts returns nil if the manifest already agrees with the base. Scripts
// that are new stay, unless npm would run them around a trusted one.
func withScripts(manifest, base []byte) []byte {
	written, trusted := readPackage(manifest).Scripts, readPackage(base).Scripts
	scripts := map[string]string{}
	for name, line := range written {
		if trusted[strings.TrimPrefix(name, "pre")]+trusted[strings.TrimPrefix(name, "post")] == "" {
			scripts[name] = line
		}
	}
	maps.Copy(scripts, trusted)
	if maps.Equal(scripts, written) {
		return nil
	}
	if maps.Equal(scripts, trusted) {
		return withField(manifest, "scripts", field(base, "scripts"))
	}
	indent := string(firstIndent().Find(manifest))
	var value bytes.Buffer
	encoder := json.NewEncoder(&value)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, indent)
	_ = encoder.Encode(scripts) // strings always encode
	return withField(manifest, "scripts", bytes.TrimSpace(value.Bytes()))
}

var firstIndent = text.Pattern(`(?m)^[ \t]+`)

// span finds the value of a key of a JSON object; end is 0 if there is none. The last one counts, as for npm.
func span(object []byte, key string) (start, end int) {
	opening := max(bytes.IndexByte(object, '{'), 0)
	decoder := json.NewDecoder(bytes.NewReader(object[opening:]))
	for _, err := decoder.Token(); err == nil && decoder.More(); {
		var value json.RawMessage
		name, _ := decoder.Token()
		if err = decoder.Decode(&value); err == nil && name == key {
			end = opening + int(decoder.InputOffset())
			start = end - len(value)
		}
	}
	return start, end
}

func field(object []byte, key string) []byte {
	start, end := span(object, key)
	return object[start:end]
}

// withField sets one value and leaves the rest as it was typed, since a project's tests may check its formatting.
func withField(object []byte, key string, value []byte) []byte {
	start, end := span(object, key)
	switch opening := bytes.IndexByte(object, '{') + 1; {
	case end > 0 && len(value) == 0:
		value = []byte("{}")
	case end == 0 && (len(value) == 0 || opening == 0):
		return object
	case end == 0:
		start, end, value = opening, opening, fmt.Appendf(nil, "%q: %s", key, value)
		if !bytes.HasPrefix(bytes.TrimSpace(object[opening:]), []byte("}")) {
			value = append(value, ',')
		}
	}
	return slices.Concat(object[:start], value, object[end:])
}
