package job

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"reflect"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/fault"
)

// Read takes every job from a pipe. No job, or half of one, is an error: sh
// has no pipefail, so that is how the death of an earlier tool is noticed.
func Read(pipe io.Reader) (jobs []*Job, err error) {
	const advice = "pipe jobs in, as in: tdd-queue docs/tdd/0001-example.md | ..."
	// Decoding first works out each type's fields, which takes longer than a job does. The tool before us is at work meanwhile.
	_ = json.Unmarshal([]byte(`{"verdicts":{"any":{}}}`), &Job{})
	for decoder := json.NewDecoder(pipe); ; {
		var line json.RawMessage
		if err = decoder.Decode(&line); errors.Is(err, io.EOF) {
			break
		}
		j := &Job{}
		if err == nil {
			err = j.decode(line)
		}
		if err != nil {
			return nil, fault.Input(advice, "job %d on stdin is damaged: %w", len(jobs)+1, err)
		}
		jobs = append(jobs, j)
	}
	if len(jobs) == 0 {
		return nil, fault.Input(advice, "no job on stdin")
	}
	return jobs, nil
}

func (j *Job) decode(line []byte) error {
	if err := errors.Join(json.Unmarshal(line, j), json.Unmarshal(line, &j.foreign)); err != nil {
		return err
	}
	if j.Slug == "" && j.Base == "" {
		return errors.New("it has neither a slug nor a base")
	}
	j.FillTraits()
	for stage, verdict := range j.Verdicts {
		if verdict == nil || stage == "" || strings.ContainsAny(string(stage), "/\x00") {
			return errors.New("a verdict is null or badly named")
		}
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Job]()) {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		delete(j.foreign, key)
	}
	return nil
}

// Line is the job as it goes into a pipe, with the fields that other tools added.
func (j *Job) Line() ([]byte, error) {
	line, err := disk.JSON(j)
	if err != nil || len(j.foreign) == 0 {
		return line, err
	}
	fields := maps.Clone(j.foreign)
	if err := json.Unmarshal(line, &fields); err != nil {
		return nil, err
	}
	return disk.JSON(fields)
}

type verdictFields Verdict

// UnmarshalJSON keeps the verdict as it came, since no tool edits another's.
func (v *Verdict) UnmarshalJSON(data []byte) error {
	v.raw = append(json.RawMessage{}, data...)
	return json.Unmarshal(data, (*verdictFields)(v))
}

// MarshalJSON writes a verdict that was read exactly as it came.
func (v *Verdict) MarshalJSON() ([]byte, error) {
	if v.raw != nil {
		return v.raw, nil
	}
	return disk.JSON((*verdictFields)(v))
}

// Copy returns the verdict for editing.
func (v *Verdict) Copy() Verdict {
	copied := *v
	copied.raw = nil
	return copied
}
