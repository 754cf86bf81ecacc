package report

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"makegood/internal/record"
)

// Screen is where a live view is drawn.
type Screen struct {
	io.Writer
	Rows func() int // nil for a pipe, or when escape codes are unwelcome
}

// Follow shows the run until it ends: in place on a terminal, and otherwise each time that something changes.
func Follow(ctx context.Context, dir string, screen Screen, every time.Duration) error {
	for last, drawn := "", 0; ; {
		r, err := record.Open(dir)
		if err != nil {
			return err
		}
		s, err := Look(r)
		if err != nil {
			return err
		}
		if screen.Rows != nil {
			view := s.Text(screen.Rows(), true)
			_, err = io.WriteString(screen, redraw(view, drawn, s.State == record.Running))
			drawn = strings.Count(view, "\n")
		} else if gist := s.gist(); gist != last {
			_, err = io.WriteString(screen, s.Text(0, false)+"\n")
			last = gist
		}
		if err != nil || s.State != record.Running {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(every):
		}
	}
}

// redraw puts view in place of the last lines drawn. One that is to be replaced in turn must not wrap.
func redraw(view string, drawn int, passing bool) string {
	view = strings.Repeat("\x1b[A", drawn) + "\r\x1b[J" + view
	if passing {
		return "\x1b[?7l" + view + "\x1b[?7h"
	}
	return view
}

// gist is the snapshot without its clocks.
func (s Status) gist() string {
	gist := string(s.State)
	for _, j := range s.Jobs {
		j.Seconds = 0
		gist += fmt.Sprint(j)
	}
	return gist
}
