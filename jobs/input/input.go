// Package input owns the errors that a user fixes by changing what they typed.
package input

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/agnivade/levenshtein"
)

// A Place is a line of a user's file. The zero Place is the command line.
type Place struct {
	File string
	// Line counts from 1, and is 0 for the file as a whole.
	Line int
}

// An Error is bad input. Its message says what was wrong and what to type instead.
type Error struct {
	Place
	Message string
}

// Errorf returns an Error at this place.
func (p Place) Errorf(format string, args ...any) error {
	return &Error{p, fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	switch {
	case e.File == "":
		return e.Message
	case e.Line == 0:
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Nearest returns the choice that word is most likely a slip for, if any.
func Nearest(word string, choices []string) (string, bool) {
	word = strings.ToLower(word)
	best, least := "", len(word)/3+2
	for _, choice := range choices {
		lower := strings.ToLower(choice)
		distance := levenshtein.ComputeDistance(word, lower)
		if len(word) >= 4 && strings.Contains(lower, word) {
			distance = min(distance, 2)
		}
		if distance < least {
			best, least = choice, distance
		}
	}
	return best, best != ""
}

// Suggest returns the remedy for an unknown word: the nearest choice, or else the list of them.
func Suggest(word string, choices []string) string {
	const most = 20
	if nearest, ok := Nearest(word, choices); ok {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	if len(choices) > most {
		choices = append(choices[:most:most], "…")
	}
	return "the choices are " + strings.Join(choices, ", ")
}

// ReadFile returns the contents of the file that this place names, unless they exceed a limit in MiB.
func (p Place) ReadFile(path string, limit int64) ([]byte, error) {
	var contents []byte
	file, err := os.Open(path)
	if err == nil {
		defer func() { _ = file.Close() }()
		contents, err = io.ReadAll(io.LimitReader(file, limit<<20+1))
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		hint := "check the path"
		if p.File != "" {
			hint += ", which is relative to the spec"
		}
		return nil, p.Errorf("cannot read %s: %v; %s", path, failure.Err, hint)
	}
	if int64(len(contents)) > limit<<20 {
		return nil, p.Errorf("%s is larger than the limit of %d MiB; split it", path, limit)
	}
	return contents, err
}
