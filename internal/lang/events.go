package lang

import (
	"encoding/json"
	"path/filepath"
	"strings"
)

// request is what the hooks that run inside Python and node are told.
type request struct {
	Checkout string              `json:"checkout"`
	Only     map[string][]string `json:"only"` // titles by absolute file, none meaning all; null for the whole suite
}

func (l *Listener) writeRequest() error {
	r := request{Checkout: l.Checkout}
	if l.Only != nil {
		r.Only = map[string][]string{}
		for _, file := range l.Only.files() {
			r.Only[filepath.Join(l.Checkout, file)] = l.titlesIn(file)
		}
	}
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return l.write("request.json", string(data))
}

// event is a line that such a hook writes. With no outcome, the file did not load. With no title, the file is the test.
type event struct {
	File    string  `json:"file"`
	Title   string  `json:"title"`
	Outcome Outcome `json:"outcome"`
}

// readEvents takes in the logs of runners. Written gives the file that a person wrote for one that was run.
func (l *Listener) readEvents(written func(file string) string, runners ...string) error {
	for _, runner := range runners {
		logs, err := l.heard(runner)
		if err != nil {
			return err
		}
		for _, log := range logs {
			l.addEvents(parseEvents(log), written)
		}
	}
	return nil
}

func parseEvents(log string) (events []event) {
	for line := range strings.Lines(log) {
		var e event
		if json.Unmarshal([]byte(line), &e) == nil { // a kill may cut the last line short
			events = append(events, e)
		}
	}
	return events
}

// addEvents takes in what one process said.
func (l *Listener) addEvents(events []event, written func(file string) string) {
	var tests []TestResult
	for _, e := range events {
		if l.inside(e.File) == "" {
			continue // a sample project that a test made elsewhere
		}
		switch file := written(l.inside(e.File)); {
		case e.Outcome == "":
			l.report.Unloaded = append(l.report.Unloaded, file)
		case e.Title == "":
			tests = append(tests, TestResult{file, file, e.Outcome})
		default:
			tests = append(tests, TestResult{testName(file, strings.ReplaceAll(e.Title, l.Checkout+"/", "")), file, e.Outcome})
		}
	}
	l.report.Tests = append(l.report.Tests, numberTwins(tests)...)
}
