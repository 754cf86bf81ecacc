package secret

import (
	"encoding/base64"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// The keys are generated, so that no scanner takes this file for a leak.
func generated(seed uint64, alphabet string, length int) string {
	random, out := rand.New(rand.NewPCG(seed, 1)), make([]byte, length)
	for i := range out {
		out[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(out)
}

const (
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	letters  = capitals + "abcdefghijklmnopqrstuvwxyz0189"
)

func privateKey(body string) string {
	return "-----BEGIN RSA PRIVATE " + "KEY-----\n" + body + "\n" + body[1:] + "\n-----END RSA PRIVATE KEY-----\n"
}

func TestShapesAreHiddenAndStopAPush(t *testing.T) {
	for seed := range uint64(200) {
		key := generated(seed, letters, 64)
		for _, c := range []struct{ before, value, after string }{
			{"ghp_", key[:36], ""},
			{"github_pat_", key, ""},
			{"sk-ant-api03-", key, ""},
			{"sk_live_", key[:24], ""},
			{"AKIA", generated(seed, capitals, 16), ""},
			{"xoxb-2718281828-", key[:24], ""},
			{"mongodb+srv://app:", key[:24], "@db.internal/app"},
			{"https://", generated(seed, "0123456789abcdef", 40), "@git.internal/o/r"},
			{"AUTHORIZATION: basic ", base64.StdEncoding.EncodeToString([]byte(key)), ""},
			{"", privateKey(key), ""},
		} {
			words := "see\n" + c.before + c.value + c.after + "\n"
			line, _ := json.Marshal(words)
			shown := Set{}.Hide(line)
			if !json.Valid(shown) || strings.Contains(string(shown), c.value) || strings.Contains(string(shown), key[1:]) {
				t.Errorf("%s became %s", line, shown)
			}
			if len(Set{}.Leaks("src/app.py", []byte(words))) == 0 {
				t.Errorf("%q would be pushed", words)
			}
		}
	}
}

func TestHonestTextStopsNoPush(t *testing.T) {
	known := slices.Concat(
		InEnv([]string{"POSTGRES_PASSWORD=postgres", "API_KEY=test-api-key-123", "SORT_KEY=created_at", "DB_PASSWORD=inventory"}),
		CredentialsInFile("REGION=us-east-1\nAPI_URL=http://localhost:3000\nNODE_ENV=development\nMODEL=gpt-4o-mini-2024-07-18\n"))
	for _, words := range []string{
		"store it in postgres", "postgres://postgres:postgres@localhost/app", "redis://:${REDIS_PASSWORD}@cache", "https://u:s3cr3t@host.io",
		`key = "test-api-key-123"`, `sort_key = "created_at"`, "count the inventory", "us-east-1 http://localhost:3000 gpt-4o-mini-2024-07-18",
		"AKIA" + "IOSFODNN7EXAMPLE", "ghp_" + strings.Repeat("x", 36), "task-" + generated(1, letters, 32),

		"Authorization: Bearer some-token-for-the-signed-in-user", "ssh://git@github.com:22/o/r", privateKey(strings.Repeat("A", 64)),
	} {
		if leaks := known.Leaks("src/app.py", []byte(words)); len(leaks) > 0 {
			t.Errorf("%q is taken for %v", words, leaks)
		}
	}
	for _, words := range []string{
		privateKey(generated(1, letters, 64)), "ghp_" + strings.Repeat("aB3", 12), "sk_live_" + "0123456789abcdefABCDEF0123",
	} {
		if leaks := known.Leaks("tests/keys.py", []byte(words)); len(leaks) > 0 {
			t.Errorf("in a test, %q is taken for %v", words, leaks)
		}
		if len(known.Leaks("src/keys.py", []byte(words))) == 0 {
			t.Errorf("outside a test, %q would be pushed", words)
		}
	}
	if len(known.Leaks("app.py", []byte(`connect(password="inventory")`))) != 1 {
		t.Error("a plain word that is given as the password would be pushed")
	}
}

func TestCredentialsAreKnownByName(t *testing.T) {
	const value = "tr0ub4dor&3"
	for name, want := range map[string]bool{
		"PGPASSWORD": true, "GITHUB_PAT": true, "MYSQL_PWD": true, "SECRET_KEY_BASE": true, "npm_config__authToken": true, "SMTP_PASS": true,
		"API_KEY_PROD": true, "PWD": false, "OLDPWD": false, "PATH": false, "SSH_AUTH_SOCK": false,
		"GIT_ASKPASS": false, "GIT_AUTHOR_NAME": false,
		"MAX_OUTPUT_TOKENS": false, "NEXT_PUBLIC_MAPS_KEY": false, "TOKEN_FILE": false, "GIT_CONFIG_KEY_0": false,
	} {
		if got := slices.Contains(InEnv([]string{name + "=" + value}), value); got != want {
			t.Errorf("%s: a credential is %v, want %v", name, got, want)
		}
	}
	got := InEnv([]string{"DATABASE_URL=postgres://app:p%40ss-w0rd@db/app", "CONNECTION=Server=db;Password=0pen-sesame;"})
	if want := (Set{"p%40ss-w0rd", "p@ss-w0rd", "0pen-sesame"}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAValueOfAFileIsHiddenHoweverItIsWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`Z[A-Za-z0-9+/]{8,30}`).Draw(t, "value")
		forms := []string{"A_TOKEN=%", "\ufeffexport A_TOKEN='%' # live\r\n", `  "apiKey": "%",`, "password: %\n"}
		form := rapid.SampledFrom(forms).Draw(t, "form")
		content := strings.Replace(form, "%", value, 1)
		for _, found := range []Set{InFile(content), CredentialsInFile(content)} {
			if shown := found.HideText("<" + value + ">"); shown != "<[hidden]>" {
				t.Fatalf("%q leaves %q", content, shown)
			}
			if kept := found.Except("use " + value).HideText(value); kept != value {
				t.Fatalf("the user's own %q became %q", value, kept)
			}
		}
	})
}

func BenchmarkHideAnEvent(b *testing.B) {
	line := []byte(`{"type":"user","session_id":"5b0c1c7e-1f0a-4b57-9a43-0c8f3f6f2a11","message":{"content":"` +
		strings.Repeat(`ok  see https://example.com/docs, the key of the task\n`, 8) + `"}}`)
	for b.Loop() {
		Set{"0pen-sesame"}.Hide(line)
	}
}
