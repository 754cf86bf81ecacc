// Package disk writes files so that one that exists is whole, and takes kernel
// locks, which end with their holder.
package disk

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// Exists reports whether something is at path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Write replaces path with data, creating its folder.
func Write(path string, data []byte) error { return write(path, data, 0o644) }

// WriteProgram is Write for a file that is to be run.
func WriteProgram(path string, data []byte) error { return write(path, data, 0o755) }

func write(path string, data []byte, mode fs.FileMode) error {
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = renameio.WriteFile(path, data, mode, renameio.WithTempDir(filepath.Dir(path)))
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

// JSON gives value as one line.
func JSON(value any) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return line.Bytes(), err
}

// WriteJSON replaces path with value.
func WriteJSON(path string, value any) error {
	line, err := JSON(value)
	if err != nil {
		return err
	}
	return Write(path, line)
}

// WriteLightly is WriteJSON for what can be worked out again. It does not wait
// for the disk, so a power cut may leave the file empty.
func WriteLightly(path string, value any) error {
	line, err := JSON(value)
	temporary := filepath.Join(filepath.Dir(path), fmt.Sprintf(".%s.%d", filepath.Base(path), os.Getpid()))
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err == nil {
		err = os.WriteFile(temporary, line, 0o644)
	}
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

// Remembered gives what an earlier process worked out and kept at path, or else works it out and keeps it.
func Remembered[T any](path string, workOut func() (T, error)) (value T, err error) {
	if ReadJSON(path, &value) == nil {
		return value, nil
	}
	if value, err = workOut(); err != nil {
		return value, err
	}
	return value, WriteLightly(path, value)
}

// ReadJSON reads path into value.
func ReadJSON(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	return nil
}

// Append adds value to a log of JSON lines.
func Append(path string, value any) error {
	line, err := JSON(value)
	if err != nil {
		return err
	}
	file, err := open(path, os.O_RDWR|os.O_APPEND)
	if err != nil {
		return err
	}
	// A full disk can leave half a line, which must not swallow this one.
	last := []byte{'\n'}
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		_, _ = file.ReadAt(last, info.Size()-1)
	}
	if last[0] != '\n' {
		line = append([]byte{'\n'}, line...)
	}
	_, err = file.Write(line)
	return errors.Join(err, file.Close())
}

// ReadLog returns the whole lines of a log that Append wrote; a missing log is empty.
func ReadLog[T any](path string) (entries []T, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for line := range bytes.Lines(data) {
		var entry T
		if json.Unmarshal(line, &entry) == nil {
			entries = append(entries, entry)
		}
	}
	return entries, err
}

func open(path string, flags int) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	return os.OpenFile(path, flags|os.O_CREATE, 0o644)
}
