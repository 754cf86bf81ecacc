package lang

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"makegood/internal/text"
)

type packageJSON struct {
	Scripts         map[string]string `json:"scripts"`
	Dependencies    map[string]string `json:"dependencies"`
	DevDependencies map[string]string `json:"devDependencies"`
	Workspaces      json.RawMessage   `json:"workspaces"`
	PackageManager  string            `json:"packageManager"`
}

func readPackage(data []byte) (p packageJSON) {
	_ = json.Unmarshal([]byte(text.Decode(data)), &p) // the package manager reports a broken file better
	if strings.Contains(p.Scripts["test"], "no test specified") {
		delete(p.Scripts, "test")
	}
	return p
}

func (r Root) testScript() string { return readPackage(r.Files["package.json"]).Scripts["test"] }

var runnerKeys = []string{"jest", "mocha", "ava", "vitest", "tap"}

// From where a Vite config says which files Vitest runs, to its end.
var viteTests = text.Pattern(`(?s)\btest\s*:.*\b(?:include|exclude|dir|testNamePattern)\b.*`)

func packageRunnerPart(name, manifest string) (sections string) {
	if strings.HasPrefix(name, "vite.config.") {
		return viteTests().FindString(manifest)
	}
	if name != "package.json" {
		return ""
	}
	for _, key := range runnerKeys {
		sections += string(field([]byte(manifest), key)) + "\n"
	}
	return sections
}

func packageSteeredAs(name string, manifest, old []byte) []byte {
	if name != "package.json" {
		return nil
	}
	for _, key := range runnerKeys {
		manifest = withField(manifest, key, field(old, key))
	}
	return manifest
}

// HasScripts reports whether the folder has a manifest for which HoldsScripts is true.
func (r Root) HasScripts() bool { return r.has("package.json") }

// HoldsScripts reports whether file is a manifest that says what a project's commands do.
func HoldsScripts(file string) bool { return path.Base(file) == "package.json" }

// WithScripts gives manifest with the scripts of base, or nil if the two agree.
// Scripts that are new stay, unless npm would run them around a trusted one.
func WithScripts(manifest, base []byte) []byte {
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
		start, end = opening, opening
		value = fmt.Appendf(nil, "%q: %s", key, value)
		if !bytes.HasPrefix(bytes.TrimSpace(object[opening:]), []byte("}")) {
			value = append(value, ',')
		}
	}
	return slices.Concat(object[:start], value, object[end:])
}
