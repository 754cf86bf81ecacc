package publish

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	markup "github.com/yuin/goldmark/v2/renderer/html"
	"pgregory.net/rapid"

	"makegood/internal/job"
	"makegood/internal/render"
	"makegood/internal/secret"
	"makegood/internal/text"
)

const password = "sk_live_*zebra*|42"

var pieces = []string{
	"@", "octocat", "@octocat", "@org/team", "Closes #12", "#", "12", "fixes o/r#3", "Gh-7", "resolves https://github.com/o/r/issues/9",
	"www.github.com/o/r/pull/9", "&#64;", "&commat;", "&num;", `\`, "`",
	"```", "~~~", "|", "\n", "\r\n", "\n\n", " ", "\x1b[0m", "\x00", "é",
	"<img src=x>", "![a](b)", "<!--", "-->", opening + "\n", closing, password, "sk_live_\x1b[1m*zebra*|42",
}

func words(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 6).Draw(t, "words"), "")
}

func anyBody(t *rapid.T) body {
	d := body{secrets: secret.Set{password}}
	for range rapid.IntRange(1, 3).Draw(t, "jobs") {
		bulk := strings.Repeat("+ é\n", rapid.SampledFrom([]int{0, 0, 0, 0, 0, 0, 0, 0, 3000, 14000}).Draw(t, "bulk"))
		j := &job.Job{Base: "a", Head: "b", Flip: "c"}
		j.Title = strings.NewReplacer("zebra", "own").Replace(words(t))
		j.Path = "docs/tdd/1.md"
		j.Add("review", job.Verdict{
			Status: job.Pass, Reason: words(t), Notes: []string{words(t)},
			Evidence:   []job.Evidence{{Claim: words(t), Command: words(t), Output: words(t) + bulk, Diff: words(t)}},
			Findings:   []job.Finding{{Severity: job.Minor, Region: words(t), Summary: words(t)}},
			Exceptions: []job.Exception{{Kind: job.TestChanged, Commit: "d", Why: words(t), Diff: bulk + words(t)}},
			Coverage:   []job.Coverage{{Requirement: words(t), Status: job.Gap, Evidence: words(t)}},
		})
		j.Commits = []job.Commit{{Stage: "implement", Summary: words(t)}}
		earlier := []job.Finding{{Severity: job.Nit, Summary: words(t)}}
		d.changes = append(d.changes, render.Change{Job: j, Stat: words(t), LeftOpen: earlier})
	}
	return d
}

func TestAgentTextStaysInert(t *testing.T) {
	live := regexp.MustCompile(`(?i)@\w|#\d|gh-\d|/(issues|pull)/\d|zebra`)
	rapid.Check(t, func(t *rapid.T) {
		d := anyBody(t)
		body := d.into("")
		var page bytes.Buffer
		tree := parser.New(parser.WithExtensions(extension.NewTableParser())).Parse([]byte(body))
		if err := markup.New(markup.WithExtensions(extension.NewTableHTMLRenderer())).Render(&page, []byte(body), tree); err != nil {
			t.Fatal(err)
		}
		for _, form := range []string{body, html.UnescapeString(page.String())} {
			if found := live.FindString(form); found != "" {
				t.Fatalf("%q is live in:\n%s", found, text.Clip(form, 3000))
			}
		}
		// The only HTML is the two marks and the folds. The last mark shows that no code block was left open.
		const mark = "<!-- raw HTML omitted -->"
		got, want := page.String(), 1+2*len(d.changes)+1
		if strings.Count(got, mark) != want || !strings.HasSuffix(got, mark+"\n") || strings.Contains(got, "<img") {
			t.Fatalf("markup got loose:\n%s", text.Clip(got, 3000))
		}
	})
}

func TestProofFitsAndReplacesOnlyItself(t *testing.T) {
	person := rapid.SampledFrom([]string{"", "Closes #4, @octocat\r\n", "a stray " + opening + " mark\n", strings.Repeat("long ", 5000)})
	rapid.Check(t, func(t *rapid.T) {
		before, after := person.Draw(t, "before"), person.Draw(t, "after")
		d := anyBody(t)
		body := d.into(before + anyBody(t).into("") + after)
		if len(body) > longestBody || !utf8.ValidString(body) {
			t.Fatalf("%d bytes, or cut inside a character", len(body))
		}
		want := d.into(before + opening + closing + after)
		if body != want || !strings.HasPrefix(body, before+opening) || !strings.HasSuffix(body, closing+after) {
			t.Fatalf("people's text is lost, or the old proof is not:\n%s", text.Clip(body, 3000))
		}
		if got := strings.Count(body, "**Exception**"); got != len(d.changes) {
			t.Fatalf("%d exceptions are shown, want %d", got, len(d.changes))
		}
	})
}

func TestTextBesideALoneMarkIsKept(t *testing.T) {
	d := body{changes: []render.Change{{Job: &job.Job{}}}}
	for _, body := range []string{opening + "\nmine", "mine\n" + closing, closing + "mine" + opening} {
		once := d.into(body)
		if !strings.HasPrefix(once, body+"\n\n"+opening) || d.into(once) != once {
			t.Errorf("%q became %q, then %q", body, once, d.into(once))
		}
	}
}
