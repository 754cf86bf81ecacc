package lang

import (
	"cmp"
	"encoding/xml"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"makegood/internal/pick"
	"makegood/internal/text"
)

// reportFiles gives the time at which each file that the user's glob matches was written.
func (l *Listener) reportFiles() (map[string]int64, error) {
	written := map[string]int64{}
	err := doublestar.GlobWalk(os.DirFS(l.Checkout), path.Clean(l.ReportGlob), func(file string, entry fs.DirEntry) error {
		info, err := entry.Info()
		if err == nil {
			written[file] = info.ModTime().UnixNano()
		}
		return err
	}, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	return written, err
}

// readReportFiles passes over what the run did not write, such as a report that was committed or kept.
func (l *Listener) readReportFiles() error {
	written, err := l.reportFiles()
	for _, file := range slices.Sorted(maps.Keys(written)) {
		if written[file] == l.stale[file] {
			continue
		}
		content := text.Decode([]byte(l.source(file)))
		if strings.HasPrefix(strings.TrimSpace(content), "<") {
			l.report.Tests = append(l.report.Tests, l.parseJUnit(content)...)
		} else {
			l.report.Tests = append(l.report.Tests, parseTAP(content)...)
		}
		l.report.Runners = []string{"test-report"}
	}
	numberTwins(l.report.Tests)
	return err
}

// junitSuite is a <testsuite>, or the <testsuites> around them.
type junitSuite struct {
	Name   string       `xml:"name,attr"`
	File   string       `xml:"file,attr"`
	Suites []junitSuite `xml:"testsuite"`
	Cases  []junitCase  `xml:"testcase"`
}

type junitCase struct {
	Name    string    `xml:"name,attr"`
	Class   string    `xml:"classname,attr"`
	File    string    `xml:"file,attr"`
	Status  string    `xml:"status,attr"`
	Failure *struct{} `xml:"failure"`
	Error   *struct{} `xml:"error"`
	Skipped *struct{} `xml:"skipped"`
}

func (c junitCase) outcome() Outcome {
	switch {
	case c.Skipped != nil && c.Failure == nil && c.Error == nil, c.Status == "notrun", c.Status == "disabled":
		return Skipped
	case c.Failure != nil, c.Error != nil:
		return Failed
	}
	return Passed
}

// readJUnit gives as much as can be read, since a runner that crashed leaves half a file.
func readJUnit(content string) (top junitSuite) {
	decoder := xml.NewDecoder(strings.NewReader(text.Plain(content))) // runners copy colour codes in, which XML forbids
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	_ = decoder.Decode(&top)
	return top
}

// each visits the cases, with the suites around them from the outermost in.
func (s junitSuite) each(around []junitSuite, visit func(c junitCase, around []junitSuite)) {
	around = append(slices.Clip(around), s)
	for _, c := range s.Cases {
		visit(c, around)
	}
	for _, inner := range s.Suites {
		inner.each(around, visit)
	}
}

func (l *Listener) parseJUnit(content string) (tests []TestResult) {
	readJUnit(content).each(nil, func(c junitCase, around []junitSuite) {
		suite := around[len(around)-1]
		file := l.inside(cmp.Or(c.File, suite.File, c.Class))
		if path.Ext(file) == "" || !l.has(file) {
			file = ""
		}
		name := strings.ReplaceAll(testName(cmp.Or(c.Class, suite.Name), c.Name), l.Checkout+"/", "")
		tests = append(tests, TestResult{name, file, c.outcome()})
	})
	return tests
}

var tapLine = text.Pattern(`^( *)(not )?ok\b *(\d*) *(?:- )?(.*?)(?:\s*(?:^|\s)# *((?i:skip|todo)|time=).*)?\s*$`)

// parseTAP puts the name of a test before those of its subtests, which are indented and come first.
func parseTAP(content string) (tests []TestResult) {
	var depths []int
	inYAML := false
	for line := range strings.Lines(content) {
		if words := strings.TrimSpace(line); line[0] == ' ' && (words == "---" || words == "...") {
			inYAML = words == "---"
		}
		match := tapLine().FindStringSubmatch(line)
		if match == nil || inYAML && match[1] != "" {
			continue
		}
		t := TestResult{Name: cmp.Or(match[4], "test "+match[3]), Outcome: pick.If(match[2] == "", Passed, Failed)}
		if match[5] != "" && match[5] != "time=" {
			t.Outcome = Skipped
		}
		depth := len(match[1])
		for i := len(tests) - 1; i >= 0 && depths[i] > depth; i-- {
			tests[i].Name = t.Name + " > " + tests[i].Name
		}
		tests, depths = append(tests, t), append(depths, depth)
	}
	return tests
}
